#pragma once

#include "render/effects/effects.h"
#include "render/gpu/cover.h"
#include "render/gpu/sheet.h"

namespace epipole::gpu {

/// Applies the image effects to a sheet's cells.
class Developer {
 public:
  explicit Developer(Context& context) : context_(context) {}

  void develop(const Effects& effects, const Rig& rig, const DepthRange& range, Sheet& sheet);

 private:
  /// As STEP in effects.glsl.
  enum class Step : std::uint8_t { recesses, boundaries, halos, blur };

  Cover& use(Step step, const Rig& rig, const DepthRange& range, const Sheet& sheet);
  static void run(Cover& cover, const Plane& source, Plane& target, const Sheet& sheet);

  Context& context_;
  std::map<Step, Cover> covers_;
  Plane blurred_{GL_R32F};
  Plane recesses_{GL_R32F};
  Plane linear_{GL_RGBA16F};
  Plane spare_colours_{GL_RGBA8};
};

}  // namespace epipole::gpu
