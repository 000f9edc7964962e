#pragma once

#include "epipole/study.h"

namespace epipole::study {

inline constexpr const char* simulation_notice =
    "SIMULATED. These answers come from a made-up responder, and are no evidence about people.";

/// Figures as they are printed. The first row names the columns, and the first column the rows.
struct Printed {
  std::string caption{};
  std::vector<std::vector<std::string>> rows{};
  /// For each row under the names.
  std::vector<bool> is_significant{};
};

std::string title_of(const BlockResult& block);
/// One of its conditions, and one of its comparisons if it has any.
std::vector<Printed> tables_of(const BlockResult& block, const TestOptions& options);

}  // namespace epipole::study
