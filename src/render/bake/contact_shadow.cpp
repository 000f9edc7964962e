#include "render/bake/contact_shadow.h"

#include "base/blur.h"
#include "base/parallel.h"
#include "render/bake/casters.h"
#include "render/common/depth_view.h"
#include "render/shading/scalar_formulas.h"

namespace epipole {
namespace {

constexpr int ground_texels = 288;
// The shadow reaches this part of the scene's diagonal beyond its footprint.
constexpr double ground_reach = 0.22;
// A filled layer takes this part of the light.
constexpr std::array<float, 5> layer_weights{0.6F, 0.58F, 0.48F, 0.4F, 0.34F};

// Dims a row of light by the row of a layer that begins at `start`, which may lie between texels.
void dim_by_layer(const Raster<float>& layer, glm::vec2 start, float weight,
                  std::vector<float>& light) {
  const glm::ivec2 first(glm::floor(start));
  if (first.y < 0 || first.y + 1 >= layer.height()) return;
  const glm::vec2 part = start - glm::vec2(first);
  const float* const upper = layer.row(first.y);
  const float* const lower = layer.row(first.y + 1);
  const auto column = [&](int x) { return upper[x] + (lower[x] - upper[x]) * part.y; };
  for (int x = std::max(first.x, 0), end = layer.width() - 1 + std::min(first.x, 0); x < end; ++x)
    light[x - first.x] *= 1 - weight * (column(x) + (column(x + 1) - column(x)) * part.x);
}

// Adds what one of GroundLayers::deferred shows to the layers.
void fill_layers(const DepthView& view, float opacity, Renderer& renderer, GroundLayers& layers) {
  if (view.frame.draws.empty()) return;
  const glm::ivec2 size = layers.size;
  ViewImages views(size, 2, ViewImages::Keeps::depth);
  renderer.draw(view.frame, view.rig, view.style, views);
  parallel_for(GroundLayers::count, [&, size, opacity](std::size_t k) {
    const float scale = layers.shapes[k].x;
    for (int y = 0; y < size.y; ++y) {
      // The view from below is upside down.
      const float* const highest = views.depths[0].row(y);
      const float* const minus_lowest = views.depths[1].row(size.y - 1 - y);
      float* const filled = layers.filled[k].row(y);
      for (int x = 0; x < size.x; ++x) {
        filled[x] = std::max(filled[x], opacity * scalar::layer_filling(-minus_lowest[x] * scale,
                                                                        highest[x] * scale));
      }
    }
  });
}

}  // namespace

// ground.glsl does the same on the GPU.
Raster<std::uint32_t> combine_layers(const GroundRecipe& recipe) {
  const glm::ivec2 size = recipe.layers->size;
  const glm::vec2 middle = glm::vec2(size - 1) / 2.0F;
  Raster<std::uint32_t> texels(size);
  parallel_rows(size.y, [&, middle](int y) {
    std::vector<float> light(size.x, 1.0F);
    for (std::size_t k = 0; k < GroundLayers::count; ++k) {
      const glm::vec3 placement = recipe.placements[k];
      dim_by_layer(recipe.layers->filled[k], glm::vec2(0, y) - glm::vec2(placement), placement.z,
                   light);
    }
    const glm::vec2 footprint = recipe.footprint;
    const glm::vec2 per_reach = 1.0F / recipe.reach;
    const glm::vec2 per_radius = 1.0F / (middle - 1.0F);
    const float full = 0xFFFF * recipe.strength;
    const float down = std::abs(static_cast<float>(y) - middle.y);
    const float below = std::max(down - footprint.y, 0.0F);
    std::uint32_t* const row = texels.row(y);
    for (int x = 0, width = size.x; x < width; ++x) {
      const float across = std::abs(static_cast<float>(x) - middle.x);
      const float beside = std::max(across - footprint.x, 0.0F);
      const float darkness =
          scalar::ground_darkness(light[x], beside * per_reach.x, below * per_reach.y);
      const float glow = scalar::ground_glow(darkness, across * per_radius.x, down * per_radius.y);
      row[x] = static_cast<std::uint32_t>(static_cast<int>(darkness * full)) |
               static_cast<std::uint32_t>(static_cast<int>(glow * full)) << 16U;
    }
  });
  return texels;
}

ContactShadow::ContactShadow(const Box& scene, bool defers)
    : defers_(defers),
      diagonal_(std::max(glm::length(scene.size()), 1e-30)),
      centre_(scene.centre().x, scene.low.y, scene.centre().z),
      footprint_(scene.size().x / 2, scene.size().z / 2),
      half_size_(footprint_ + ground_reach * diagonal_),
      size_(half_size_ * (ground_texels / std::max(half_size_.x, half_size_.y)) + 0.5) {}

std::array<DepthView, 2> ContactShadow::views_of_casters() const {
  DepthView solid{{}, {size_}, {.scene_light_scale = 0, .all_two_sided = true, .min_alpha = 0.2F}};
  for (const double up : {1.0, -1.0}) {
    solid.rig.lines.push_back({{centre_, glm::dmat3(1, 0, 0, 0, 0, -up, 0, up, 0), half_size_.y,
                                half_size_.x / half_size_.y}});
  }
  DepthView glass = solid;
  solid.frame.draws.reserve(draws_.size());
  const auto opaque = std::make_shared<Surface>();
  for (const Draw& draw : draws_) {
    if (blocks_light(draw)) {
      solid.frame.draws.push_back(draw);
    } else {
      glass.frame.draws.emplace_back(draw).surface = opaque;
    }
  }
  return {std::move(solid), std::move(glass)};
}

void ContactShadow::find_layers(Renderer& renderer) {
  const auto sigma_of = [texel = 2 * half_size_.x / size_.x / diagonal_](std::size_t k) {
    return std::min(0.005 + 0.6 * tops[k], 0.07) / texel;
  };
  GroundLayers layers{size_, {}};
  for (std::size_t k = 0; k < tops.size(); ++k)
    layers.shapes[k] = {half_size_.y / diagonal_ / tops[k], box_radius(sigma_of(k))};
  std::array<DepthView, 2> views = views_of_casters();
  if (defers_) {
    std::ranges::transform(views, layers.deferred.begin(), [](DepthView& view) {
      return defer_depths(std::move(view.frame), view.rig, view.style);
    });
  } else {
    layers.filled.fill(Raster<float>(size_));
    fill_layers(views[0], 1, renderer, layers);
    fill_layers(views[1], ground_glass_opacity, renderer, layers);
    parallel_for(tops.size(), [&](std::size_t k) {
      blur(layers.filled[k], sigma_of(k));
      // Blurring leaves half at an outline, which is all that shows beside a solid base.
      for (float& filled : layers.filled[k].pixels()) filled *= 2 - filled;
    });
  }
  layers_ = std::make_shared<GroundLayers>(std::move(layers));
}

GroundRecipe ContactShadow::recipe() const {
  const glm::dvec2 texel = 2.0 * half_size_ / glm::dvec2(size_);
  GroundRecipe made{
      layers_, {}, footprint_ / texel, (ground_reach * diagonal_ - 2 * texel.x) / texel, strength_};
  for (std::size_t k = 0; k < tops.size(); ++k)
    made.placements[k] = {lean_ * (std::min(tops[k], 0.2) * diagonal_) / texel, layer_weights[k]};
  return made;
}

std::shared_ptr<const GroundShadow> ContactShadow::bake(const std::vector<Draw>& draws,
                                                        const glm::dvec3& light, float strength,
                                                        Renderer& renderer) {
  // A low light would push the shadow off the ground.
  const glm::dvec2 level(light.x, light.z);
  const glm::dvec2 lean = 0.3 * level / std::max({-light.y, glm::length(level), 1e-300});
  const bool has_moved = !ground_ || !same_casters(draws, draws_);
  if (!has_moved && lean == lean_ && strength == strength_) return ground_;
  ground_.reset();
  draws_ = draws;
  lean_ = lean;
  strength_ = strength;
  if (has_moved) find_layers(renderer);
  GroundShadow ground{centre_, half_size_, recipe(), {}};
  if (!defers_) ground.texels = combine_layers(ground.recipe);
  return ground_ = std::make_shared<GroundShadow>(std::move(ground));
}

}  // namespace epipole
