// This shader places a square around a ball. Each instance is one ball in one view, clipped to that
// view's cell. The three sizes of ball must match those of cpu/raster/balls.cpp.

layout(location = 0) in vec3 mesh_position;
layout(location = 1) in vec3 mesh_normal;
layout(location = 4) in float mesh_radius;
layout(location = 5) in vec4 mesh_colour;
layout(location = 6) in vec2 mesh_sky_visibility;

uniform vec2 target_size;
// x is the first view, and y is the number of views.
uniform ivec2 ball_views;
uniform float radius, near_plane;
uniform bool has_radii;

// The first output is the ball's middle and radius. The second is the view's lean, and the radius
// in pixels.
flat out vec4 ball;
flat out vec3 lean_and_radius;
flat out vec3 given_normal;
flat out vec4 vertex_colour;
flat out vec3 bump_place;
flat out vec2 sky;
// The ray meets the focal plane here.
out vec2 through_plane;

void main() {
  Corner corner = placed(mesh_position, mesh_normal, vec4(0), vec4(0), mesh_colour, mesh_sky_visibility);
  int cell = first_cell + ball_views.x + gl_InstanceID % ball_views.y;
  vec4 view = texelFetch(cells, 2 * cell);
  vec3 middle = corner.position;
  float size = max(has_radii ? radius * mesh_radius : radius, 1e-12);
  float magnification = 1.0 / (1.0 - middle.z * perspective);
  float pixels = size * magnification * -view_scale.y;
  ball = vec4(middle, size);
  lean_and_radius = vec3(view.xy, pixels);
  given_normal = corner.front_normal;
  vertex_colour = corner.vertex_colour;
  bump_place = corner.bump_place;
  sky = corner.sky;

  vec2 lean = (view.xy - middle.xy * perspective) * magnification;
  vec2 reach = size * abs(view_scale) * sqrt(1.0 + lean * lean) / (1.0 - (middle.z + size) * perspective);
  if (pixels <= 0.8) reach = max(max(0.886 * pixels, 0.5) * abs(view_scale / view_scale.y), 0.5);
  if (middle.z + size >= near_plane) reach = vec2(0);
  vec2 place = (middle.xy - view.xy * middle.z) * magnification * view_scale +
               reach * vec2(gl_VertexID % 2 * 2 - 1, gl_VertexID / 2 * 2 - 1);
  through_plane = place / view_scale;

  vec2 local = place + view_size / 2.0 - view.zw;
  gl_ClipDistance[0] = local.x;
  gl_ClipDistance[1] = local.y;
  gl_ClipDistance[2] = float(cell_size.x) - local.x;
  gl_ClipDistance[3] = float(cell_size.y) - local.y;
  gl_Position = vec4((local + vec2(grid_place(cell) * cell_size)) / target_size * 2.0 - 1.0, 0, 1);
}
