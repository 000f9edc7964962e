#pragma once

#include <epoxy/gl.h>

#include "render/common/style.h"
#include "render/shading/environment.h"

namespace epipole::bench {

/// A material's texture units are the values of Slot, and the environment takes the next one.
inline constexpr int environment_unit = slot_count;

/// Compiles a program with the material and the lighting as constants, so that it does no work that
/// the material does not need. Its uniforms are clip_from_mesh, world_from_mesh and eye.
GLuint make_program(const Material& material, const Style& style,
                    const FilteredEnvironment* environment);

}  // namespace epipole::bench
