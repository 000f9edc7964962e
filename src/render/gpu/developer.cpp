#include "render/gpu/developer.h"

#include <fmt/format.h>

#include <algorithm>

namespace epipole::gpu {

Cover& Developer::use(Step step, const Rig& rig, const DepthRange& range, const Sheet& sheet) {
  Cover& program = covers_
                       .try_emplace(step, context_, "effects.glsl",
                                    fmt::format("#define STEP {}\n", static_cast<int>(step)))
                       .first->second;
  const Window& window = rig.lines[0].window;
  program.use();
  sheet.layout.describe_to(program);
  program.set("depths", sheet.depths);
  program.set("air", glm::vec2(range.near, range.per_depth()));
  program.set("perspective", window.perspective);
  program.set("widest_parallax",
              std::max({-window.parallax(range.near), window.parallax(range.far), 1e-3}));
  return program;
}

void Developer::run(Cover& cover, const Plane& source, Plane& target, const Sheet& sheet) {
  target.reserve(sheet.layout.size);
  cover.set("source", source);
  cover.run({{0, 0}, sheet.layout.size}, target);
}

void Developer::develop(const Effects& effects, const Rig& rig, const DepthRange& range,
                        Sheet& sheet) {
  const auto pixels_for = [&](double part) {
    return pixels_in_diagonal(part, rig.lines[0].window, rig.view_size);
  };
  const auto aim = [](Program& program, int axis, glm::vec2 widths) {
    program.set("direction", glm::ivec2(1 - axis, axis));
    program.set("width", widths[axis]);
  };
  for (const auto& [step, strength, width] :
       {std::tuple{Step::boundaries, effects.boundaries, Effects::boundary_width},
        {Step::halos, effects.halos, Effects::halo_width}}) {
    if (strength == 0) continue;
    Cover& finder = use(Step::recesses, rig, range, sheet);
    aim(finder, 1, pixels_for(width));
    run(finder, sheet.depths, blurred_, sheet);
    aim(finder, 0, pixels_for(width));
    run(finder, blurred_, recesses_, sheet);
    Cover& changer = use(step, rig, range, sheet);
    changer.set("strength", strength);
    changer.set("recesses", recesses_);
    run(changer, sheet.colours, spare_colours_, sheet);
    std::swap(sheet.colours, spare_colours_);
  }
  if (effects.depth_of_field == 0) return;
  Cover& blur = use(Step::blur, rig, range, sheet);
  const glm::vec2 most = pixels_for(Effects::blur_radius) * effects.depth_of_field;
  aim(blur, 0, most);
  run(blur, sheet.colours, linear_, sheet);
  aim(blur, 1, most);
  run(blur, linear_, sheet.colours, sheet);
}

}  // namespace epipole::gpu
