#pragma once

#include <epoxy/gl.h>

#include "render/common/style.h"
#include "render/shading/environment.h"

namespace epipole::bench {

/// A material's texture units are the values of Slot, and these take the next ones.
inline constexpr int environment_unit = slot_count;
inline constexpr int shadow_unit = slot_count + 1;
inline constexpr int ground_unit = slot_count + 2;

/// Compiles a program with the material and the strengths of the lights as constants, so that it
/// does no work that the material does not need. Its uniforms are clip_from_mesh, world_from_mesh,
/// eye, towards_light, environment_from_world and shadow_from_world.
GLuint make_program(const Material& material, const Style& style, const DrawStyle& look,
                    const FilteredEnvironment* environment);

/// Compiles a program of GLSL 3.30 whose sources have no line for the version.
GLuint link_program(std::string_view vertex, std::string_view fragment);

/// Compiles a program that writes only depth. Its uniform is clip_from_mesh.
GLuint make_depth_program();

/// Compiles a program that paints the ground as a strip of four vertices, which need no buffer.
/// Its uniform clip_from_mesh places the square from -1 to 1 in x and z.
GLuint make_ground_program(const Style& style);

}  // namespace epipole::bench
