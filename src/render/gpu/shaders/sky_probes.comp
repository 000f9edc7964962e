// Each thread of this shader finds how much sky one vertex sees in a set of SkyMaps, as
// bake/sky_probes.cpp does. Lengths are in halves of a map's width, about its centre.

layout(local_size_x = 64) in;
layout(std430, binding = 1) readonly buffer Normals { float mesh_normals[]; };
layout(std430, binding = 4) readonly buffer Radii { float mesh_radii[]; };
layout(std430, binding = 6) buffer Values { vec2 values[]; };
uniform int vertex_count, first_vertex, map_side;
uniform mat4 maps_from_mesh;
uniform mat3 normal_from_mesh;
// These are the columns of each face's face_from_world.
uniform vec3 faces[18];
// x is a slope of a face's views.
uniform vec3 slopes[6];
// This is a ball's diameter, or with `has_radii` its factor. It is 0 for triangles.
uniform float diameter;
uniform bool has_radii;

#if STILL
// These maps were drawn on the CPU, and hold two texels in a word. They dim the values further.
layout(std430, binding = 2) readonly buffer Maps { uint texel_pairs[]; };

float depth_at(int map, ivec2 texel) {
  int index = (map * map_side + texel.y) * map_side + texel.x;
  return float(bitfieldExtract(texel_pairs[index / 2], index % 2 * 16, 16)) / sky_depth_steps - 1.0;
}
#else
uniform sampler2D depths;

float depth_at(int map, ivec2 texel) { return texelFetch(depths, grid_place(map) * map_side + texel, 0).r; }
#endif

void main() {
  uint vertex = uint(first_vertex) + gl_GlobalInvocationID.x;
  if (vertex >= uint(vertex_count)) return;
  vec3 place = (maps_from_mesh * vec4(VEC3_AT(mesh_positions, vertex), 1)).xyz;
  bool is_ball = diameter > 0.0;
  vec3 normal = is_ball ? vec3(0) : normalize(normal_from_mesh * VEC3_AT(mesh_normals, vertex));
  float texel = 2.0 / float(map_side);
  float slack = is_ball ? diameter * (has_radii ? mesh_radii[vertex] : 1.0) + 2.0 * texel : texel / 3.0;
  vec2 sky = vec2(1e-9), seen = vec2(0);
  for (int map = 0; map < 216; ++map) {
    int face = map / 36;
    mat3 turn = mat3(faces[3 * face], faces[3 * face + 1], faces[3 * face + 2]);
    vec2 lean = vec2(slopes[map % 6].x, slopes[map / 6 % 6].x);
    float weight = is_ball ? 1.0 : dot(turn * normal, sky_direction(lean.x, lean.y));
    vec3 start = turn * (place + normal * (weight < 0.0 ? -texel : texel) * sky_probe_lift);
    vec2 at = (vec2(start.x - lean.x * start.z, lean.y * start.z - start.y) + 1.0) / texel;
    float depth = depth_at(map, ivec2(clamp(at, 0.0, float(map_side - 1))));
    vec2 sides = max(vec2(weight, -weight), 0.0);
    sky += sides;
    if (depth <= max(start.z + slack, -1.0)) seen += sides;
  }
  vec2 value = is_ball ? vec2(2.0 * seen.x / sky.x) : seen / sky;
  values[vertex] = STILL == 1 ? values[vertex] * value : value;
}
