// This full-screen pass averages samples into the pixels of a view atlas. It gives sRGB that is not
// premultiplied, and the nearest z. With LINEAR, the colour is premultiplied radiance instead.

#if SLICED
uniform usampler2D sample_colours, sample_depths;
// The backdrop shows wherever no triangle does.
vec4 behind;

vec4 colour_at(ivec2 place) {
  uint bits = texelFetch(sample_colours, place, 0).r;
  return bits == 0u ? behind : vec4(decode_rgb(unpackUnorm4x8(bits).rgb), 1);
}
float depth_at(ivec2 place) { return uintBitsToFloat(texelFetch(sample_depths, place, 0).r); }
#else
uniform sampler2D sample_colours, sample_depths;

vec4 colour_at(ivec2 place) { return texelFetch(sample_colours, place, 0); }
float depth_at(ivec2 place) { return texelFetch(sample_depths, place, 0).r; }
#endif

// This counts a hogel's rays if the samples come from double frusta, and is otherwise 0.
uniform ivec2 rays;

float z;
#define SECOND_RESULT z

vec4 result_at(ivec2 pixel) {
  ivec2 grid = pixel / cell_size;
  int cell = grid.y * columns + grid.x;
#if SLICED
  behind = backdrop_at(cell, pixel % cell_size);
#endif
  ivec2 first = pixel * samples;
  ivec2 stride = ivec2(1);
  if (rays.x > 0) {
    first = pixel % cell_size * samples * rays + ivec2(cell % rays.x, cell / rays.x % rays.y);
    stride = rays;
  }
  vec4 sum = vec4(0);
  float nearest = 0.0;
  for (int y = 0; y < samples; ++y) {
    for (int x = 0; x < samples; ++x) {
      vec4 one = colour_at(first + ivec2(x, y) * stride);
      sum += LINEAR == 1 ? one : vec4(one.rgb, max(one.a, largest(one.rgb)));
      nearest = max(nearest, depth_at(first + ivec2(x, y) * stride));
    }
  }
  vec3 range = texelFetch(cells, 2 * cell + 1).xyz;
  float nearness = range.x + nearest * range.y;
  z = nearest > 0.0 ? nearness / (1.0 + nearness * range.z) : no_depth;
  if (LINEAR == 1) return sum / float(samples * samples);
  return vec4(encode_held(sum.rgb / max(sum.a, 1e-5)), sum.a / float(samples * samples));
}
