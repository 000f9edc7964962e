#pragma once

#include <string>
#include <string_view>

namespace epipole {

/// Stays text in an element or in a quoted attribute.
std::string escaped(std::string_view text);

/// A whole page. `title` is text, and the others are markup.
std::string html_page(std::string_view title, std::string_view style_sheet, std::string_view body);

}  // namespace epipole
