// This file makes a Looking Glass panel's native picture, from the fields of its visual.json.

#include <algorithm>
#include <numeric>

#include "base/fail.h"
#include "display/kinds/kinds.h"
#include "display/presets.h"
#include "epipole/limits.h"

namespace epipole {
namespace {

// A cell says where the red, green and blue emitters lie in a pixel.
using Cell = std::array<glm::dvec2, 3>;

std::vector<Cell> read_cells(Settings& settings) {
  std::vector<Cell> cells;
  const Json* list = settings.find("subpixelCells");
  if (list == nullptr) return cells;
  if (!list->is_array()) settings.refuse("subpixelCells", "'subpixelCells' must be a list");
  check_limit(list->size(), 16, "subpixel cells");
  for (const Json& entry : *list) {
    within(fmt::format("subpixelCells[{}]", cells.size()), [&] {
      if (!entry.is_object()) fail("must be an object");
      Settings fields;
      fields.add(entry);
      Cell& cell = cells.emplace_back();
      for (std::size_t channel = 0; channel < 3; ++channel) {
        const std::string name = std::string(1, "RGB"[channel]) + "Offset";
        cell[channel] = {fields.number(name + "X", {}, -4, 4),
                         fields.number(name + "Y", {}, -4, 4)};
      }
    });
  }
  return cells;
}

int cell_type(int mode, bool later_rule, int x, int y) {
  switch (mode) {
    case 1:
      return (x + y) % 2;
    case 2:
      return later_rule ? y % 4 : x % 2;
    case 3:
      return (y + 2 * (x % 2)) % 4;
    case 4:
      return later_rule ? x % 2 : y % 2;
    default:
      return 0;
  }
}

LenticularPacking read_lenses(Settings& settings, int views) {
  const double slope = settings.number("slope", {}, -1e6, 1e6);
  if (std::abs(slope) < 1e-6) {
    settings.refuse("slope", "'slope' is 0, which no real panel has; the calibration is damaged");
  }
  const double flip = settings.flag("flipImageX") ? -1 : 1;
  const double periods_per_pixel = settings.number("pitch", {}, 0.01, 10'000) /
                                   settings.number("DPI", {}, 1, 100'000) *
                                   std::cos(std::atan(1 / slope));
  const double centre = settings.number("center", {}, -1000, 1000) + (flip < 0 ? 0.5 : 0);
  LenticularPacking packing{.gradient = glm::dvec2(1, flip / slope) * periods_per_pixel};

  std::vector<Cell> cells = read_cells(settings);
  // Only the vendor's old SDK reads invView. Its present software does not, and a third-generation
  // panel is known to need the usual order at 0 too.
  const std::string serial = settings.text("serial");
  const bool is_third_generation =
      !cells.empty() || (serial.starts_with("LKG-") && serial.find_first_of("EHJKL", 4) == 4);
  const bool usual_order = settings.flag("invView", true) || is_third_generation;
  const bool blue_first = settings.flag("flipSubp");
  if (cells.empty()) {
    Cell& stripes = cells.emplace_back();
    for (int k = 0; k < 3; ++k) stripes[k] = {flip * (blue_first ? 2 - k : k) / 3, 0};
  }
  for (const Cell& cell : cells) {
    glm::dvec3& phases = packing.cell_phases.emplace_back();
    for (int k = 0; k < 3; ++k) phases[k] = glm::dot(packing.gradient, cell[k] + 0.5) - centre;
  }

  const int mode = settings.integer("CellPatternMode", 0, 0, 4);
  const bool later_rule = settings.choice("cell_rule", {"usual", "later"}) == 1;
  for (int y = 0; y < 4; ++y) {
    for (int x = 0; x < 2; ++x) {
      packing.cell_types[y][x] =
          static_cast<std::uint8_t>(cell_type(mode, later_rule, x, y) % cells.size());
    }
  }

  packing.view_of_part.resize(views);
  std::iota(packing.view_of_part.begin(), packing.view_of_part.end(), 0);
  if (usual_order == settings.flag("reverse_views")) std::ranges::reverse(packing.view_of_part);
  return packing;
}

}  // namespace

DisplayModel make_panel(Settings& settings) {
  const glm::ivec2 panel{settings.integer("screenW", {}, 1, limits::picture_side),
                         settings.integer("screenH", {}, 1, limits::picture_side)};
  // Any count and size of views would do. Those of the device's quilt are known to suit it.
  Settings quilt;
  quilt.add(preset_of_panel(settings.text("serial"), panel));
  const glm::ivec2 grid = read_grid(settings, quilt.pair("grid", {8, 6}));
  DisplayModel display = single_view(settings, quilt.pair("size", glm::max(panel / 4, 1)));
  read_multi_view_optics(settings, display);
  display.aspect = static_cast<double>(panel.x) / panel.y;
  display.picture_size = panel;

  const double cone = settings.number("viewCone", quilt.number("cone", 40, 0, 170), 0, 170);
  display.slopes = slopes_over_cone(grid.x * grid.y, settings.number("cone", cone, 0, 170));
  display.packing = read_lenses(settings, grid.x * grid.y);
  return display;
}

}  // namespace epipole
