// After formulas.h, in every shader. All pictures have their top row first.

// For colours that may have left the range from 0 to 1.
vec3 encode_held(vec3 c) { return encode_rgb(clamp(c, 0.0, 1.0)); }

// The depth of a pixel that shows only background.
const float no_depth = -3e38;

float parallax_of(float z, float perspective) { return -z / (1.0 - z * perspective); }

// A sheet holds equal parts of views as cells, in reading order.
uniform ivec2 cell_size;
uniform int columns;
ivec2 grid_place(int cell) { return ivec2(cell % columns, cell / columns); }

// Two texels for each cell: its view's slope and rise with the view's pixel at its top left, and then
// its depth range and perspective.
uniform samplerBuffer cells;
// Along each side of a pixel.
uniform int samples;
// One over the eyes' z.
uniform float perspective;
