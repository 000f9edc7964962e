// This full-screen pass applies one box filter to each of a ground's layers, which lie one below
// the other. The outermost texels repeat outwards.

uniform sampler2D layers;
uniform ivec2 size, direction;
// These are GroundLayers::shapes.
uniform vec3 shapes[5];
uniform bool is_last;

vec4 result_at(ivec2 texel) {
  int layer = texel.y / size.y;
  int radius = int(shapes[layer].y);
  ivec2 first = ivec2(0, layer * size.y);
  float sum = 0.0;
  for (int k = -radius; k <= radius; ++k)
    sum += texelFetch(layers, clamp(texel + direction * k, first, first + size - 1), 0).r;
  float filled = sum / float(2 * radius + 1);
  // Blurring leaves half at an outline, which is all that shows beside a solid base.
  return vec4(is_last ? filled * (2.0 - filled) : filled);
}
