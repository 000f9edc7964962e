#pragma once

#include "epipole/study.h"

namespace epipole::study {

inline constexpr const char* simulation_notice =
    "SIMULATED. These answers come from a made-up responder, and are no evidence about people.";

inline constexpr const char* departures_heading = "The preset of this kind departs from its paper:";

/// Holds a table of figures as they are printed. The first row names the columns, and the first
/// column names the rows.
struct Printed {
  /// The title is for a terminal, and the caption for a page.
  std::string title{};
  std::string caption{};
  std::vector<std::vector<std::string>> rows{};
  /// This has one entry for each row below the first.
  std::vector<bool> is_significant{};
};

bool is_last_of_its_kind(const BlockResult& block, const Analysis& analysis);
std::string title_of(const BlockResult& block);
/// Returns the block's tables, with the one that answers its question first.
std::vector<Printed> tables_of(const BlockResult& block, const TestOptions& options);

}  // namespace epipole::study
