#pragma once

#include <optional>

#include "render/overlay/overlay.h"
#include "render/overlay/typesetter.h"

namespace epipole {

/// Holds a picture, and its size on a canvas.
struct Picture {
  std::shared_ptr<const Image> image;
  glm::vec2 size;
};

/// Collects the overlay of one line of views. Lengths are in the heights of pixels, from the top
/// left of a view of slope 0. A place has x, y and its shift, as in Segment.
class Canvas {
 public:
  /// `em` is the size of plain text, and `background` is linear.
  Canvas(Typesetter& typesetter, const ViewLine& line, glm::ivec2 view_size, float em,
         const glm::vec4& background);

  [[nodiscard]] glm::vec2 size() const { return size_; }
  [[nodiscard]] float em() const { return style_.size; }
  [[nodiscard]] const ViewLine& line() const { return line_; }

  /// Returns the place of a point of the scene, unless it is behind the eyes or far outside.
  [[nodiscard]] std::optional<glm::vec3> place_of(const glm::dvec3& point) const;

  /// Returns the style of plain text, whose colours suit the background.
  [[nodiscard]] const TextStyle& style() const { return style_; }
  [[nodiscard]] Picture text(const std::string& text, const TextStyle& style) const;
  [[nodiscard]] Picture text(const std::string& plain) const { return text(plain, style_); }
  /// Returns a bar of sRGB colours, which run to the right or upwards along its longer side.
  [[nodiscard]] Picture ramp(const std::vector<glm::vec3>& colours, glm::vec2 size) const;

  /// Adds a picture with its top left at `place`.
  void add(const Picture& picture, glm::vec3 place);
  /// Adds a line in the text's colour. Its width is in ems. Surfaces hide it if `is_in_scene`.
  void add(glm::vec3 from, glm::vec3 to, float width, float opacity, bool is_in_scene = false);

  /// Adds a picture with its middle at `middle`, or as near as keeps it whole in every view.
  /// Returns false, and adds nothing, if it would then touch an earlier picture in any view.
  bool add_if_free(const Picture& picture, glm::vec3 middle);
  /// Keeps later calls of add_if_free() off a rectangle on the focal plane.
  void reserve(glm::vec2 corner, glm::vec2 size) { taken_.push_back({{corner, 0}, size}); }

  [[nodiscard]] OverlayLine finish() && { return std::move(overlay_); }

 private:
  /// Bounds a picture that has been added.
  struct Area {
    glm::vec3 corner;
    glm::vec2 size;
  };

  /// Returns the least and the most that a shift moves a thing in any view.
  [[nodiscard]] glm::vec2 travel_of(float shift) const;

  Typesetter& typesetter_;
  const ViewLine& line_;
  glm::dmat4 focal_from_world_;
  glm::vec2 size_;
  glm::vec2 slopes_;
  TextStyle style_;
  std::vector<Area> taken_;
  OverlayLine overlay_;
};

}  // namespace epipole
