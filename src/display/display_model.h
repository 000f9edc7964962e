#pragma once

#include <optional>
#include <string>

#include "base/rect.h"
#include "epipole/access.h"
#include "epipole/display.h"
#include "epipole/packing.h"
#include "epipole/rig.h"

namespace epipole {

/// The host that a display's file names.
struct HostLink {
  std::string address{};
  Access access{};
};

/// Whether a display is a headset, and who then chooses its views' size.
enum class HeadsetSize : std::uint8_t { no_headset, by_runtime, given };

/// The cuts that a volumetric display shows in place of views, in focal-plane coordinates.
struct Volume {
  int slices = 0;
  /// Slice k lies in the plane through the y axis that is turned by k / slices of half a turn,
  /// counter-clockwise from above. Otherwise they are a stack from the front to the back.
  bool rotates = false;
  /// The volume runs from z = `depth` to -`depth`.
  double depth = 1;
};

/// All that the rest of the library knows of a display.
struct DisplayModel {
  glm::ivec2 view_size{0};
  double aspect = 1;
  /// Degrees from bottom to top, where the scene has no viewpoint. 0 makes the rays parallel.
  double view_angle = 30;
  /// Whether a viewpoint suits it better than a view volume.
  bool first_person = false;
  /// At full depth: the slopes of each line, and the rise of each line. See ViewLine.
  std::vector<float> slopes{0};
  std::vector<float> rises{0};
  /// Framing keeps within this. Edges ghost, or eyes strain, from about twice as much.
  ParallaxLimit budget{};

  /// Metres: from the viewer to the screen, and the height of one view on it.
  double viewing_distance = 0.6;
  double picture_height = 0.3;

  glm::ivec2 picture_size{0};
  Packing packing{};
  std::string name_suffix{};
  /// The only part of the picture that is drawn.
  std::optional<Rect> region{};
  HostLink host{};
  HeadsetSize headset = HeadsetSize::no_headset;
  /// Whether its picture is one view's size, which nobody has chosen, so that a window may.
  bool follows_window = false;
  /// What opens it again.
  std::string name{};
  DisplaySettings settings{};
  /// All its fields as JSON, wherever they came from, and the file that gave them, or empty.
  std::string definition{};
  std::string file{};
  /// Whether its player takes only HEVC video.
  bool needs_hevc = false;
  std::optional<Volume> volume{};
  /// Of a print, or else 0.
  int pixels_in_metre = 0;
  /// Whether its separate views are meant to be played back and forth.
  bool wiggles = false;

  [[nodiscard]] Rect drawn_part() const { return region.value_or(Rect{{0, 0}, picture_size}); }
  [[nodiscard]] std::size_t pixels_in_views() const {
    return Rect{{0, 0}, view_size}.area() * view_count();
  }
  [[nodiscard]] int view_count() const { return static_cast<int>(slopes.size() * rises.size()); }
  /// Whether a pixel of the picture needs several views, which are then held whole.
  [[nodiscard]] bool resamples_views() const;
  /// Whether neighbouring pixels belong to different views.
  [[nodiscard]] bool needs_exact_pixels() const;
  /// `depth` scales the spread of the eyes, with 1 for the display's own.
  [[nodiscard]] Rig rig(const FocalPlane& focal_plane, double depth) const;
  /// The most pixels between neighbouring views, at full depth, for a FocalPlane::parallax() of 1.
  [[nodiscard]] double step_pixels() const;
};

/// Throws Error if a display's picture or views are past the limits.
void check_limits(const DisplayModel& display);

}  // namespace epipole
