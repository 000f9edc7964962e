// This shader shades the samples that one mesh owns, with one thread for each sample. It replaces
// their triangle numbers by colours, which are opaque, so their top byte puts them above every
// number. With `direct`, the colours go to the view atlas instead.

layout(local_size_x = 16, local_size_y = 8) in;
layout(r32ui, binding = 1) uniform uimage2D owners;
uniform int triangle_count;
// The samples of a view that the mesh may cover begin here.
uniform ivec2 area_low;

void main() {
  int cell = first_cell + int(gl_WorkGroupID.z);
  vec4 eye = texelFetch(cells, 2 * cell);
  ivec2 first = ivec2(eye.zw) * samples;
  ivec2 local = max(area_low - first, 0) + ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(local, cell_size * samples))) return;
  ivec2 place = grid_place(cell) * cell_size * samples + local;
  uint triangle = imageLoad(owners, place).r - uint(first_number);
  if (triangle >= uint(triangle_count)) return;

  vec2 origin = ((vec2(first + local) + 0.5) / float(samples) - view_size / 2.0) / view_scale;
  vec2 lean = eye.xy - origin * perspective;
  view = normalize(vec3(lean, 1));
  side = hit(triangle, origin, lean) ? 1.0 : -1.0;
  vec3 through;
  vec4 encoded = vec4(encode_held(shade(read_material(), through)), 1);
  if (direct) {
    put_pixel(place, encoded, position.z);
  } else {
    imageStore(owners, place, uvec4(packUnorm4x8(encoded)));
  }
}
