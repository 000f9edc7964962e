// This shader paints the backdrop into all of the rasteriser's samples, before any draw. With
// SLICED, what the Slicer has drawn lies in front.

layout(location = 0) out vec4 result;
uniform usampler2D sliced_colours, sliced_depths;

void main() {
  ivec2 place = ivec2(gl_FragCoord.xy);
#if SLICED
  gl_FragDepth = uintBitsToFloat(texelFetch(sliced_depths, place, 0).r);
  uint bits = texelFetch(sliced_colours, place, 0).r;
  result = vec4(decode_rgb(vec3(uvec3(bits, bits >> 8, bits >> 16) & 255u) / 255.0), 1);
  if (bits != 0u) return;
#endif
  if (rays.x > 0) {
    ivec2 ray = place % rays;
    result = backdrop_at(ray.y * rays.x + ray.x, place / rays / samples);
    return;
  }
  ivec2 pixel = place / samples;
  ivec2 grid = pixel / cell_size;
  result = backdrop_at(grid.y * columns + grid.x, pixel % cell_size);
}
