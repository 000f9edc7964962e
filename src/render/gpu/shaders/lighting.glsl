// This file finds the light that leaves a point. It follows material.glsl, and must match
// lighting-inl.h, reflections-inl.h and shadows-inl.h in cpu/shade.

// Each light has four texels; see Surfaces::upload_lights().
uniform samplerBuffer lights;
uniform ivec2 light_range;
uniform vec3 ambient_light, key_direction;
uniform sampler2D reflections, shadow_map;
uniform mat3 environment_from_focal;
uniform vec3 irradiance[9];
uniform float reflection_scale;
uniform mat4 shadow_from_focal;
uniform float shadow_perspective, shadow_strength;
uniform float dielectric, clearcoat_roughness, sheen_roughness, shininess;
uniform vec3 ambient_colour, absorbance;
uniform float rim, film_refractive_index;
uniform vec2 film_thicknesses;
uniform sampler2D lamp_shadows;
// A face of a lamp's cube has this many texels along each side.
uniform int side_texels;
uniform mat3 world_from_focal;
// A shadow also takes this part of the surrounding light.
uniform float ambient_loss;
uniform float metres_in_unit;

vec4 spline_weights(float t) {
  float s = 1.0 - t;
  return vec4(spline_outer(s), spline_inner(t), spline_inner(s), spline_outer(t));
}

// Returns the part of the filter in which something is nearer to the light than `depth`. `place`
// counts texels from the middle of a square map, which begins at `corner`.
float hidden_part(sampler2D map, ivec2 corner, float size, vec2 place, float depth) {
  vec2 at = clamp(vec2(place.x, -place.y) + size / 2.0 - 1.5, 0.0, size - 4.0);
  vec4 across = spline_weights(fract(at.x));
  vec4 down = spline_weights(fract(at.y));
  float hidden = 0.0;
  for (int y = 0; y < 4; ++y) {
    for (int x = 0; x < 4; ++x)
      hidden += depth < texelFetch(map, corner + ivec2(at) + ivec2(x, y), 0).r ? across[x] * down[y] : 0.0;
  }
  return hidden * shadow_strength;
}

float lit_by_lamp(vec3 lamp, int cube_map) {
  float half_side = float(side_texels) / 2.0;
  vec3 offset = world_from_focal * (position - lamp);
  float texel = largest(abs(offset)) * cube_face_reach / half_side;
  offset += world_from_focal * normalize(front_normal) * side * texel * shadow_normal_offset;
  float face = cube_face(offset);
  vec3 place = in_cube_face(offset, face);
  float bias = texel * shadow_depth_bias;
#if BALLS
  bias += shadow_ball_bias * ball.w;
#endif
  return 1.0 - hidden_part(lamp_shadows, ivec2(face, cube_map) * side_texels, float(side_texels),
                           place.xy * half_side / cube_face_reach / max(place.z, 1e-20),
                           (bias - place.z) * metres_in_unit);
}

/// Describes the light that arrives at a point from one source.
struct Arrival {
  vec3 direction, diffuse, specular;
};

Arrival arrival(int index, Point point) {
  vec4 towards = texelFetch(lights, 4 * index);
  vec4 place = texelFetch(lights, 4 * index + 1);
  vec4 diffuse = texelFetch(lights, 4 * index + 2);
  vec4 specular = texelFetch(lights, 4 * index + 3);
  int flags = int(towards.w);
  float strength = (flags & 4) != 0 ? point.occlusion : (flags & 1) != 0 ? point.lit : 1.0;
#if LAMP_SHADOWS
  if (flags >= 8) strength = lit_by_lamp(place.xyz, flags / 8 - 1);
#endif
  vec3 direction = towards.xyz;
  if ((flags & 2) != 0) {
    vec3 offset = place.xyz - position;
    direction = normalize(offset);
    strength *= distance_falloff(max(dot(offset, offset), 1e-12), place.w) *
                spot_falloff(dot(direction, towards.xyz), diffuse.w, specular.w);
  }
  return Arrival(direction, diffuse.rgb * strength, specular.rgb * strength);
}

vec3 surrounding_light(vec3 normal) {
  vec3 n = environment_from_focal * normal;
  return max(irradiance[0] + irradiance[1] * n.x + irradiance[2] * n.y + irradiance[3] * n.z +
                 irradiance[4] * (n.x * n.y) + irradiance[5] * (n.y * n.z) +
                 irradiance[6] * (n.x * n.z) + irradiance[7] * (n.x * n.x - n.y * n.y) +
                 irradiance[8] * (3.0 * n.z * n.z - 1.0), 0.0);
}

vec3 reflected_light(vec3 normal, float roughness) {
#if ENVIRONMENT
  float alpha = roughness * roughness;
  vec3 direction = mix(mirrored(view, normal), normal, alpha * alpha);
  return textureLod(reflections, octahedral(environment_from_focal * direction),
                    roughness * 5.0).rgb * reflection_scale;
#else
  return vec3(0);
#endif
}

/// Sums what the lights and the surroundings give one layer of a material.
struct Gathered {
  vec3 specular, albedo, direct;
};

// Only the base layer may be anisotropic.
Gathered gather(Reflector surface, vec3 normal, float roughness, Point point, bool is_anisotropic) {
  float cosine = dot(normal, view);
  vec3 albedo = specular_albedo(surface, cosine);
  vec3 mirror_normal = is_anisotropic ? bent_normal(normal, view, point.stretch, roughness) : normal;
  vec3 around = reflected_light(mirror_normal, roughness) + ambient_light;
  Gathered sum = Gathered(around * albedo * point.occlusion, albedo, vec3(0));
  for (int i = light_range.x; i < light_range.y; ++i) {
    Arrival from = arrival(i, point);
    sum.direct += from.diffuse * saturate(dot(normal, from.direction));
    sum.specular += from.specular *
                    (is_anisotropic ? anisotropic_highlight(surface, cosine, normal, view, from.direction, point.stretch)
                                    : highlight(surface, cosine, normal, view, from.direction));
  }
  return sum;
}

vec3 light_metallic_roughness(Point point, out vec3 through) {
  Reflector surface = metallic_roughness(point.colour.rgb, point.metallic, point.roughness,
                                         min(point.specular * dielectric, 1.0));
#if FILM
  surface = with_film(surface, point.roughness, point.iridescence, film_refractive_index,
                      mix(film_thicknesses.x, film_thicknesses.y, point.film_thickness), dot(point.normal, view));
#endif
  Gathered light = gather(surface, point.normal, point.roughness, point, ANISOTROPY == 1);
  vec3 entering = surface.diffuse * (1.0 - saturate(largest(light.albedo)));
  through = entering * point.transmission;
  vec3 diffuse = with_sheen(entering - through, point.sheen, sheen_roughness,
                            facing(dot(point.normal, view)));
  vec3 around = (surrounding_light(point.normal) + ambient_light) * point.occlusion;
  vec3 leaving = diffuse * (around + light.direct) + light.specular + point.emissive;
#if SEE_THROUGH
  vec3 turned = through * glass_rim(dot(point.normal, view), rim);
  leaving += turned * (around + light.direct) * glass_rim_light;
  through = (through - turned) * attenuation(absorbance, point.thickness);
#endif
#if CLEARCOAT
  Gathered coat = gather(metallic_roughness(vec3(0), 0.0, clearcoat_roughness, vec3(0.04)),
                         normalize(front_normal) * side, clearcoat_roughness, point, false);
  float passing = 1.0 - coat.albedo.x * point.clearcoat;
  leaving = leaving * passing + coat.specular * point.clearcoat;
  through *= passing;
#endif
  return leaving;
}

vec3 light_blinn_phong(Point point) {
  vec3 sum = point.emissive + (point.colour.rgb * surrounding_light(point.normal) +
                               ambient_colour * ambient_light) * point.occlusion;
  for (int i = light_range.x; i < light_range.y; ++i) {
    Arrival from = arrival(i, point);
    sum += point.colour.rgb * from.diffuse * saturate(dot(point.normal, from.direction)) +
           point.specular * from.specular * blinn_phong(point.normal, view, from.direction, shininess);
  }
  return sum;
}

void apply_shadow(inout Point point) {
  float size = float(textureSize(shadow_map, 0).x);
  vec3 normal = normalize(front_normal) * side;
  vec3 place = (shadow_from_focal * vec4(position, 1)).xyz;
  float texel = (1.0 - place.z * shadow_perspective) * 2.0 / size;
  place += normalize(mat3(shadow_from_focal) * normal) * texel * shadow_normal_offset;
  float scale = size / 2.0 / max(1.0 - place.z * shadow_perspective, 1e-6);
#if BALLS
  place.z += shadow_ball_bias * ball.w * length(shadow_from_focal[0].xyz);
#endif
  float hidden = hidden_part(shadow_map, ivec2(0), size, place.xy * scale, place.z + texel * shadow_depth_bias);
  point.lit = 1.0 - hidden;
  point.occlusion *= 1.0 - ambient_loss * hidden * saturate(dot(normal, key_direction));
}
