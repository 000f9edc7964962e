#pragma once

// Annotations are the text, axes and legends of a frame. Each display lays them out for its own
// views. This header is provisional: it may change in a later release. See docs/using/figures.md.

#include <array>
#include <glm/mat4x4.hpp>
#include <string>
#include <vector>

namespace epipole {

/// Names a point of the scene. All text is plain UTF-8, with no markup.
struct Label {
  std::string text{};
  glm::dvec3 position{0};
  /// Centres the text under the point. Otherwise it stands beside the point, which gets a dot.
  bool is_below = false;

  bool operator==(const Label&) const = default;
};

/// Says which values lie along an axis or a colour bar.
struct Scale {
  std::string title{};
  /// The values at its two ends. An axis whose ends are equal is left out.
  glm::dvec2 range{0};
  bool is_logarithmic = false;

  /// Returns where a value lies, from 0 at the first end to 1 at the second.
  [[nodiscard]] double place_of(double value) const;
  bool operator==(const Scale&) const = default;
};

/// Describes a box with a scale along each side.
struct Axes {
  /// Takes the cube from 0 to 1 to the box.
  glm::dmat4 world_from_box{1};
  std::array<Scale, 3> scales{};

  /// Returns the point of the scene that has these three values.
  [[nodiscard]] glm::dvec3 place_of(const glm::dvec3& values) const;
  bool operator==(const Axes&) const = default;
};

/// Says what colours stand for. It has either a name for each colour, or a range that the colours
/// span evenly.
struct Legend {
  Scale scale{};
  /// The colours are sRGB, from 0 to 1.
  std::vector<glm::vec3> colours{};
  std::vector<std::string> categories{};

  bool operator==(const Legend&) const = default;
};

/// Holds all that is written over a frame's picture.
struct Annotations {
  std::string caption{};
  /// Where labels would overlap, the earlier ones are kept.
  std::vector<Label> labels{};
  std::vector<Axes> axes{};
  std::vector<Legend> legends{};
  /// The scene's unit of length, such as "mm", or empty if it is not known.
  std::string unit{};
  bool shows_axes = false;
  bool shows_legends = false;
  bool shows_scale_bar = false;
  /// The size of the text in points. With 0, it follows the size of the view.
  double font_size = 0;

  /// Returns the axes if just one set shows, and otherwise null. Users then give places by their
  /// values on those.
  [[nodiscard]] const Axes* plot() const {
    return shows_axes && axes.size() == 1 ? axes.data() : nullptr;
  }
  /// Returns true if anything is to be drawn.
  [[nodiscard]] bool show() const {
    return !caption.empty() || !labels.empty() || (shows_axes && !axes.empty()) ||
           (shows_legends && !legends.empty()) || shows_scale_bar;
  }
  bool operator==(const Annotations&) const = default;
};

}  // namespace epipole
