// This file finds what material.glsl needs of a sample, by intersecting its ray with the triangle
// that it is known to hit. It follows corner.glsl and mesh.glsl, and hit() must run before
// read_material().

layout(std430, binding = 1) readonly buffer Normals { float mesh_normals[]; };
layout(std430, binding = 2) readonly buffer Uvs { vec2 mesh_uvs[]; };
layout(std430, binding = 3) readonly buffer SecondUvs { vec2 mesh_second_uvs[]; };
layout(std430, binding = 4) readonly buffer Tangents { vec4 mesh_tangents[]; };
layout(std430, binding = 5) readonly buffer Colours { vec4 mesh_colours[]; };
layout(std430, binding = 6) readonly buffer Skies { vec2 mesh_sky_visibility[]; };
// This has a bit for each binding that has a buffer.
uniform int bound;

vec3 position, front_normal, bump_place;
vec4 uvs, tangent, vertex_colour;
vec2 sky;

Corner corner_0, corner_1, corner_2;
// The weights of corners 1 and 2 change by this much from one sample to the next.
vec2 weights_across, weights_down;

#define CHANGE(name, by) ((corner_1.name - corner_0.name) * by.x + (corner_2.name - corner_0.name) * by.y)
#define ACROSS(name) CHANGE(name, weights_across)
#define DOWN(name) CHANGE(name, weights_down)

Corner corner_at(uint index) {
  uint i = mesh_indices[index];
  vec4 both_uvs = vec4(0), along = vec4(0, 0, 0, 1), colour = vec4(1);
  vec2 sky_visibility = vec2(1);
  if ((bound & 4) != 0) both_uvs.xy = mesh_uvs[i];
  if ((bound & 8) != 0) both_uvs.zw = mesh_second_uvs[i];
  if ((bound & 16) != 0) along = mesh_tangents[i];
  if ((bound & 32) != 0) colour = mesh_colours[i];
  if ((bound & 64) != 0) sky_visibility = mesh_sky_visibility[i];
  return placed(VEC3_AT(mesh_positions, i), VEC3_AT(mesh_normals, i), both_uvs, along, colour, sky_visibility);
}

// The ray passes through (origin + lean * z, z). Returns whether it meets the front.
bool hit(uint triangle, vec2 origin, vec2 lean) {
  corner_0 = corner_at(3u * triangle);
  corner_1 = corner_at(3u * triangle + 1u);
  corner_2 = corner_at(3u * triangle + 2u);
  mat3 axes = transpose(mat3(corner_0.position, corner_1.position, corner_2.position));
  // Seen along the ray, each corner weighs as much as the area opposite.
  vec3 x = axes[0] - origin.x - lean.x * axes[2];
  vec3 y = axes[1] - origin.y - lean.y * axes[2];
  vec3 areas = cross(x, y);
  float area = dot(areas, vec3(1));
  float scale = abs(area) > 1e-30 ? 1.0 / area : 0.0;
  vec3 weights = areas * scale;

  vec3 shrinking = (axes[2] * perspective - 1.0) * scale;
  vec2 spacing = 1.0 / (view_scale * float(samples));
  vec3 across = cross(shrinking, y) * spacing.x, down = cross(x, shrinking) * spacing.y;
  weights_across = across.yz - weights.yz * dot(across, vec3(1));
  weights_down = down.yz - weights.yz * dot(down, vec3(1));

  // Rounding may put the ray far outside a triangle that is seen edge on.
  weights = clamp(weights, 1e-20, 1.0);
  vec2 inside = weights.yz / dot(weights, vec3(1));
  position = corner_0.position + CHANGE(position, inside);
  front_normal = corner_0.front_normal + CHANGE(front_normal, inside);
  uvs = corner_0.uvs + CHANGE(uvs, inside);
  tangent = corner_0.tangent + CHANGE(tangent, inside);
  vertex_colour = corner_0.vertex_colour + CHANGE(vertex_colour, inside);
  bump_place = corner_0.bump_place + CHANGE(bump_place, inside);
  sky = corner_0.sky + CHANGE(sky, inside);
  return !two_sided || area * mirroring > 0.0;
}
