#include "render/gpu/shadow_baker.h"

#include <cassert>

namespace epipole::gpu {
namespace {

// Calls make(*wanted) unless that was the last to succeed.
template <class Source, class Make>
void renew(std::weak_ptr<const Source>& made, const std::shared_ptr<const Source>& wanted,
           Make make) {
  if (!wanted || made.lock() == wanted) return;
  made.reset();
  make(*wanted);
  made = wanted;
}

}  // namespace

FullScreenPass& ShadowBaker::use(std::string_view file) {
  FullScreenPass& pass = passes_.try_emplace(file, context_, file, "").first->second;
  pass.use();
  return pass;
}

void ShadowBaker::bake_lamps(const LampShadows& shadows) {
  assert(!shadows.deferred.empty());
  const int side = shadows.deferred[0]->rig.view_size.x;
  lamps_.reserve(glm::ivec2(6, shadows.deferred.size()) * side);
  for (int i = 0; i < std::ssize(shadows.deferred); ++i) {
    draw_(*shadows.deferred[i], 6, scratch_);
    const FocalPlane& plane = shadows.deferred[i]->rig.lines[0].focal_plane;
    FullScreenPass& pass = use("lamp_depths.glsl");
    pass.set("depths", scratch_.depths);
    pass.set("first_row", i * side);
    pass.set("metres", glm::vec2(plane.half_height, plane.distance(0)));
    pass.run({{0, i * side}, {6 * side, (i + 1) * side}}, lamps_);
  }
}

void ShadowBaker::fill_layers(const GroundLayers& layers) {
  assert(layers.deferred[0]);
  const Rect all{{0, 0}, layers.size * glm::ivec2(1, GroundLayers::count)};
  std::vector<glm::vec3> shapes;
  shapes.reserve(layers.shapes.size());
  for (const glm::vec2 shape : layers.shapes) shapes.emplace_back(shape, 0);
  for (Texture2d& texture : layers_) texture.reserve(all.size());
  const auto step = [&](FullScreenPass& pass) {
    pass.set("size", layers.size);
    pass.set("shapes", shapes);
    pass.set("layers", layers_[0]);
    pass.run(all, layers_[1]);
    std::swap(layers_[0], layers_[1]);
  };
  for (const bool is_glass : {false, true}) {
    const DepthView& view = *layers.deferred[is_glass ? 1 : 0];
    if (is_glass && view.frame.draws.empty()) continue;
    draw_(view, 2, scratch_);
    FullScreenPass& pass = use("ground_filling.glsl");
    pass.set("depths", scratch_.depths);
    pass.set("is_glass", is_glass);
    step(pass);
  }
  FullScreenPass& pass = use("ground_blur.glsl");
  constexpr int boxes = 6;
  for (int box = 0; box < boxes; ++box) {
    pass.set("direction", box < boxes / 2 ? glm::ivec2(0, 1) : glm::ivec2(1, 0));
    pass.set("is_last", box + 1 == boxes);
    step(pass);
  }
}

void ShadowBaker::combine_layers(const GroundRecipe& recipe) {
  renew(layers_source_, recipe.layers, [&](const GroundLayers& layers) { fill_layers(layers); });
  const glm::ivec2 size = recipe.layers->size;
  ground_.reserve(size);
  FullScreenPass& pass = use("ground.glsl");
  pass.set("layers", layers_[0]);
  pass.set("size", size);
  pass.set("placements", recipe.placements);
  pass.set("footprint", recipe.footprint);
  pass.set("reach", recipe.reach);
  pass.set("strength", recipe.strength);
  pass.run({{0, 0}, size}, ground_);
}

void ShadowBaker::bake(const Style& style) {
  renew(key_source_, style.shadow, [&](const ShadowMap& map) {
    assert(map.deferred);
    draw_(*map.deferred, 1, key_);
  });
  renew(lamps_source_, style.lamp_shadows, [&](const LampShadows& maps) { bake_lamps(maps); });
  renew(ground_source_, style.backdrop.ground,
        [&](const GroundShadow& ground) { combine_layers(ground.recipe); });
}

}  // namespace epipole::gpu
