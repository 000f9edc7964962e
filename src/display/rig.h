#pragma once

#include <algorithm>
#include <glm/glm.hpp>
#include <vector>

namespace epipole {

/// The rectangle in the scene that all views of a line share: the focal plane, or the glass.
///
/// Window coordinates have their origin at its centre, x to the right, y up and z to the viewer.
/// Their unit is half of its height, which makes the renderer blind to the scale of the scene.
struct Window {
  glm::dvec3 centre{0};
  glm::dmat3 axes{1};      ///< Right, up and to the viewer, as columns.
  double half_height = 1;  ///< Metres.
  double aspect = 1;       ///< Width over height, as shown. Pixels need not be square.
  /// One over the eyes' z. With 0 they are infinitely far, and each view's rays are parallel.
  double perspective = 0;
  /// What is nearer to the eyes than this part of their distance is cut away.
  double near_fraction = 0.01;

  [[nodiscard]] glm::dmat4 window_from_world() const;
  /// The size that a thing at `z` appears to have, over its size at 0.
  [[nodiscard]] double magnification(double z) const { return 1 / (1 - z * perspective); }
  /// How far a point at `z` moves in the window as a view's slope grows by 1.
  [[nodiscard]] double parallax(double z) const { return -z * magnification(z); }

  bool operator==(const Window&) const = default;
};

/// Views whose eyes differ only along the window's x axis, and so share every image row.
/// Seen from the window's centre, view i has its eye in the direction (slopes[i], rise, 1).
struct ViewLine {
  Window window{};
  float rise = 0;
  std::vector<float> slopes{0};

  bool operator==(const ViewLine&) const = default;
};

/// Views are numbered line after line.
struct Rig {
  glm::ivec2 view_size{0};
  std::vector<ViewLine> lines{};

  [[nodiscard]] int view_count() const;
  /// The number of each line's first view, and then the count of all.
  [[nodiscard]] std::vector<int> first_views() const;
  bool operator==(const Rig&) const = default;
};

/// A stretch of z in window coordinates, with near >= far.
struct DepthRange {
  double near = 0;
  double far = 0;

  /// What turns a distance behind `near` into a part of the range. Finite even for a flat scene.
  [[nodiscard]] double per_depth() const { return 1 / std::max(near - far, 1e-3); }
  bool operator==(const DepthRange&) const = default;
};

}  // namespace epipole
