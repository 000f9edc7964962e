#pragma once

#include "epipole/pipeline.h"
#include "render/common/style.h"

namespace epipole {

/// Makes the picture that stands behind a scene: a gradient, the user's picture, or the
/// environment. It is kept for as long as the views see the same part of it.
class BackdropPictures {
 public:
  explicit BackdropPictures(BackdropOptions options) : options_(std::move(options)) {}

  /// Gives the style its backdrop's picture, if the options ask for one, and makes the picture's
  /// mean its background. The picture lies at the far end of the style's range, where it takes no
  /// more of the display's depth. Only for a tracked rig is the environment infinitely far away.
  void apply(const Rig& rig, bool is_tracked, Style& style);

 private:
  /// Describes the part of a plane behind the scene that the views of one focal plane can see.
  struct Window {
    /// This is half of its size, in the focal plane's units.
    glm::dvec2 reach{0};
    /// These take the window's coordinates to directions in the environment.
    glm::dmat3 axes{1};
    double spread = 0;
    bool operator==(const Window&) const = default;
  };

  [[nodiscard]] Raster<glm::vec4> painted(const Style& style, glm::ivec2 size);
  /// Returns the size of each window's part of the picture.
  [[nodiscard]] glm::ivec2 size_for(const Rig& rig, const std::vector<Window>& windows) const;
  void paint_environment(const Style& style, const Window& window, int first_row, int rows,
                         Raster<glm::vec4>& picture);

  BackdropOptions options_;
  std::shared_ptr<const Environment> environment_;
  /// This is the environment's blurred map, three times side by side, as it wraps round.
  HdrImage blurred_environment_;

  /// The picture holds one part for each window, one above the other.
  std::vector<Window> windows_;
  std::shared_ptr<const Raster<glm::vec4>> picture_;
  glm::vec4 mean_{0};
};

}  // namespace epipole
