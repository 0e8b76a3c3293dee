// Draws in SVG. The page's style sheet gives each series its colour.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace nbmilter {

struct Axis {
  struct Tick {
    double value = 0;
    std::string label;
  };

  // With round numbers for ticks.
  static Axis linear(std::string title, double low, double high);

  std::string title;
  std::vector<Tick> ticks;            // ascending; values beyond the first and last are drawn at the edge
  double (*scale)(double) = nullptr;  // linear if null

  double low() const { return ticks.front().value; }
  double high() const { return ticks.back().value; }
  // From 0 to 1.
  double position(double value) const;
};

struct Point {
  double x = 0;
  double y = 0;
};

class Chart {
 public:
  // Series that have a colour and a mark of their own.
  static constexpr size_t kSeries = 6;

  Chart(Axis x, Axis y) : x_(std::move(x)), y_(std::move(y)) {}

  void line(size_t series, std::span<const Point> points);
  // A dashed line to judge the data by.
  void guide(std::span<const Point> points);
  void mark(size_t series, Point point, double radius, std::string_view tooltip = {});
  void area(size_t series, std::span<const Point> points);
  void name(size_t series, std::string_view text);

  std::string figure(std::string_view title, std::string_view caption) const;

 private:
  Point pixel(Point point) const;
  std::string path_through(std::span<const Point> points) const;
  std::string grid() const;

  Axis x_;
  Axis y_;
  std::string shapes_;
  std::string legend_;
};

}  // namespace nbmilter
