#pragma once

#include <span>
#include <string>

#include "epipole/image.h"

namespace epipole {

/// Returns a page that needs no other file, and shows a row of views in any browser. There must be
/// at least two, from left to right. `aspect` is their width over their height as they are seen.
/// Their quality is lowered as far as is sensible to keep the page under 10 MB.
std::string hologram_page(std::string_view title, std::span<const Image> views, double aspect);

}  // namespace epipole
