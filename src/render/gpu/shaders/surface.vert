// This shader places a mesh's vertex in one cell of the target, and clips to that cell. Each
// instance is a view, or with DOUBLE_FRUSTUM one sample's place in a hogel.

layout(location = 0) in vec3 mesh_position;
layout(location = 1) in vec3 mesh_normal;
layout(location = 2) in vec2 mesh_uv_0;
layout(location = 3) in vec2 mesh_uv_1;
layout(location = 4) in vec4 mesh_tangent;
layout(location = 5) in vec4 mesh_colour;
layout(location = 6) in vec2 mesh_sky_visibility;

uniform vec2 target_size;

out vec3 position;
out vec3 front_normal;
out vec4 uvs;
out vec4 tangent;
out vec4 vertex_colour;
out vec3 bump_place;
out vec2 sky;

#if DOUBLE_FRUSTUM
uniform vec2 first_hogel;
uniform float half_space;  // This is -1 behind the hogels, and 1 in front.
#else
flat out vec2 eye_lean;
// The view's middle lies at this pixel of the target.
flat out vec2 view_middle;
#endif

void main() {
  Corner corner = placed(mesh_position, mesh_normal, vec4(mesh_uv_0, mesh_uv_1), mesh_tangent, mesh_colour, mesh_sky_visibility);
  position = corner.position;
  front_normal = corner.front_normal;
  uvs = corner.uvs;
  tangent = corner.tangent;
  vertex_colour = corner.vertex_colour;
  bump_place = corner.bump_place;
  sky = corner.sky;

#if DOUBLE_FRUSTUM
  int across = cell_size.x * samples;
  vec2 grid = vec2(gl_InstanceID % across, gl_InstanceID / across);
  vec2 hogel = (first_hogel + (grid + 0.5) / float(samples) - view_size / 2.0) / view_scale;
  float w = position.z * half_space;
  vec2 size = vec2(rays);
  vec2 local = ((position.xy - hogel) * half_space - ray_leans.xy * w) / ray_leans.zw + 0.5 * w;
  // This only makes a near plane, as the fragments give their own depth.
  float depth = 2e-5 - w;
#else
  int cell = first_cell + gl_InstanceID;
  vec4 view = texelFetch(cells, 2 * cell);
  eye_lean = view.xy;
  vec2 grid = vec2(grid_place(cell));
  view_middle = grid * vec2(cell_size) + view_size / 2.0 - view.zw;
  float w = 1.0 - position.z * perspective;
  vec2 size = vec2(cell_size);
  vec2 local = (position.xy - view.xy * position.z) * view_scale + (view_size / 2.0 - view.zw) * w;
  float depth = 2.0 * (position.z - depth_range.x * w) / depth_range.y - w;
#endif
  gl_ClipDistance[0] = local.x;
  gl_ClipDistance[1] = local.y;
  gl_ClipDistance[2] = size.x * w - local.x;
  gl_ClipDistance[3] = size.y * w - local.y;
  gl_Position = vec4((local + grid * size * w) / target_size * 2.0 - w, depth, w);
}
