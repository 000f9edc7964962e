// Each work group draws one band from the queue.

layout(local_size_x = 8, local_size_y = 8) in;

void main() {
  uint index = gl_WorkGroupID.y * uint(bands_across) + gl_WorkGroupID.x;
  if (index >= min(tallies[pass].count, uint(max_bands))) return;
  Band band = bands[index];
  int row = band.first_row + int(gl_LocalInvocationID.y);
  if (float(row) < band.shape.bottom.y) draw_row(band.shape, row, int(gl_LocalInvocationID.x), 8);
}
