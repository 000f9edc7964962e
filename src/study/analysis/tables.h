#pragma once

#include "epipole/study.h"

namespace epipole::study {

inline constexpr const char* simulation_notice =
    "SIMULATED. These answers come from a made-up responder, and are no evidence about people.";

/// Holds a table of figures as they are printed. The first row names the columns, and the first
/// column names the rows.
struct Printed {
  std::string caption{};
  std::vector<std::vector<std::string>> rows{};
  /// This has one entry for each row below the first.
  std::vector<bool> is_significant{};
};

std::string title_of(const BlockResult& block);
/// Returns a table of the block's conditions, and a table of its comparisons if it has any.
std::vector<Printed> tables_of(const BlockResult& block, const TestOptions& options);

}  // namespace epipole::study
