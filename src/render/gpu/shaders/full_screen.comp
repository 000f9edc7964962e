// This shader runs the result_at() of the file before it for each pixel of an area, in no
// particular order. Threads outside the area write nothing.

layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) writeonly uniform image2D first_target;
layout(binding = 1) writeonly uniform image2D second_target;
uniform ivec2 area_low, area_high;

void main() {
  ivec2 place = area_low + ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(place, area_high))) return;
  imageStore(first_target, place, result_at(place));
#ifdef SECOND_RESULT
  imageStore(second_target, place, vec4(SECOND_RESULT));
#endif
}
