// This shader draws the large triangles that triangles.comp has queued. Each work group takes one
// band of 8 rows, with 8 threads along each row. A memory barrier must come between the two
// shaders.

layout(local_size_x = 8, local_size_y = 8) in;

void main() {
  uint index = gl_WorkGroupID.y * uint(bands_across) + gl_WorkGroupID.x;
  if (index >= min(counters[pass].count, uint(max_bands))) return;
  Band band = bands[index];
  int row = band.first_row + int(gl_LocalInvocationID.y);
  if (float(row) < band.shape.bottom.y) draw_row(band.shape, row, int(gl_LocalInvocationID.x), 8);
}
