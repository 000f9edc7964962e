#pragma once

#include <string>
#include <string_view>

namespace epipole {

/// Escapes text, so that it stays text in an element or in a quoted attribute.
std::string escaped(std::string_view text);

/// Returns a whole page. `title` is text, and the other arguments are markup.
std::string html_page(std::string_view title, std::string_view style_sheet, std::string_view body,
                      std::string_view head = "");

}  // namespace epipole
