// This file finds a point's colour as it is shown: lit, tone mapped, and changed by the depth
// methods. It follows lighting.glsl. SHADING is a value of the C++ enumeration Shading.

uniform float exposure, ceiling;
uniform bool tone_mapping;
uniform float gooch_strength, fog_strength, exponential_fog_strength, proximity_strength;
// x is the z at which fog begins, and y is one over its length.
uniform vec2 atmosphere;
uniform vec3 distant_colour;

vec3 apply_colour_cues(Point point, vec3 colour) {
  vec3 tone = decode_rgb(gooch(encode_rgb(min(point.colour.rgb, 1.0)), point.normal, view, key_direction));
  colour = mix(colour, tone * gooch_light(point.occlusion, point.lit), gooch_strength);
  float farness = max((atmosphere.x - position.z) * atmosphere.y, 0.0);
  colour = proximity_luminance(colour, distant_colour, farness, proximity_strength);
  colour = fogged(colour, distant_colour, linear_fog(farness), fog_strength);
  return fogged(colour, distant_colour, exponential_fog(farness), exponential_fog_strength);
}

vec3 shade(Point point, out vec3 through) {
  through = vec3(0);
#if SHADOW
  apply_shadow(point);
#endif
#if FLOOR
  vec3 colour = point.colour.rgb * prop_light(point.occlusion, point.lit);
#elif SHADING == 0
  vec3 colour = light_metallic_roughness(point, through);
#elif SHADING == 1
  vec3 colour = light_blinn_phong(point);
#else
  vec3 colour = point.colour.rgb;
#endif
#if SHADING != 2
  colour = min(colour * exposure, max_radiance);
  if (tone_mapping) colour = tone_map(colour, SHADING == 1 ? 0.0 : 1.0 - point.transmission);
#endif
  colour = clamp(colour, 0.0, ceiling);
#if COLOUR_CUES
  colour = mix(clamp(apply_colour_cues(point, colour), 0.0, ceiling), colour, point.transmission);
#endif
  return colour;
}
