// These uniforms describe the focal plane that some consecutive cells share. Group::describe_to()
// sets them.

uniform int first_cell;
// View pixels are focal-plane coordinates * view_scale + view_size / 2.
uniform vec2 view_scale, view_size;
// x is the smallest z * magnification, and y is the distance from there to the largest.
uniform vec2 depth_range;
// These are set only with double frusta. `rays` counts a hogel's rays, and `ray_leans` holds the
// first ray's lean and the step to the next.
uniform ivec2 rays;
uniform vec4 ray_leans;
