#include "core/evaluation/chart.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text/escape.h"

namespace nbmilter {
namespace {

constexpr double kWidth = 520;
constexpr double kHeight = 380;
constexpr double kLeft = 72;
constexpr double kRight = kWidth - 24;
constexpr double kTop = 12;
constexpr double kBottom = kHeight - 48;

// Shapes differ as well as colours, for print and for the colour-blind.
std::string mark_at(size_t series, Point at, double radius, std::string_view tooltip) {
  constexpr std::array<std::string_view, Chart::kSeries> kOutlines = {
      "M-1 0A1 1 0 0 0 1 0A1 1 0 0 0-1 0", "M0-1.2L1.2 1H-1.2Z", "M-.9-.9H.9V.9H-.9Z",
      "M0-1.3L1.3 0 0 1.3-1.3 0Z",         "M0 1.2L1.2-1H-1.2Z", "M1.2 0L-1 1.2V-1.2Z"};
  return fmt::format(
      R"svg(<path class="mark s{}" transform="translate({:.1f} {:.1f})scale({:.1f})" d="{}">{}</path>)svg",
      series, at.x, at.y, radius, kOutlines.at(series),
      tooltip.empty() ? "" : "<title>" + html_escaped(printable(tooltip)) + "</title>");
}

}  // namespace

Axis Axis::linear(std::string title, double low, double high) {
  const double least_step = std::max(high - low, 1.0) / 7;
  double step = std::pow(10, std::floor(std::log10(least_step)));
  for (const double factor : {2.0, 2.5, 2.0}) step *= step < least_step ? factor : 1;

  Axis axis{std::move(title), {}, nullptr};
  for (auto count = std::llround(std::floor(low / step)); axis.ticks.size() < 2 || axis.high() < high;
       ++count) {
    const double value = static_cast<double>(count) * step;
    axis.ticks.push_back({value, fmt::format("{:.9g}", value)});
  }
  return axis;
}

double Axis::position(double value) const {
  const auto scaled = [this](double plain) { return scale != nullptr ? scale(plain) : plain; };
  return (scaled(std::clamp(value, low(), high())) - scaled(low())) / (scaled(high()) - scaled(low()));
}

void Chart::line(size_t series, std::span<const Point> points) {
  shapes_ += fmt::format(R"(<polyline class="line s{}" points="{}"/>)", series, path_through(points));
}

void Chart::guide(std::span<const Point> points) {
  shapes_ += fmt::format(R"(<polyline class="guide" points="{}"/>)", path_through(points));
}

void Chart::mark(size_t series, Point point, double radius, std::string_view tooltip) {
  shapes_ += mark_at(series, pixel(point), radius, tooltip);
}

void Chart::area(size_t series, std::span<const Point> points) {
  shapes_ += fmt::format(R"(<polygon class="area s{}" points="{}"/>)", series, path_through(points));
}

void Chart::name(size_t series, std::string_view text) {
  legend_ += fmt::format(R"(<span><svg viewBox="0 0 14 14">{}</svg>{}</span> )",
                         mark_at(series, {7, 7}, 5, {}), html_escaped(printable(text)));
}

std::string Chart::figure(std::string_view title, std::string_view caption) const {
  return fmt::format(
      "<figure><h3>{0}</h3>\n<svg viewBox=\"0 0 {1} {2}\" role=\"img\" aria-label=\"{0}\">{3}\n{4}</svg>\n"
      "<div class=legend>{5}</div><figcaption>{6}</figcaption></figure>\n",
      html_escaped(title), kWidth, kHeight, grid(), shapes_, legend_, html_escaped(caption));
}

Point Chart::pixel(Point point) const {
  return {std::lerp(kLeft, kRight, x_.position(point.x)), std::lerp(kBottom, kTop, y_.position(point.y))};
}

// Points that fall on one pixel are written once, which bounds the page.
std::string Chart::path_through(std::span<const Point> points) const {
  std::string path;
  std::string last;
  for (const Point& point : points) {
    const Point at = pixel(point);
    std::string pair = fmt::format("{:.0f},{:.0f} ", at.x, at.y);
    if (pair != last) path += pair;
    last = std::move(pair);
  }
  return path;
}

std::string Chart::grid() const {
  std::string svg;
  for (const auto& [value, label] : x_.ticks) {
    svg += fmt::format(R"(<path class="grid" d="M{0:.1f} {1}V{2}"/><text x="{0:.1f}" y="{3}">{4}</text>)",
                       pixel({value, y_.low()}).x, kTop, kBottom, kBottom + 18, html_escaped(label));
  }
  for (const auto& [value, label] : y_.ticks) {
    svg += fmt::format(
        R"(<path class="grid" d="M{1} {0:.1f}H{2}"/><text class="y" x="{3}" y="{0:.1f}">{4}</text>)",
        pixel({x_.low(), value}).y, kLeft, kRight, kLeft - 7, html_escaped(label));
  }
  return svg +
         fmt::format(
             R"svg(<text x="{}" y="{}">{}</text><text transform="translate(12 {})rotate(-90)">{}</text>)svg",
             (kLeft + kRight) / 2, kHeight - 8, html_escaped(x_.title), (kTop + kBottom) / 2,
             html_escaped(y_.title));
}

}  // namespace nbmilter
