// This shader draws one fragment of a ball, and discards those outside its outline. A ball is a
// square up to a radius of 0.8 pixels, a flat disc up to 2, and a sphere beyond that. It writes
// its own depth.

layout(location = 0) out vec4 result;

uniform bool has_normals;

void main() {
  vec2 lean = lean_and_radius.xy - through_plane * perspective;
  vec3 offset = vec3(through_plane + lean * ball.z - ball.xy, 0) / ball.w;
  view = normalize(vec3(lean, 1));
  bool is_round = lean_and_radius.z > 2.0;
  if (lean_and_radius.z > 0.8 && length(is_round ? offset - view * dot(offset, view) : offset) > 1.0) discard;
  front_normal = ball_normal(offset, view, lean_and_radius.z);
  position = ball.xyz + front_normal * ball.w;
  if (has_normals) front_normal = turned_to(given_normal, view);
  side = 1.0;
  float z = is_round ? position.z : ball.z;
  gl_FragDepth = (-parallax_of(z, perspective) - depth_range.x) / depth_range.y;
  vec3 through;
  result = vec4(shade(read_material(), through), 1);
}
