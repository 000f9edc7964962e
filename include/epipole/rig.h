#pragma once

// A rig says where the eyes of a display are, and what they look through. This header is
// provisional: it may change in a later release. See docs/programming/own-displays.md.

#include <algorithm>
#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>
#include <vector>

namespace epipole {

/// Describes the rectangle in the scene that all views of a line share. It stands for a display's
/// glass, or for a wall of a CAVE, and what lies in it has no parallax.
///
/// Focal-plane coordinates have their origin at its centre, x to the right, y up and z towards the
/// viewer. Their unit is half of its height, so a renderer does not depend on the scene's scale.
struct FocalPlane {
  glm::dvec3 centre{0};
  /// The columns are unit vectors: to the right, up, and towards the viewer.
  glm::dmat3 axes{1};
  double half_height = 1;  ///< Half of the plane's height, in metres.
  double aspect = 1;       ///< Its width over its height. Pixels need not be square.
  /// One over the eyes' z. With 0 they are infinitely far away, and each view's rays are parallel.
  double perspective = 0;
  /// Whatever is nearer to the eyes than this part of their distance is cut away.
  double near_fraction = 0.01;

  [[nodiscard]] glm::dmat4 focal_from_world() const;
  /// Returns the size that a thing at `z` appears to have, divided by its size at 0.
  [[nodiscard]] double magnification(double z) const { return 1 / (1 - z * perspective); }
  /// Returns how far a point at `z` moves within the plane as a view's slope grows by 1.
  [[nodiscard]] double parallax(double z) const { return -z * magnification(z); }
  /// Returns how many metres in front of the eyes a point at `z` lies, measured along the z axis.
  /// For parallel rays, it is how far behind the plane the point lies.
  [[nodiscard]] double distance(double z) const {
    return ((perspective > 0 ? 1 / perspective : 0) - z) * half_height;
  }

  bool operator==(const FocalPlane&) const = default;
};

/// Groups views whose eyes differ only along the plane's x axis. They share their epipolar planes,
/// so they are drawn much faster together than one by one. Seen from the plane's centre, view i has
/// its eye in the direction (slopes[i], rise, 1).
struct ViewLine {
  FocalPlane focal_plane{};
  float rise = 0;
  std::vector<float> slopes{0};

  bool operator==(const ViewLine&) const = default;
};

/// Holds all views of one frame. They have one size, and are numbered line after line.
struct Rig {
  glm::ivec2 view_size{0};
  std::vector<ViewLine> lines{};

  [[nodiscard]] int view_count() const;
  /// Returns the number of each line's first view, followed by the count of all views.
  [[nodiscard]] std::vector<int> first_views() const;
  bool operator==(const Rig&) const = default;
};

/// Returns the off-axis view through a screen from an eye, both in the scene's coordinates. The
/// screen's own `perspective` is ignored. Throws OptionError unless the eye is in front of it.
ViewLine view_through(FocalPlane screen, const glm::dvec3& eye);

/// Holds a position in metres, and an orientation. Before it is turned, it faces -z with y up.
struct Pose {
  glm::dvec3 position{0};
  glm::dquat orientation{1, 0, 0, 0};
};

/// Describes an eye with its frustum, as OpenXR does.
struct Eye {
  Pose pose{};
  /// These are degrees from straight ahead to the picture's edges. Left and down are usually
  /// negative.
  double left = -45;
  double right = 45;
  double down = -45;
  double up = 45;
};

/// Returns the view of an eye in the scene. Its focal plane is `focal_distance` metres ahead, and
/// its near plane `near_distance`, which is no further. Throws OptionError for an empty frustum.
ViewLine view_of(const Eye& eye, double focal_distance = 1, double near_distance = 0.05);

/// Holds a range of z in focal-plane coordinates, with near >= far.
struct DepthRange {
  double near = 0;
  double far = 0;

  /// Returns the factor that turns a distance behind `near` into a fraction of the range. It is
  /// finite even for a flat scene.
  [[nodiscard]] double per_depth() const { return 1 / std::max(near - far, 1e-3); }
  bool operator==(const DepthRange&) const = default;
};

}  // namespace epipole
