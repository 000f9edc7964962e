// This file holds the steps of the image effects, which match those in effects/. STEP chooses one,
// and it runs as a full-screen pass over the view atlas. No step reads outside its own cell.

uniform sampler2D source, depths, depth_excesses;
uniform ivec2 direction;
uniform bool spares_background;
uniform float width, strength, widest_parallax;
// x is the nearest surface's z, and y is one over the distance from there to the farthest.
uniform vec2 atmosphere;

ivec2 pixel, cell_low, cell_high;

ivec2 beside(ivec2 offset) { return clamp(pixel + offset, cell_low, cell_high); }
vec4 source_at(ivec2 place) { return texelFetch(source, place, 0); }

float farness_at(ivec2 place) {
  float z = texelFetch(depths, place, 0).r;
  return z == no_depth ? 1.1 : min((atmosphere.x - z) * atmosphere.y, 1.1);
}

// Blurs the depth in one direction. The pass down comes first, and the pass across then gives how
// much farther a pixel is than its surroundings.
vec4 find_depth_excess() {
  int radius = max(1, int(width / 2.0 + 0.5));
  float sigma = max(width / 4.0, 0.5);
  vec2 sum = vec2(0);
  for (int k = -radius; k <= radius; ++k) {
    ivec2 place = beside(direction * k);
    sum += vec2(direction.x == 0 ? farness_at(place) : source_at(place).r, 1) *
           exp(-float(k * k) / (2.0 * sigma * sigma));
  }
  if (direction.x == 0) return vec4(sum.x / sum.y);
  float own = farness_at(pixel);
  return vec4(spares_background && own >= 1.1 ? 0.0 : own - sum.x / sum.y);
}

vec4 changed(vec4 colour, float depth_excess) {
#if STEP == 1
  return vec4(colour.rgb * (1.0 - strength * min(4.0 * depth_excess, 0.6)), colour.a);
#else
  float light = strength * 0.8 * smoothstep(0.008, 0.2, depth_excess);
  float under = colour.a * (1.0 - light);
  return light == 0.0 ? colour : vec4((colour.rgb * under + light) / (under + light), under + light);
#endif
}

vec4 apply_unsharp() {
  const float least = 1e-3;
  float depth_excess = texelFetch(depth_excesses, pixel, 0).r;
  vec4 colour = source_at(pixel);
  if (depth_excess > least) return changed(colour, depth_excess);
  if (depth_excess >= -least || any(equal(pixel, cell_low)) || any(equal(pixel, cell_high))) return colour;
  // A smoothed edge has the nearer depth but some of the farther colour.
  ivec2 way = ivec2(0);
  float best = 0.0;
  for (int k = 0; k < 4; ++k) {
    ivec2 offset = (k < 2 ? ivec2(1, 0) : ivec2(0, 1)) * (1 - k % 2 * 2);
    float other = texelFetch(depth_excesses, pixel + offset, 0).r;
    vec4 contrast = source_at(pixel + offset) - source_at(pixel - offset);
    float score = (other - least) * dot(contrast, contrast);
    if (score > best) {
      best = score;
      way = offset;
      depth_excess = other;
    }
  }
  if (best == 0.0) return colour;
  vec4 far = source_at(pixel + way), near = source_at(pixel - way);
  float share = dot(colour - near, far - near) / (dot(far - near, far - near) + 1.0 / 65025.0);
  return colour + (changed(far, depth_excess) - far) * saturate(share);
}

float blur_at(ivec2 place) {
  float z = texelFetch(depths, place, 0).r;
  return z == no_depth ? 1.0 : clamp(parallax_of(z, perspective) / widest_parallax, -1.0, 1.0);
}

// Blurs in one direction. The pass across comes first and decodes sRGB, and the pass down encodes
// it.
vec4 blur_by_depth() {
  float own = blur_at(pixel);
  int reach = int(ceil(width));
  vec4 sum = vec4(0);
  float weights = 0.0;
  for (int k = -reach; k <= reach; ++k) {
    ivec2 place = beside(direction * k);
    if (place != pixel + direction * k) continue;
    float other = blur_at(place);
    float radius = width * min(abs(other), other > own ? abs(own) : 1.0) + 1.0;
    float weight = max(radius - abs(float(k)), 0.0) / (radius * radius);
    vec4 colour = source_at(place);
    sum += (direction.x == 0 ? colour : vec4(decode_rgb(colour.rgb), 1) * colour.a) * weight;
    weights += weight;
  }
  sum /= weights;
  return direction.x == 0 ? vec4(encode_held(sum.rgb / max(sum.a, 1e-6)), sum.a) : sum;
}

vec4 result_at(ivec2 place) {
  pixel = place;
  cell_low = pixel / cell_size * cell_size;
  cell_high = cell_low + cell_size - 1;
#if STEP == 0
  return find_depth_excess();
#elif STEP == 3
  return blur_by_depth();
#else
  return apply_unsharp();
#endif
}
