#include "display/packing/view_strip.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace epipole {
namespace {

// Margins are found to within this many pixels.
constexpr int block = 16;

// Returns whether each pixel from `first` up to `end` equals the one before it.
bool is_level(const Rgba8* pixels, int first, int end) {
  return std::memcmp(pixels + first, pixels + first - 1, (end - first) * sizeof(Rgba8)) == 0;
}

ViewStrip::Margins margins_of(const ViewRow& row, int width) {
  ViewStrip::Margins margins{row.colour[0], width, 0};
  for (int view = 0; view < row.view_count; ++view) {
    const Rgba8* const pixels = row.colours_of({view});
    if (pixels[0] != margins.colour || pixels[width - 1] != margins.colour)
      return {margins.colour, 0, width};
    // Neighbouring views are alike, so what holds so far nearly always holds for this one.
    if (is_level(pixels, 1, std::max(margins.first, 1)) &&
        (margins.first == width || is_level(pixels, std::min(margins.end + 1, width), width)))
      continue;
    int first = 1;
    while (is_level(pixels, first, std::min(first + block, width))) first += block;
    int end = width;
    while (is_level(pixels, std::max(end - block, 1), end)) end -= block;
    margins = {margins.colour, std::min(margins.first, first), std::max(margins.end, end)};
  }
  return margins;
}

}  // namespace

ViewStrip::ViewStrip(glm::ivec2 view_size, int view_count)
    : view_size_(view_size),
      pixels_({view_size.x * view_count + spare_pixels, view_size.y}),
      margins_(view_size.y, {{}, view_size.x, 0}) {}

void ViewStrip::take(const ViewRow& row) {
  const int width = view_size_.x;
  Margins& margins = margins_[row.y];
  const auto copy = [&](const Run& run) {
    std::copy_n(row.colours_of(run) + run.first, std::max(run.end - run.first, 0),
                pixels_.row(row.y) + run.view * width + run.first);
  };
  for (const Run& run : row.runs) {
    copy(run);
    margins = {margins.colour, std::min(margins.first, run.first), std::max(margins.end, run.end)};
  }
  if (!row.runs.empty()) return;
  const Margins before = std::exchange(margins, margins_of(row, width));
  const bool keeps_margins = before.colour == margins.colour;
  for (int view = 0; view < row.view_count; ++view) {
    copy(keeps_margins
             ? Run{view, std::min(before.first, margins.first), std::max(before.end, margins.end)}
             : Run{view, 0, width});
  }
}

}  // namespace epipole
