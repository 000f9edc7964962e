// This shader empties the queue, and the samples of a group's cells. A work group clears 32 x 32
// samples of one cell. It must finish before triangles.comp starts.

layout(local_size_x = 16, local_size_y = 16) in;
uniform vec4 background;

void main() {
  if (gl_GlobalInvocationID == uvec3(0))
    counters[0] = counters[1] = BandCounter(uvec3(bands_across, 0, 1), 0u);
  ivec2 size = cell_size * samples;
  ivec2 corner = grid_place(first_cell + int(gl_WorkGroupID.z)) * size;
  vec4 encoded = vec4(encode_held(background.rgb), background.a);
  // Each thread clears four samples, since starting a thread costs more than its stores.
  for (int k = 0; k < 4; ++k) {
    ivec2 local = ivec2(gl_WorkGroupID.xy * 32u + gl_LocalInvocationID.xy) + ivec2(k & 1, k >> 1) * 16;
    if (any(greaterThanEqual(local, size))) continue;
    imageStore(depths, corner + local, uvec4(0));
    imageStore(owners, corner + local, uvec4(0));
    if (direct) put_pixel(corner + local, encoded, no_depth);
  }
}
