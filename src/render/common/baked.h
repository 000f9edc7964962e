#pragma once

#include <array>
#include <memory>
#include <vector>

#include <cstdint>
#include "epipole/image.h"
#include "epipole/rig.h"

namespace epipole {

/// Refers to view-independent data that never changes. Whatever made the data decides where it is
/// kept, so code that only passes it on need not know whether that is the CPU or a GPU.
template <class Data>
class Baked {
 public:
  Baked() = default;
  Baked(const Baked&) = delete;
  Baked& operator=(const Baked&) = delete;
  virtual ~Baked() = default;

  /// Returns the data in main memory, which lasts as long as the handle.
  [[nodiscard]] virtual const Data& on_cpu() const = 0;
};

/// Makes a handle for data that is in main memory already.
template <class Data>
std::shared_ptr<const Baked<Data>> baked_on_cpu(Data data) {
  struct InMemory final : Baked<Data> {
    explicit InMemory(Data given) : held(std::move(given)) {}
    [[nodiscard]] const Data& on_cpu() const override { return held; }
    Data held;
  };
  return std::make_shared<InMemory>(std::move(data));
}

/// Holds the cosine-weighted part of the sky that each vertex of a mesh sees: x from the front, and
/// y from the back.
using SkyVisibility = Baked<std::vector<glm::vec2>>;

struct DepthView;

/// Holds the depths that the key light sees.
struct ShadowMap {
  FocalPlane focal_plane;
  /// Each texel holds the nearest z. The outermost four texels on each side are empty.
  std::shared_ptr<const Baked<Raster<float>>> depths;
  /// If this is set in place of `depths`, the GPU renderer draws the map and keeps it on the
  /// device. The CPU renderer cannot use such a map.
  std::shared_ptr<const DepthView> deferred{};
};

/// Holds the depths that point and spot lights see all round them.
struct LampShadows {
  std::vector<glm::dvec3> positions;
  /// Each lamp has a row of six square faces, in the order of cube_face() and along the world's
  /// axes. A texel holds minus the metres to the nearest surface, measured along its face's axis.
  std::shared_ptr<const Baked<Raster<float>>> depths;
  /// For the GPU renderer, these hold each lamp's six views in place of `depths`.
  std::vector<std::shared_ptr<const DepthView>> deferred{};
};

/// Says how much of each layer above a ground is filled, from 0 to 1, after blurring.
struct GroundLayers {
  static constexpr std::size_t count = 5;

  glm::ivec2 size;
  /// A layer's top is at a z of 1 over its x. Its y is the radius of its box filters, in texels.
  std::array<glm::vec2, count> shapes;
  /// These are empty if the layers are meant for the GPU renderer.
  std::array<Raster<float>, count> filled{};
  /// The GPU renderer fills the layers from these views of solids and of glass. Each is seen from
  /// above and then from below.
  std::array<std::shared_ptr<const DepthView>, 2> deferred{};
};

/// Says how layers are combined into a ground's texels. Lengths are in texels.
struct GroundRecipe {
  std::shared_ptr<const GroundLayers> layers;
  /// Each layer is moved by x and y, and where it is filled it takes the part z of the light.
  std::array<glm::vec3, GroundLayers::count> placements;
  /// The shadow fades out within `reach` of this half size.
  glm::vec2 footprint;
  glm::vec2 reach;
  float strength;
};

/// Describes a level ground that shows nothing but the scene's shadow.
struct GroundShadow {
  /// The texels cover this rectangle, with x across and z down. Those at its edges are zero.
  glm::dvec3 centre{0};
  glm::dvec2 half_size{1};
  GroundRecipe recipe;
  /// The low 16 bits of a texel are its darkness, and the high ones its share of Backdrop::glow.
  /// There are none if the ground is meant for the GPU renderer, which follows the recipe itself.
  Raster<std::uint32_t> texels;

  [[nodiscard]] glm::ivec2 size() const { return recipe.layers->size; }
};

}  // namespace epipole
