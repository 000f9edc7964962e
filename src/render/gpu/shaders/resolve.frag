// From samples to a sheet's pixels: sRGB that is not premultiplied, and the nearest z.

uniform sampler2D sample_colours, sample_depths;
uniform samplerBuffer cells;
uniform int samples;
// Of a hogel where the samples come from double frusta, and otherwise 0.
uniform ivec2 rays;

layout(location = 0) out vec4 colour;
layout(location = 1) out float z;

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  ivec2 grid = pixel / cell_size;
  int cell = grid.y * columns + grid.x;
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
      vec4 one = texelFetch(sample_colours, first + ivec2(x, y) * stride, 0);
      sum += vec4(one.rgb, max(one.a, largest(one.rgb)));
      nearest = max(nearest, texelFetch(sample_depths, first + ivec2(x, y) * stride, 0).r);
    }
  }
  colour = vec4(encode_rgb(sum.rgb / max(sum.a, 1e-5)), sum.a / float(samples * samples));
  vec3 range = texelFetch(cells, 2 * cell + 1).xyz;
  float nearness = range.x + nearest * range.y;
  z = nearest > 0.0 ? nearness / (1.0 + nearness * range.z) : no_depth;
}
