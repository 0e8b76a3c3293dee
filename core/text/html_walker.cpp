#include "core/text/html_walker.h"

#include "core/text/ascii.h"
#include "core/text/html_conditions.h"

namespace nbmilter {
namespace {

constexpr size_t kMaxMarkupValue = 48;

}  // namespace

void HtmlWalker::feed(std::string_view html, const HtmlPreview& preview) {
  matcher_.prepare_for(html.size());
  if (elements_.depth() == 0) {
    open_implied("html", preview.html_attributes());
    open_implied("body", preview.body_attributes());
  }
  tokenizer_.feed(html);
}

Audience HtmlWalker::audience(Audience by_style) const {
  if (by_style == Audience::nobody) return matcher_.has_given_up() ? Audience::some : Audience::nobody;
  return outlook_skips_ || outlook_hides_ ? Audience::some : std::min(by_style, widest_audience_);
}

void HtmlWalker::text(std::string_view text) {
  if (elements_.has_formatting_to_reopen()) reopen_formatting();
  const Looks& looks = elements_.parent_looks();
  const Audience seen_by = audience(looks.text_audience(is_first_line_));
  writer_.add_text(text, seen_by);
  // Letters in the background's colour still take room, and spammers use them as spaces.
  if (seen_by == Audience::nobody && looks.takes_room()) write_gap(' ');
}

void HtmlWalker::comment(std::string_view text) {
  if (constexpr std::string_view kData = "[CDATA["; text.starts_with(kData) && elements_.is_open(Tag::svg)) {
    text = text.substr(kData.size(), text.rfind("]]") - kData.size());
    if (!text.empty()) this->text(text);
    return;
  }
  if (widest_audience_ != Audience::all) return;
  // Mail often damages the <![endif]>, so any comment will do for it.
  outlook_skips_ = shuts_out_outlook(text);
  if (const std::string_view html = html_for_outlook(text); !html.empty()) read_for_outlook(html);
}

void HtmlWalker::read_for_outlook(std::string_view html) {
  static const StyleSheet kNoRules(false);
  if (!outlook_) {
    outlook_ = std::make_unique<HtmlWalker>(kNoRules, writer_, Audience::some);
    outlook_->open_implied("html");
    outlook_->open_implied("body");
  }
  writer_.add_gap(' ', Audience::some);
  outlook_->tokenizer_.feed(html);
  outlook_->finish();
  writer_.add_gap(' ', Audience::some);
  outlook_hides_ = outlook_->elements_.parent_looks().image_audience() != Audience::all;
}

void HtmlWalker::open_implied(std::string_view name, const HtmlPreview::Attributes& attributes) {
  start_.reset(Tag::named(name));
  matcher_.begin_element(name);
  for (const auto& [attribute, value] : attributes) {
    start_.add_attribute(attribute, value);
    matcher_.attribute(attribute, value);
  }
  const Looks looks = work_out_looks();
  elements_.open(start_.tag, start_.style, looks);
}

void HtmlWalker::reopen_formatting() {
  matcher_.close_to(elements_.depth());
  elements_.reopen_formatting();
}

void HtmlWalker::begin_tag(std::string_view name) {
  Tag tag = Tag::named(name);
  if (tag.id == Tag::xml && widest_audience_ != Audience::all) tag.content = HtmlContent::unshown;
  if (tag.id != Tag::html && tag.id != Tag::body) elements_.make_way_for(tag);
  write_gap(elements_.take_gap());
  if (name == "text" && elements_.is_open(Tag::svg)) tag.display = Display::block;
  if (tag.id == Tag::tr || tag.id == Tag::td) {
    if (elements_.innermost().id == Tag::table) open_implied("tbody");
    if (tag.id == Tag::td && elements_.innermost().id == Tag::section) open_implied("tr");
  } else if (tag.display == Display::in_line && elements_.has_formatting_to_reopen()) {
    reopen_formatting();
  }
  start_.reset(tag);
  matcher_.begin_element(name);
  markup_.clear();
  note_markup(name, {});
}

void HtmlWalker::attribute(std::string_view name, std::string_view value) {
  const bool had_address = !start_.address.empty();
  start_.add_attribute(name, value);
  matcher_.attribute(name, value);
  if (had_address || start_.address.empty() || start_.tag.id == Tag::meta) note_markup(name, value);
}

HtmlContent HtmlWalker::end_of_tag(bool closes_itself) {
  const Tag tag = start_.tag;
  // The preview has given these their attributes.
  const bool is_root = tag.id == Tag::html || tag.id == Tag::body;
  const Looks looks = is_root ? elements_.parent_looks() : work_out_looks();
  if (audience(looks.text_audience(false)) == Audience::all) writer_.add_markup(markup_);
  if (is_root) return HtmlContent::markup;
  write_element(looks);
  if (closes_itself && (tag.id == Tag::svg || elements_.is_open(Tag::svg))) return HtmlContent::markup;
  if (tag.kind != Tag::Kind::empty) elements_.open(tag, start_.style, looks);
  return tag.content;
}

Looks HtmlWalker::work_out_looks() {
  const Tag tag = start_.tag;
  Style& style = start_.style;
  const auto declare = [&](Property property) { add_declaration(style, {.property = property, .code = 1}); };
  if (tag.kind == Tag::Kind::occasional) declare(Property::is_hidden_in_some);
  // Outside a table some clients heed these tags and some do not. Nor is SVG's `fill` worked out.
  const bool is_stray = tag.belongs_in_table() && !elements_.is_open(Tag::table);
  if (is_stray) declare(Property::is_doubtful);
  if (tag.id == Tag::svg) declare(Property::has_background_image);
  matcher_.match(elements_.depth() + 1, style);
  if (tag.id == Tag::html_template)
    style = {{.property = Property::display, .code = static_cast<uint32_t>(Display::none)}};

  const Looks& parent = elements_.parent_looks(tag);
  if (tag.id != Tag::table) return parent.of_child(style, tag.display);
  Looks around = parent;
  around.start_table();
  return around.of_child(style, tag.display);
}

void HtmlWalker::write_element(const Looks& looks) {
  const Tag::Id id = start_.tag.id;
  const char gap = id == Tag::br && looks.display() != Display::none ? '\n' : gap_at_edge(start_.tag, looks);
  write_gap(gap);
  if (gap != 0) is_first_line_ = id != Tag::br;

  const Audience seen_by = audience(looks.image_audience());
  if (id == Tag::a) {
    writer_.begin_anchor(start_.address);
  } else if (id == Tag::img) {
    writer_.add_image(start_.address, seen_by);
  } else if (id == Tag::base) {
    writer_.set_base(start_.address);
  } else if (id != Tag::meta) {
    writer_.add_target(start_.address, seen_by);
  } else if (start_.is_refresh) {
    writer_.add_target(start_.address, audience(Audience::all));
  }
  if (!start_.caption.empty() && seen_by != Audience::nobody) {
    writer_.add_gap(' ', Audience::some);
    writer_.add_text(start_.caption, Audience::some);
    writer_.add_gap(' ', Audience::some);
  }
}

void HtmlWalker::closing_tag(std::string_view name) {
  const Tag tag = Tag::named(name);
  if (tag.id == Tag::a) writer_.end_anchor();
  // These two stand for an element even with no start tag.
  if (!elements_.close(tag) && (tag.id == Tag::p || tag.id == Tag::br) &&
      elements_.parent_looks().display() != Display::none) {
    write_gap('\n');
  }
  write_gap(elements_.take_gap());
}

void HtmlWalker::write_gap(char gap) {
  if (gap != 0) writer_.add_gap(gap, widest_audience_);
}

void HtmlWalker::note_markup(std::string_view name, std::string_view value) {
  value = value.substr(0, kMaxMarkupValue);
  if (markup_.size() + name.size() + value.size() + 2 > writer_.markup_room()) return;
  markup_ += name;
  if (!value.empty()) markup_.append("=").append(value.substr(0, value.find('\n')));
  markup_ += '\n';
}

}  // namespace nbmilter
