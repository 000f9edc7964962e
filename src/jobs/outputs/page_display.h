#pragma once

#include "epipole/display.h"

namespace epipole {

/// Returns true if an output's name, or its extension alone, is that of a web page.
bool names_a_page(const std::string& output);

/// Returns the display whose separate views make a page. A flat display gives way to a row of
/// views, of its size if that was chosen and otherwise of this shape. Throws OptionError for a
/// display that has no plain row of views.
Display page_display(const Display& given, double aspect = 1);

}  // namespace epipole
