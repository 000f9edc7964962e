// This file reads a material at one fragment, and must match cpu/shade/material-inl.h. MAPS has a
// bit for each Slot. An earlier file must declare a Corner's members, and ACROSS() and DOWN() for
// their changes from one sample to the next.

struct Map {
  mat3x2 transform;
  bool second_uvs;
};
uniform Map maps[13];
uniform sampler2D map_0, map_1, map_2, map_3, map_4, map_5, map_6, map_7, map_8, map_9, map_10,
    map_11, map_12;

/// Holds a material's values at one point.
struct Point {
  vec4 colour;
  vec3 emissive, specular, sheen;
  float metallic, roughness, transmission, clearcoat;
  // The two thicknesses are parts of the material's own.
  float thickness, film_thickness, iridescence;
  float occlusion, lit;
  vec3 normal, stretch;
};
uniform Point factors;
uniform float normal_scale, occlusion_strength, texture_strength, bump_strength, sky_strength;
uniform float anisotropy, anisotropy_angle;

// `view` points towards the eye. `side` is 1 on a front face, and -1 on a back face.
vec3 view;
float side;
// This is a sample's size, divided by the step from one fragment to the next.
vec2 footprint = vec2(1);

// Returns a map's coordinates. `w` is 1 for a position, and 0 for a change in one.
vec2 uv_of(int slot, vec4 both, float w) { return maps[slot].transform * vec3(maps[slot].second_uvs ? both.zw : both.xy, w); }

vec4 read_map(sampler2D map, int slot) {
  vec2 uv = uv_of(slot, uvs, 1.0);
  vec2 size = vec2(textureSize(map, 0));
  vec2 across = uv_of(slot, ACROSS(uvs), 0.0) * size * footprint.x;
  vec2 down = uv_of(slot, DOWN(uvs), 0.0) * size * footprint.y;
  return textureLod(map, uv, 0.5 * log2(max(max(dot(across, across), dot(down, down)), 1e-12)));
}

// Reads the colour map, and keeps it sharp where it is seen at a slant.
vec4 read_colour_map() {
  vec2 uv = uv_of(0, uvs, 1.0);
  vec2 size = vec2(textureSize(map_0, 0));
  vec2 across = uv_of(0, ACROSS(uvs), 0.0) * size * footprint.x;
  vec2 down = uv_of(0, DOWN(uvs), 0.0) * size * footprint.y;
  vec2 longer = dot(across, across) < dot(down, down) ? down : across;
  float divisions = texture_divisions(dot(longer, longer), across.x * down.y - across.y * down.x);
  float level = log2(max(length(longer) / divisions, 1e-6));
  float taps = ceil(divisions);
  vec4 sum = vec4(0);
  for (float tap = 0.0; tap < taps; ++tap)
    sum += textureLod(map_0, uv + longer / size * tap_position(tap, taps, divisions), level);
  sum /= taps;
  // A cut-out's edge is read at one point, as on the CPU.
  if (ALPHA_MODE == 1) sum.a = textureLod(map_0, uv, log2(max(length(longer), 1e-6))).a;
  return sum;
}

// Returns the tangent and the bitangent.
mat2x3 tangents_of(vec3 normal) {
#if TANGENTS
  vec3 along = tangent.xyz;
  float handedness = tangent.w < 0.0 ? -1.0 : 1.0;
#else
  vec3 edge1 = ACROSS(position), edge2 = DOWN(position);
  vec2 uv1 = uv_of(2, ACROSS(uvs), 0.0), uv2 = uv_of(2, DOWN(uvs), 0.0);
  float turn = uv1.x * uv2.y < uv2.x * uv1.y ? 1.0 : -1.0;
  vec3 along = (edge2 * uv1.y - edge1 * uv2.y) * turn;
  float handedness = dot(cross(edge1, edge2), view) * side < 0.0 ? -turn : turn;
#endif
  along -= normal * dot(along, normal);
  along /= max(length(along), 1e-30);
  return mat2x3(along, cross(normal, along) * handedness);
}

vec3 mapped_normal(vec3 normal) {
  vec3 local = read_map(map_2, 2).rgb * 2.0 - 1.0;
  return normalize(tangents_of(normal) * local.xy * normal_scale * (1.0 + bump_strength) + normal * local.z);
}

vec3 read_stretch(vec3 normal) {
#if MAPS & 4096
  vec3 texel = read_map(map_12, 12).rgb;
#else
  vec3 texel = vec3(1, 0.5, 1);
#endif
  float c = cos(anisotropy_angle), s = sin(anisotropy_angle);
  mat2x3 tangents = tangents_of(normal);
  return stretch_of(normal, tangents[0], tangents[1], mat2(c, s, -s, c) * (texel.xy - 0.5), texel.z * anisotropy);
}

vec3 bumped_normal(vec3 normal) {
  vec3 edge1 = ACROSS(position), edge2 = DOWN(position);
  vec3 along1 = ACROSS(bump_place), along2 = DOWN(bump_place);
  vec3 slope = bump_slope(bump_place);
  float area = max(length(cross(edge1, edge2)), 1e-18);
  vec3 face = cross(edge1, edge2) / area;
  vec3 gradient = cross(edge2, face) * dot(slope, along1) + cross(face, edge1) * dot(slope, along2);
  return normalize(normal - gradient * side * bump_strength /
                                sqrt(area * length(cross(along1, along2)) + 1e-36));
}

Point read_material() {
  Point point = factors;
#if COLOURS
  point.colour *= vec4(max(vertex_colour.rgb, 0.0), saturate(vertex_colour.a));
#endif
  point.occlusion = point.lit = 1.0;
  vec3 normal = normalize(front_normal);
#if MAPS & 1
  vec4 texel = read_colour_map();
  vec3 mean = textureLod(map_0, vec2(0.5), 20.0).rgb;
  point.colour *= vec4(mix(mean, texel.rgb, texture_strength), texel.a);
#endif
#if MAPS & 2
  vec3 both = read_map(map_1, 1).rgb;
  point.roughness *= both.g;
  point.metallic *= both.b;
#endif
#if ANISOTROPY
  point.stretch = read_stretch(normal);
#endif
#if MAPS & 4
  normal = mapped_normal(normal);
#endif
#if MAPS & 8
  point.occlusion = mix(1.0, read_map(map_3, 3).r, occlusion_strength);
#endif
#if MAPS & 16
  point.emissive *= read_map(map_4, 4).rgb;
#endif
#if MAPS & 32
  point.specular *= read_map(map_5, 5).rgb;
#endif
#if MAPS & 64
  point.transmission *= read_map(map_6, 6).r;
#endif
#if MAPS & 128
  point.clearcoat *= read_map(map_7, 7).r;
#endif
#if MAPS & 256
  point.sheen *= read_map(map_8, 8).rgb;
#endif
  point.thickness = point.film_thickness = 1.0;
#if MAPS & 512
  point.thickness = read_map(map_9, 9).g;
#endif
#if MAPS & 1024
  point.iridescence *= read_map(map_10, 10).r;
#endif
#if MAPS & 2048
  point.film_thickness = read_map(map_11, 11).g;
#endif
  point.normal = normal * side;
#if SKY
  point.occlusion = min(point.occlusion, mix(1.0, saturate(side < 0.0 ? sky.y : sky.x), sky_strength));
#endif
#if BUMPS && BALLS
  point.normal = tilted(point.normal, bump_slope(bump_place) * bump_strength);
#elif BUMPS
  point.normal = bumped_normal(point.normal);
#endif
  return point;
}
