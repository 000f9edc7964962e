// SHADING and ALPHA_MODE are the values of their enumerations.

layout(location = 0, index = 0) out vec4 result;
#if SEE_THROUGH
// Multiplies what lies behind.
layout(location = 0, index = 1) out vec4 passing;
uniform sampler2D behind;
// 0 finds the farthest layer in front of `behind`, 1 shades it, and 2 gives the depth of what is at
// least half opaque.
uniform int task;
#endif

uniform float perspective, exposure, alpha_cutoff;
uniform bool tone_mapping;
uniform float gooch_strength, fog_strength, exponential_fog_strength, proximity_strength;
// Where fog begins, and one over its length.
uniform vec2 air;
uniform vec3 distant_colour;

#if DOUBLE_FRUSTUM
uniform ivec2 rays;
uniform vec4 ray_leans;
uniform vec2 view_scale, depth_range;
uniform int samples;
#else
flat in vec2 eye_lean;
#endif

vec3 apply_colour_cues(Point point, vec3 colour) {
  vec3 tone = gooch(min(point.colour.rgb, 1.0), point.normal, view, key_direction);
  colour = mix(colour, tone * point.occlusion * (0.5 + 0.5 * point.lit), gooch_strength);
  float farness = max((air.x - position.z) * air.y, 0.0);
  colour = proximity_luminance(colour, distant_colour, farness, proximity_strength);
  colour = mix(colour, distant_colour, (1.0 - linear_fog(farness)) * fog_strength);
  return mix(colour, distant_colour, (1.0 - exponential_fog(farness)) * exponential_fog_strength);
}

vec3 shade(Point point, out vec3 through) {
  through = vec3(0);
#if SHADOW
  apply_shadow(point);
#endif
#if BACKDROP
  vec3 colour = point.colour.rgb * point.occlusion * (0.6 + 0.4 * point.lit);
#elif SHADING == 0
  vec3 colour = light_metallic_roughness(point, through);
#elif SHADING == 1
  vec3 colour = light_blinn_phong(point);
#else
  vec3 colour = point.colour.rgb;
#endif
#if SHADING != 2
  colour = min(colour * exposure, 1e6);
  if (tone_mapping) colour = tone_map(colour, SHADING == 1 ? 0.0 : 1.0 - point.transmission);
#endif
  colour = clamp(colour, 0.0, 1.0);
#if COLOUR_CUES
  colour = mix(clamp(apply_colour_cues(point, colour), 0.0, 1.0), colour, point.transmission);
#endif
  return colour;
}

void main() {
#if DOUBLE_FRUSTUM
  vec2 lean = ray_leans.xy + vec2(ivec2(gl_FragCoord.xy) % rays) * ray_leans.zw;
  footprint = 1.0 / (view_scale * ray_leans.zw * position.z * float(samples));
  float depth = (position.z - depth_range.x) / depth_range.y;
#else
  vec2 lean = eye_lean - (position.xy - eye_lean * position.z) / (1.0 - position.z * perspective) * perspective;
  float depth = gl_FragCoord.z;
#endif
#if DOUBLE_FRUSTUM || SEE_THROUGH
  gl_FragDepth = depth;
#endif
  view = normalize(vec3(lean, 1));
  side = gl_FrontFacing ? 1.0 : -1.0;
  Point point = read_material();
#if ALPHA_MODE == 1
  if (point.colour.a < alpha_cutoff - 1e-5) discard;
#endif

  vec3 through;
#if SEE_THROUGH
  float alpha = ALPHA_MODE == 2 ? saturate(point.colour.a) : 1.0;
  if (task == 0 && depth <= texelFetch(behind, ivec2(gl_FragCoord.xy), 0).r) discard;
  if (alpha <= 0.0 || (task == 2 && alpha < 0.5)) discard;
  result = passing = vec4(0);
  if (task != 1) return;
  vec3 colour = shade(point, through);
  through = mix(vec3(1), min(clamp(through, 0.0, 1.0), 1.0 - colour), alpha);
  passing = vec4(through, (through.r + through.g + through.b) / 3.0);
  result = vec4(colour * alpha, 1.0 - passing.a);
#else
  result = vec4(shade(point, through), 1);
#endif
}
