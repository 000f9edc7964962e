#pragma once

#include "study/analysis/answers.h"

namespace epipole::study {

/// Throws OptionError.
void validate(const TestOptions& options);

/// Returns the pairs of conditions to compare, by their places among `names`. Throws OptionError if
/// the options name one that is not there.
std::vector<std::pair<std::size_t, std::size_t>> pairs_to_compare(
    const std::vector<std::string>& names, const TestOptions& options);

Analysis analyse(Answers answers, const TestOptions& options);

/// Writes an analysis as HTML or JSON, as the extension says. With a null analysis it only checks
/// the extension. Throws OptionError for a bad one.
void write_analysis(const std::string& path, const Analysis* analysis);

}  // namespace epipole::study
