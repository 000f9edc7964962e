#pragma once

#include <array>
#include <optional>

#include "base/geometry.h"
#include "render/common/depth_view.h"
#include "render/common/renderer.h"

namespace epipole {

/// Returns the texels of GroundShadow.
Raster<std::uint32_t> combine_layers(const GroundRecipe& recipe);

/// Bakes the soft shadow that a scene casts on a level ground, for one frame after another. The
/// scene is cut into layers by height. Each layer's outline is blurred in proportion to its height,
/// so the shadow is sharp and dark at contacts, and faint and wide under what stands high.
class ContactShadow {
 public:
  /// The ground lies just below `scene`, which should hold everything that will cast a shadow.
  /// With `defers`, the layers are left for the GPU renderer to fill and combine.
  explicit ContactShadow(const Box& scene, bool defers = false);

  /// Returns the ground under the draws. `light` is the direction in which the key light travels,
  /// and higher layers lean that way. If nothing has changed, the same ground is returned.
  std::shared_ptr<const GroundShadow> bake(const std::vector<Draw>& draws, const glm::dvec3& light,
                                           float strength, Renderer& renderer);

 private:
  /// These are the tops of the layers, as parts of the scene's diagonal.
  static constexpr std::array<double, GroundLayers::count> tops{0.004, 0.012, 0.036, 0.11, 0.33};

  /// Returns the views of GroundLayers::deferred.
  [[nodiscard]] std::array<DepthView, 2> views_of_casters() const;
  void find_layers(Renderer& renderer);
  [[nodiscard]] GroundRecipe recipe() const;

  bool defers_;
  double diagonal_;
  glm::dvec3 centre_;
  /// The shadow fades out between these two half sizes, along x and z.
  glm::dvec2 footprint_;
  glm::dvec2 half_size_;
  glm::ivec2 size_;

  std::vector<Draw> draws_;
  std::shared_ptr<const GroundLayers> layers_;
  /// A layer is moved along x and z by this times its height.
  glm::dvec2 lean_{0};
  float strength_ = 0;
  std::shared_ptr<const GroundShadow> ground_;
};

}  // namespace epipole
