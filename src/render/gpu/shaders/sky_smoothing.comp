// Each thread of this shader makes one pass of smooth_over_triangles() for one vertex, from the
// mesh's SmoothingRows.

layout(local_size_x = 64) in;
struct Link {
  uint vertex;
  float weight;
};
layout(std430, binding = 0) readonly buffer Rows { uvec4 rows[]; };
layout(std430, binding = 1) readonly buffer Links { Link links[]; };
layout(std430, binding = 2) readonly buffer Before { vec2 before[]; };
layout(std430, binding = 6) writeonly buffer After { vec2 after[]; };
uniform int vertex_count, first_vertex;
uniform bool welds;

vec4 term_of(vec2 value) {
  vec2 weight = vec2(sky_weight(value.x), sky_weight(value.y));
  return vec4(value * weight, weight);
}

void main() {
  uint vertex = uint(first_vertex) + gl_GlobalInvocationID.x;
  if (vertex >= uint(vertex_count)) return;
  uvec2 row = welds ? rows[vertex].xy : rows[vertex].zw;
  // A vertex with no neighbours keeps its value.
  vec4 sum = term_of(before[vertex]) * 1e-20;
  for (uint i = row.x; i < row.y; ++i) sum += term_of(before[links[i].vertex]) * links[i].weight;
  after[vertex] = sum.xy / sum.zw;
}
