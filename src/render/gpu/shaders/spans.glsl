// This file turns triangles into samples, as slicing.cpp and spans.cpp do in cpu/raster. Samples
// are written by atomic maxima, so the order of threads does not matter. Whatever decides a sample
// is `precise`, so that shared edges and both passes agree bit for bit.

// Depths are stored as the bits of floats, with 0 for the background.
layout(r32ui, binding = 0) uniform uimage2D depths;
layout(r32ui, binding = 1) uniform uimage2D owners;
// Pass 0 finds each sample's nearest depth, and pass 1 the highest number that has this depth.
uniform int pass;

// Describes a triangle as seen by a run, which is up to 8 consecutive cells of one line. The
// corners go from the top down, and each holds its column at a slope of 0, its row and its
// parallax. Samples lie at whole coordinates of the view.
struct Shape {
  vec3 top;
  uint number;
  vec3 middle;
  // This is positive if spans show only with the middle corner on their left, negative if only with
  // it on their right, and 0 if both show.
  float shown;
  vec3 bottom;
  // This is the run's first cell times 16, plus its number of cells.
  int run;
};

// Large shapes wait here as bands of rows, each for a work group of its own.
const int band_rows = 8, bands_across = 64;
/// Counts one pass's queued bands. It begins with the arguments of an indirect dispatch.
struct BandCounter {
  uvec3 work_groups;
  uint count;
};
struct Band {
  Shape shape;
  int first_row;
};
layout(std430, binding = 1) buffer Queue {
  BandCounter counters[2];
  Band bands[];
};
uniform int max_bands;

// Returns the column and the parallax at which an edge crosses a row.
vec2 edge_at(vec3 upper, vec3 lower, float row) {
  precise vec2 point = upper.xz + (lower.xz - upper.xz) * ((row - upper.y) / (lower.y - upper.y));
  return point;
}

// Takes every `stride`th sample of each span, from the `lane`th on.
void draw_row(Shape shape, int row, int lane, int stride) {
  float y = float(row);
  bool upper = y < shape.middle.y;
  vec2 bent = edge_at(upper ? shape.top : shape.middle, upper ? shape.middle : shape.bottom, y);
  vec2 straight = edge_at(shape.top, shape.bottom, y);
  precise vec2 parallax = vec2(bent.y, straight.y);
  precise vec2 shifts = parallax * (view_scale.x * float(samples));
  precise vec2 end_depths = (-parallax - depth_range.x) / depth_range.y;
  ivec2 size = cell_size * samples;
  for (int cell = shape.run >> 4; cell < (shape.run >> 4) + (shape.run & 15); ++cell) {
    vec4 eye = texelFetch(cells, 2 * cell);
    ivec2 first = ivec2(eye.zw) * samples;
    precise vec2 ends = vec2(bent.x, straight.x) + shifts * eye.x;
    ivec2 span = ivec2(clamp(ceil(ends), float(first.x), float(first.x + size.x)));
    if (span.x == span.y || float(span.y - span.x) * shape.shown < 0.0) continue;
    if (row < first.y || row >= first.y + size.y) continue;
    ivec2 offset = grid_place(cell) * size - first;
    precise float gradient = (end_depths.y - end_depths.x) / (ends.y - ends.x);
    for (int x = min(span.x, span.y) + lane; x < max(span.x, span.y); x += stride) {
      precise float depth = end_depths.x + (float(x) - ends.x) * gradient;
      uint bits = floatBitsToUint(clamp(depth, 1e-30, 1.0));
      ivec2 place = offset + ivec2(x, row);
      if (pass == 0) {
        imageAtomicMax(depths, place, bits);
      } else if (imageLoad(depths, place).r == bits) {
        imageAtomicMax(owners, place, shape.number);
      }
    }
  }
}
