#include "render/gpu/atlas_effects.h"

#include <fmt/format.h>

#include <algorithm>

namespace epipole::gpu {

FullScreenPass& AtlasEffects::use(Step step, const Rig& rig, const DepthRange& range,
                                  const ViewAtlas& atlas) {
  FullScreenPass& program =
      passes_
          .try_emplace(step, context_, "effects.glsl",
                       fmt::format("#define STEP {}\n", static_cast<int>(step)))
          .first->second;
  const FocalPlane& focal_plane = rig.lines[0].focal_plane;
  program.use();
  atlas.layout.describe_to(program);
  program.set("depths", atlas.depths);
  program.set("atmosphere", glm::vec2(range.near, range.per_depth()));
  program.set("perspective", focal_plane.perspective);
  program.set("widest_parallax",
              std::max({-focal_plane.parallax(range.near), focal_plane.parallax(range.far), 1e-3}));
  return program;
}

void AtlasEffects::run(FullScreenPass& pass, const Texture2d& source, Texture2d& target,
                       const ViewAtlas& atlas) {
  target.reserve(atlas.layout.size);
  pass.set("source", source);
  pass.run({{0, 0}, atlas.layout.size}, target);
}

void AtlasEffects::apply(const Effects& effects, const Rig& rig, const DepthRange& range,
                         ViewAtlas& atlas) {
  const auto pixels_for = [&](double part) {
    return pixels_in_diagonal(part, rig.lines[0].focal_plane, rig.view_size);
  };
  const auto aim = [](Program& program, int axis, glm::vec2 widths) {
    program.set("direction", glm::ivec2(1 - axis, axis));
    program.set("width", widths[axis]);
  };
  for (const auto& [step, strength, width] :
       {std::tuple{Step::boundaries, effects.boundaries, Effects::boundary_width},
        {Step::halos, effects.halos, Effects::halo_width}}) {
    if (strength == 0) continue;
    FullScreenPass& finder = use(Step::depth_excesses, rig, range, atlas);
    finder.set("spares_background", step == Step::boundaries);
    aim(finder, 1, pixels_for(width));
    run(finder, atlas.depths, blurred_, atlas);
    aim(finder, 0, pixels_for(width));
    run(finder, blurred_, depth_excesses_, atlas);
    FullScreenPass& changer = use(step, rig, range, atlas);
    changer.set("strength", strength);
    changer.set("depth_excesses", depth_excesses_);
    run(changer, atlas.colours, spare_colours_, atlas);
    std::swap(atlas.colours, spare_colours_);
  }
  if (effects.depth_of_field == 0) return;
  FullScreenPass& blur = use(Step::blur, rig, range, atlas);
  const glm::vec2 most = pixels_for(Effects::blur_radius) * effects.depth_of_field;
  aim(blur, 0, most);
  run(blur, atlas.colours, linear_, atlas);
  aim(blur, 1, most);
  run(blur, linear_, atlas.colours, atlas);
}

}  // namespace epipole::gpu
