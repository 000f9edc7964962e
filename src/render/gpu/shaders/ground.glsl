// This full-screen pass combines a ground's layers into its darkness and its share of the glow, as
// combine_layers() does in bake/contact_shadow.cpp. The uniforms are those of GroundRecipe.

// The layers lie one below the other.
uniform sampler2D layers;
uniform ivec2 size;
uniform vec3 placements[5];
uniform vec2 footprint, reach;
uniform float strength;

float filled_at(int layer, vec2 place) {
  ivec2 first = ivec2(floor(place));
  if (any(lessThan(first, ivec2(0))) || any(greaterThanEqual(first + 1, size))) return 0.0;
  first.y += layer * size.y;
  vec2 part = fract(place);
  return mix(mix(texelFetch(layers, first, 0).r, texelFetch(layers, first + ivec2(1, 0), 0).r, part.x),
             mix(texelFetch(layers, first + ivec2(0, 1), 0).r, texelFetch(layers, first + 1, 0).r, part.x),
             part.y);
}

vec4 result_at(ivec2 texel) {
  float light = 1.0;
  for (int k = 0; k < 5; ++k)
    light *= 1.0 - placements[k].z * filled_at(k, vec2(texel) - placements[k].xy);
  vec2 middle = vec2(size - 1) / 2.0;
  vec2 offset = abs(vec2(texel) - middle);
  vec2 beyond = max(offset - footprint, 0.0) / reach;
  float darkness = ground_darkness(light, beyond.x, beyond.y);
  float glow = ground_glow(darkness, offset.x / (middle.x - 1.0), offset.y / (middle.y - 1.0));
  return vec4(darkness, glow, 0, 0) * strength;
}
