#pragma once

#include "io/table.h"

namespace epipole {

/// Gives the trimmed cells of each row that has any, with the line on which it begins, until
/// `visit` returns false. A `separator` of ' ' stands for any run of spaces and tabs. A line that
/// begins with # or // is a comment: it is given without the mark, if `with_comments`. Returns the
/// line of a quote that is never closed, or 0.
std::size_t split_rows(std::string_view text, char separator, bool with_comments,
                       const std::function<bool(std::size_t, Table::Cells)>& visit);

}  // namespace epipole
