// This shader paints the backdrop into all of the rasteriser's samples, before any draw.

layout(location = 0) out vec4 result;

void main() {
  ivec2 place = ivec2(gl_FragCoord.xy);
  if (rays.x > 0) {
    ivec2 ray = place % rays;
    result = backdrop_at(ray.y * rays.x + ray.x, place / rays / samples);
    return;
  }
  ivec2 pixel = place / samples;
  ivec2 grid = pixel / cell_size;
  result = backdrop_at(grid.y * columns + grid.x, pixel % cell_size);
}
