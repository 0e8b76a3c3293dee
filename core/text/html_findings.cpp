#include "core/text/html_findings.h"

#include <functional>
#include <utility>

#include "core/text/ascii.h"
#include "core/text/escape.h"
#include "core/text/web_address.h"

namespace nbmilter {
namespace {

constexpr size_t kMaxLabel = 100;

}  // namespace

bool HtmlRoom::take(const Link& link) {
  // Neither many short addresses nor a few long ones should be a way to fill the room.
  constexpr size_t kLeastCharge = 32;
  constexpr size_t kMostCharge = 256;
  size_t& left = link.is_occasional ? occasional_links : links;
  const size_t charge = std::clamp(link.address.size(), kLeastCharge, kMostCharge);
  if (charge > left) return false;
  left -= charge;
  return true;
}

void FindingsWriter::add_text(std::string_view text, Audience audience) {
  if (audience > anchor_audience_ && !trim(text).empty()) show_anchor(audience);
  if (audience == Audience::all) {
    shown_.append(text, false);
    if (occasional_gap_ == 0) occasional_gap_ = ' ';
  } else if (audience == Audience::some) {
    if (occasional_gap_ != 0) occasional_.append_gap(std::exchange(occasional_gap_, 0));
    occasional_.append(text, false);
    if (is_space(text.front()) || is_space(text.back())) shown_.append_gap(' ');
  } else if (!trim(text).empty()) {
    VisibleText ink(text.size());
    ink.append(text, false);
    findings_.hidden_bytes += ink.view().size() - static_cast<size_t>(std::ranges::count(ink.view(), ' '));
  }
}

void FindingsWriter::add_gap(char gap, Audience audience) {
  if (audience == Audience::all) shown_.append_gap(gap);
  if (occasional_gap_ != '\n') occasional_gap_ = gap;
}

void FindingsWriter::begin_anchor(std::string_view address) {
  end_anchor();
  anchor_address_ = address;
  if (!address.empty()) anchor_audience_ = Audience::nobody;
}

void FindingsWriter::show_anchor(Audience audience) {
  // An occasional link gives way to the same link once all readers see it.
  if (anchor_link_) findings_.links.erase(findings_.links.begin() + static_cast<ptrdiff_t>(*anchor_link_));
  anchor_link_.reset();
  anchor_audience_ = audience;
  if (!add_link(anchor_address_, false, audience)) return;
  anchor_link_ = findings_.links.size() - 1;
  label_start_ = text_of(findings_.links.back()).view().size();
}

void FindingsWriter::end_anchor() {
  if (anchor_link_) {
    Link& link = findings_.links[*anchor_link_];
    link.label = utf8_prefix(trim(text_of(link).view().substr(label_start_)), kMaxLabel);
  }
  anchor_link_.reset();
  anchor_audience_ = Audience::all;
}

void FindingsWriter::add_image(std::string_view address, Audience audience) {
  if (audience > anchor_audience_) show_anchor(audience);
  add_link(address, true, audience);
}

void FindingsWriter::add_target(std::string_view address, Audience audience) {
  add_link(address, false, audience);
}

void FindingsWriter::set_base(std::string_view address) {
  if (base_.empty()) base_ = address;
}

bool FindingsWriter::add_link(std::string_view address, bool is_image, Audience audience) {
  if (audience == Audience::nobody || address.empty()) return false;
  Link link{std::string(address), {}, is_image, audience == Audience::some};
  if (!room_.take(link)) return false;
  findings_.links.push_back(std::move(link));
  return true;
}

void FindingsWriter::add_markup(std::string_view lines) {
  findings_.markup += lines;
  room_.markup -= lines.size();
}

HtmlFindings FindingsWriter::finish() {
  end_anchor();
  if (!base_.empty()) {
    for (Link& link : findings_.links) link.address = resolved_address(link.address, base_);
  }
  std::stable_partition(findings_.links.begin(), findings_.links.end(), std::not_fn(&Link::is_occasional));
  findings_.occasional_text = occasional_.take();
  return std::move(findings_);
}

}  // namespace nbmilter
