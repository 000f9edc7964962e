// This shader shades a fragment of a rasterised triangle. With SEE_THROUGH, it takes one step of
// depth peeling. ALPHA_MODE is a value of the C++ enumeration AlphaMode.

layout(location = 0, index = 0) out vec4 result;
#if SEE_THROUGH
// This output multiplies what lies behind.
layout(location = 0, index = 1) out vec4 passing;
uniform sampler2D behind;
// Task 0 finds the farthest layer in front of `behind`, task 1 shades it, and task 2 gives the
// depth of what is at least half opaque.
uniform int task;
#endif

uniform float alpha_cutoff;

#if !DOUBLE_FRUSTUM
flat in vec2 eye_lean, view_middle;

// Returns the depth at which the sample's own ray meets the triangle's plane. `position` lies on
// that plane, but may be a little beside the ray.
float exact_depth() {
  vec2 origin = (gl_FragCoord.xy / float(samples) - view_middle) / view_scale;
  vec2 lean = eye_lean - origin * perspective;
  vec3 across = dFdx(position), down = dFdy(position);
  vec3 normal = cross(across, down);
  float facing = dot(normal, vec3(lean, 1));
  float step = dot(normal.xy, position.xy - origin - lean * position.z) / (facing == 0.0 ? 1e30 : facing);
  // OpenGL places corners to a sixteenth of a sample, or better.
  float most = (abs(across.z) + abs(down.z)) / 16.0;
  return (-parallax_of(position.z + clamp(step, -most, most), perspective) - depth_range.x) / depth_range.y;
}
#endif

void main() {
#if DOUBLE_FRUSTUM
  vec2 lean = ray_leans.xy + vec2(ivec2(gl_FragCoord.xy) % rays) * ray_leans.zw;
  footprint = 1.0 / (view_scale * ray_leans.zw * position.z * float(samples));
  float depth = (position.z - depth_range.x) / depth_range.y;
#else
  vec2 lean = eye_lean - (position.xy - eye_lean * position.z) / (1.0 - position.z * perspective) * perspective;
  float depth = FAR == 1 ? exact_depth() : gl_FragCoord.z;
#endif
#if DOUBLE_FRUSTUM || SEE_THROUGH || FAR
  gl_FragDepth = depth;
#endif
  view = normalize(vec3(lean, 1));
  side = gl_FrontFacing ? 1.0 : -1.0;
  Point point = read_material();
#if ALPHA_MODE == 1
  if (point.colour.a < alpha_cutoff - alpha_cutoff_margin) discard;
#endif

  vec3 through;
#if SEE_THROUGH
  float alpha = ALPHA_MODE == 2 ? saturate(point.colour.a) : 1.0;
  if (task == 0 && depth <= texelFetch(behind, ivec2(gl_FragCoord.xy), 0).r) discard;
  if (alpha <= 0.0 || (task == 2 && alpha < 0.5)) discard;
  result = passing = vec4(0);
  if (task != 1) return;
  vec3 colour = shade(point, through);
  through = mix(vec3(1), min(clamp(through, 0.0, 1.0), ceiling - colour), alpha);
  passing = vec4(through, (through.r + through.g + through.b) / 3.0);
  result = vec4(colour * alpha, 1.0 - passing.a);
#else
  result = vec4(shade(point, through), 1);
#endif
}
