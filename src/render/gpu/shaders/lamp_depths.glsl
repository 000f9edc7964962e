// This full-screen pass turns the z of one lamp's six views into its rows of LampShadows::depths.

uniform sampler2D depths;
uniform int first_row;
// x is the metres in a unit of z, and y is the lamp's distance from its focal planes.
uniform vec2 metres;

vec4 result_at(ivec2 texel) {
  float z = texelFetch(depths, texel - ivec2(0, first_row), 0).r;
  return vec4(z == no_depth ? z : z * metres.x - metres.y);
}
