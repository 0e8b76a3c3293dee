// L2-regularised logistic regression, by Newton's method.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace nbmilter {

struct Observation {
  struct Cell {
    size_t column = 0;
    double value = 0;
  };

  std::vector<Cell> cells;  // those that are not zero
  double sign = 1;          // 1 or -1, for the two classes
};

// The weights w that minimise |w|² / 2 + the sum of ln(1 + exp(-sign * w·cells)). There is only one such w.
std::vector<double> fit_logistic(std::span<const Observation> observations, size_t columns);

}  // namespace nbmilter
