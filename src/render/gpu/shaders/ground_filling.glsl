// This full-screen pass fills a ground's layers, which lie one below the other, from a view from
// above and one from below. Glass adds to what solids have filled.

uniform sampler2D depths, layers;
uniform ivec2 size;
// These are GroundLayers::shapes.
uniform vec3 shapes[5];
uniform bool is_glass;

vec4 result_at(ivec2 texel) {
  int row = texel.y % size.y;
  float highest = texelFetch(depths, ivec2(texel.x, row), 0).r;
  // The view from below is upside down.
  float lowest = -texelFetch(depths, ivec2(size.x + texel.x, size.y - 1 - row), 0).r;
  float scale = shapes[texel.y / size.y].x;
  float filled = layer_filling(min(lowest, 1e9) * scale, max(highest, -1e9) * scale);
  return vec4(is_glass ? max(filled * ground_glass_opacity, texelFetch(layers, texel, 0).r) : filled);
}
