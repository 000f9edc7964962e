// The focal plane that some consecutive cells share; see Group::describe_to().

uniform int first_cell;
// View pixels are focal-plane coordinates * view_scale + view_size / 2.
uniform vec2 view_scale, view_size;
// The least z * magnification, and the way from there to the most.
uniform vec2 depth_range;
// Only with double frusta: a hogel's rays, and the first one's lean with the step to the next.
uniform ivec2 rays;
uniform vec4 ray_leans;
