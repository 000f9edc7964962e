#include "display/rig_check.h"

#include "base/fail.h"
#include "base/geometry.h"
#include "epipole/limits.h"

namespace epipole {
namespace {

void validate_plane(const FocalPlane& plane) {
  if (!is_finite(plane.centre)) fail<OptionError>("a focal plane's centre is not finite");
  const glm::dmat3 error = glm::transpose(plane.axes) * plane.axes - glm::dmat3(1);
  if (!(glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]) < 1e-3) ||
      glm::determinant(plane.axes) < 0)
    fail<OptionError>(
        "a focal plane's axes must be unit vectors at right angles: right, up and to the viewer");
  check_option(plane.half_height, 1e-30, 1e30, "a focal plane's half height");
  check_option(plane.aspect, 1e-3, 1e3, "a focal plane's aspect");
  check_option(plane.perspective, 0, 1e4, "a focal plane's perspective");
  check_option(plane.near_fraction, 1e-6, 1, "a focal plane's near fraction");
}

}  // namespace

void validate(const Rig& rig) {
  for (int k = 0; k < 2; ++k)
    check_option(rig.view_size[k], 1, limits::view_side, "a side of a rig's views");
  if (rig.lines.empty()) fail<OptionError>("a rig needs at least one line of views");
  check_limit(rig.view_count(), limits::views, "views");
  for (const ViewLine& line : rig.lines) {
    validate_plane(line.focal_plane);
    if (line.slopes.empty()) fail<OptionError>("a line of views needs at least one slope");
    check_option(line.rise, -1e4, 1e4, "a line's rise");
    for (const float slope : line.slopes) check_option(slope, -1e4, 1e4, "a view's slope");
  }
}

void check_rig_fits(const Rig& rig, const DisplayModel& display) {
  if (display.volume) fail<OptionError>("a volume has no views, and so takes no rig");
  if (rig.view_size != display.view_size || rig.view_count() != display.view_count())
    fail<OptionError>("the display has {} views of {}x{}, but the rig has {} of {}x{}",
                      display.view_count(), display.view_size.x, display.view_size.y,
                      rig.view_count(), rig.view_size.x, rig.view_size.y);
  const bool takes_any_lines = std::holds_alternative<TilePacking>(display.packing) ||
                               std::holds_alternative<SeparatePacking>(display.packing) ||
                               std::holds_alternative<TablePacking>(display.packing);
  for (const ViewLine& line : rig.lines) {
    if (!takes_any_lines && line.slopes.size() != display.slopes.size())
      fail<OptionError>("this display's packing needs {} views in each line",
                        display.slopes.size());
  }
}

bool is_surrounding(const Rig& rig) {
  // The screens of some headsets are canted by up to 20 degrees from each other.
  const double min_cosine = std::cos(glm::radians(25.0));
  return std::ranges::any_of(rig.lines, [&](const ViewLine& line) {
    return glm::dot(line.focal_plane.axes[2], rig.lines[0].focal_plane.axes[2]) < min_cosine;
  });
}

}  // namespace epipole
