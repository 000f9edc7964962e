#pragma once

// Results and frozen plans name the version of Epipole that drew their stimuli.

#include <string>
#include <string_view>

namespace epipole::study {

/// Only this release wrote files that name no version.
inline constexpr const char* unnamed_version = "0.1.0";

/// Returns a version without its commit. Two builds for which this is equal have the same sources,
/// and so draw the same pictures.
std::string without_commit(std::string_view version);

/// A results file that has no column `drawn_by` cannot gain one, as it is only ever added to. Its
/// new rows end their cell `methods` with the version instead. This returns that cell.
std::string methods_with_version(std::string_view methods);

/// Returns the version that drew a row, from its cells `drawn_by` and `methods`. Either may be
/// empty.
std::string version_of_row(std::string_view drawn_by, std::string_view methods);

}  // namespace epipole::study
