#pragma once

#include <optional>

#include "render/bake/occlusion.h"

namespace epipole {

/// Holds the sky visibility of a mesh that moves. The GPU renderer works it out on its device, from
/// the recipe. The CPU does so only when it is asked, so only the thread that made this may ask
/// first.
class MovingSky final : public SkyVisibility {
 public:
  /// Says what hides the sky from a mesh.
  struct Recipe {
    Draw receiver;
    /// These maps hold all that moves. `renderer` draws them if the CPU needs them.
    std::shared_ptr<SkyMaps> moving;
    Renderer* renderer;
    /// These maps are drawn already, and hold all else. They may be null.
    std::shared_ptr<const SkyMaps> still;
  };

  explicit MovingSky(Recipe recipe) : recipe_(std::move(recipe)) {}

  [[nodiscard]] const Recipe& recipe() const { return recipe_; }
  [[nodiscard]] const std::vector<glm::vec2>& on_cpu() const override;

 private:
  Recipe recipe_;
  mutable std::optional<std::vector<glm::vec2>> values_;
};

/// Bakes occlusion quickly and coarsely, for one frame of things that move. `shared` is their
/// recipe, but for its receiver. Edges are cut to `longest` metres. With `defers`, the values are
/// left to the GPU.
std::vector<OccludedMesh> bake_moving_occlusion(const std::vector<Draw>& receivers,
                                                const MovingSky::Recipe& shared, double longest,
                                                bool defers);

}  // namespace epipole
