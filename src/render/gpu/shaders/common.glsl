// This file follows formulas.h in every shader, and describes the view atlas. All pictures have
// their top row first.

// Encodes a colour that may have left the range from 0 to 1.
vec3 encode_held(vec3 c) { return encode_rgb(clamp(c, 0.0, 1.0)); }

// A pixel that shows only background has this depth.
const float no_depth = -3e38;

float parallax_of(float z, float perspective) { return -z / (1.0 - z * perspective); }

// A view atlas holds equal parts of views as cells, in reading order.
uniform ivec2 cell_size;
uniform int columns;
ivec2 grid_place(int cell) { return ivec2(cell % columns, cell / columns); }

// Each cell has two texels. The first holds its view's slope and rise, and the view's pixel at the
// cell's top left. The second holds its depth range and perspective.
uniform samplerBuffer cells;
// A pixel has this many samples along each side.
uniform int samples;
// This is one over the eyes' z, or 0 for parallel rays.
uniform float perspective;
