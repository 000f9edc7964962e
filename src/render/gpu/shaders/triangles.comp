// Each thread of this shader clips and sets up one triangle for one run of cells. It draws a small
// triangle itself, and queues a large one for bands.comp. Rows that do not fit the queue are drawn
// here too, so none is lost.

layout(local_size_x = 64) in;
// Each run's texel holds Shape's `run`, the first and end rows of its cells, and its steepest
// slope.
uniform samplerBuffer runs;
uniform ivec2 triangles;
// Anything with a larger z is cut away.
uniform float near_plane;

// A shape is queued if its bounding box in one view has more samples than this.
const float max_samples_alone = 256.0;

vec3 position_at(uint index) {
  uint i = mesh_indices[index];
  precise vec3 position = (focal_from_mesh * vec4(VEC3_AT(mesh_positions, i), 1)).xyz;
  return position;
}

vec3 projected(vec3 position, float rise) {
  precise vec3 point = vec3(position.x, position.y - rise * position.z, -position.z) / (1.0 - position.z * perspective);
  precise vec2 place = (point.xy * view_scale + view_size / 2.0) * float(samples) - 0.5;
  return vec3(place, point.z);
}

// Cuts an edge at the near plane. It always starts from the end that stays, so that both triangles
// on the edge find the same point.
vec3 cut(vec3 kept, vec3 lost) {
  precise vec2 point = kept.xy + (lost.xy - kept.xy) * ((near_plane - kept.z) / (lost.z - kept.z));
  return vec3(point, near_plane);
}

void order(inout vec3 upper, inout vec3 lower, inout float shown) {
  if (upper.y <= lower.y) return;
  vec3 spare = upper;
  upper = lower;
  lower = spare;
  shown = -shown;
}

// Queues a shape's rows as bands. Returns the first row that found no room.
int enqueue(Shape shape, ivec2 rows) {
  // Once the queue is full, the count must stop growing, or it could wrap round.
  if (counters[pass].count >= uint(max_bands)) return rows.x;
  int wanted = (rows.y - rows.x + band_rows - 1) / band_rows;
  int first = int(atomicAdd(counters[pass].count, uint(wanted)));
  int count = clamp(max_bands - first, 0, wanted);
  for (int i = 0; i < count; ++i) bands[first + i] = Band(shape, rows.x + i * band_rows);
  if (count > 0) atomicMax(counters[pass].work_groups.y, uint((first + count - 1) / bands_across + 1));
  return rows.x + count * band_rows;
}

void draw(vec3 a, vec3 b, vec3 c, uint number) {
  vec4 run = texelFetch(runs, int(gl_WorkGroupID.y));
  float rise = texelFetch(cells, 2 * (int(run.x) >> 4)).y;
  Shape shape = Shape(projected(a, rise), number, projected(b, rise), two_sided ? 0.0 : mirroring,
                      projected(c, rise), int(run.x));
  order(shape.top, shape.middle, shape.shown);
  order(shape.middle, shape.bottom, shape.shown);
  order(shape.top, shape.middle, shape.shown);
  ivec2 rows = ivec2(clamp(ceil(vec2(shape.top.y, shape.bottom.y)), run.y, run.z));
  if (rows.x >= rows.y) return;

  vec3 size = max(shape.top, max(shape.middle, shape.bottom)) - min(shape.top, min(shape.middle, shape.bottom));
  float width = min(size.x + size.z * run.w * view_scale.x * float(samples), float(cell_size.x * samples));
  if ((width + 1.0) * float(rows.y - rows.x) > max_samples_alone) rows.x = enqueue(shape, rows);
  for (int row = rows.x; row < rows.y; ++row) draw_row(shape, row, 0, 1);
}

void main() {
  uint triangle = uint(triangles.x) + gl_GlobalInvocationID.x;
  if (triangle >= uint(triangles.y)) return;
  vec3 a = position_at(3u * triangle), b = position_at(3u * triangle + 1u), c = position_at(3u * triangle + 2u);
  int lost = int(a.z > near_plane) + int(b.z > near_plane) + int(c.z > near_plane);
  if (lost == 3) return;
  // The near plane leaves the triangle a, b, c, and also a, c, d if just one corner is lost.
  vec3 d = a;
  if (lost > 0) {
    // Turn the triangle until `a` is alone on its side of the plane.
    for (int turn = 0; turn < 2 && (a.z > near_plane) != (lost == 1); ++turn) {
      d = a;
      a = b;
      b = c;
      c = d;
    }
    if (lost == 1) {
      d = cut(c, a);
      a = cut(b, a);
    } else {
      b = cut(a, b);
      c = cut(a, c);
    }
  }
  for (int piece = 0; piece < (lost == 1 ? 2 : 1); ++piece)
    draw(a, piece == 0 ? b : c, piece == 0 ? c : d, uint(first_number) + triangle);
}
