#pragma once

#include <optional>
#include <string>

#include "base/rect.h"
#include "epipole/access.h"
#include "epipole/display.h"
#include "epipole/packing.h"
#include "epipole/rig.h"

namespace epipole {

/// Says how to reach the host that a display's file names.
struct HostLink {
  std::string address{};
  Access access{};
};

/// Says whether a display is a headset, and who then chooses the size of its views.
enum class HeadsetSize : std::uint8_t { no_headset, by_runtime, given };

/// Describes the cuts that a volumetric display shows in place of views, in focal-plane
/// coordinates.
struct Volume {
  int slices = 0;
  /// If this is set, slice k lies in the plane through the y axis that is turned by k / slices of
  /// half a turn, counter-clockwise from above. Otherwise the slices are a stack from front to
  /// back.
  bool rotates = false;
  /// The volume runs from z = `depth` to -`depth`.
  double depth = 1;
};

/// Holds all that the rest of the library knows of a display.
struct DisplayModel {
  glm::ivec2 view_size{0};
  double aspect = 1;
  /// This is the angle in degrees from bottom to top, where the scene has no viewpoint. At 0 the
  /// rays are parallel.
  double view_angle = 30;
  /// This is true if a viewpoint suits the display better than a view volume.
  bool first_person = false;
  /// These are the slopes that every line has, and the rise of each line, at full depth. See
  /// ViewLine.
  std::vector<float> slopes{0};
  std::vector<float> rises{0};
  /// Framing keeps within this. Edges ghost, or eyes strain, from about twice as much.
  ParallaxLimit budget{};

  /// These are the distance from the viewer to the screen, and the height of one view on it, in
  /// metres.
  double viewing_distance = 0.6;
  double picture_height = 0.3;

  glm::ivec2 picture_size{0};
  Packing packing{};
  std::string name_suffix{};
  /// If there is a region, it is the only part of the picture that is drawn.
  std::optional<Rect> region{};
  HostLink host{};
  HeadsetSize headset = HeadsetSize::no_headset;
  /// This is true if the picture has one view's size and nobody has chosen that, so a window may.
  bool follows_window = false;
  /// The name and the settings are enough to open the display again.
  std::string name{};
  DisplaySettings settings{};
  /// `definition` holds all its fields as JSON, wherever they came from. `file` is the file that
  /// gave them, or empty.
  std::string definition{};
  std::string file{};
  /// This is true if the display's player takes only HEVC video.
  bool needs_hevc = false;
  std::optional<Volume> volume{};
  /// This is the resolution of a print or a figure, and is otherwise zero.
  int pixels_in_metre = 0;
  /// This is true if the separate views are meant to be played back and forth.
  bool wiggles = false;

  [[nodiscard]] Rect drawn_part() const { return region.value_or(Rect{{0, 0}, picture_size}); }
  [[nodiscard]] std::size_t pixels_in_views() const {
    return Rect{{0, 0}, view_size}.area() * view_count();
  }
  [[nodiscard]] int view_count() const { return static_cast<int>(slopes.size() * rises.size()); }
  /// Returns whether a pixel of the picture needs several views, which must then be held whole.
  [[nodiscard]] bool resamples_views() const;
  /// Returns whether neighbouring pixels belong to different views.
  [[nodiscard]] bool needs_exact_pixels() const;
  /// Makes the display's rig. `depth` scales the spread of the eyes, with 1 for the display's own.
  [[nodiscard]] Rig rig(const FocalPlane& focal_plane, double depth) const;
  /// Returns the largest shift in pixels between neighbouring views, at full depth, for a
  /// FocalPlane::parallax() of 1.
  [[nodiscard]] double step_pixels() const;
};

/// Throws Error if a display's picture or views are past the limits.
void check_limits(const DisplayModel& display);

}  // namespace epipole
