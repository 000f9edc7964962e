// This file gives one pixel of a display's picture, as Packer does on the CPU. It runs as a
// full-screen pass, and PACKING names the function for the display's packing.

uniform sampler2D colours, depths;
// Adding a view's offset to one of its pixels gives that pixel's place in the view atlas.
uniform isamplerBuffer view_offsets;
// This holds the view of each tile, or of each part of a lens.
uniform isamplerBuffer view_table;
// Adding this to the target's coordinates gives the picture's.
uniform ivec2 picture_offset;
uniform ivec2 view_size, picture_size, grid, corner, depth_corner, alternation;
uniform int first_view, lens_parts;
uniform mat3 left_filter, right_filter;
// x is the nearest parallax, and y is the distance from there to the farthest.
uniform vec2 greys;
uniform bool inverted;
// Phases are fractions of 2^32, so that they wrap by themselves and lose nothing on a wide panel.
uniform uvec2 lens_gradient;
uniform uvec3 cell_phases[8];

vec4 colour_of(int view, ivec2 pixel) {
  return texelFetch(colours, texelFetch(view_offsets, view).xy + pixel, 0);
}

vec4 tiles(ivec2 pixel) {
  ivec2 tile = (pixel - corner) / view_size;
  if (any(lessThan(pixel, corner)) || any(greaterThanEqual(tile, grid))) return vec4(0, 0, 0, 1);
  return colour_of(texelFetch(view_table, tile.y * grid.x + tile.x).x, (pixel - corner) % view_size);
}

vec4 mixed(ivec2 pixel) {
  vec4 left = colour_of(0, pixel), right = colour_of(1, pixel);
  float alpha = max(left.a, right.a);
  vec3 sum = left_filter * decode_rgb(left.rgb) * left.a + right_filter * decode_rgb(right.rgb) * right.a;
  return vec4(encode_held(sum / max(alpha, 1e-6)), alpha);
}

vec4 colour_and_depth(ivec2 pixel) {
  ivec2 at = pixel - corner;
  if (at == clamp(at, ivec2(0), view_size - 1)) return colour_of(0, at);
  float z = texelFetch(depths, texelFetch(view_offsets, 0).xy + pixel - depth_corner, 0).r;
  float farness = z == no_depth ? 1.0 : saturate((parallax_of(z, perspective) - greys.x) / greys.y);
  return vec4(vec3(inverted ? farness : 1.0 - farness), 1);
}

vec4 lenses(ivec2 pixel) {
  vec2 at = clamp((vec2(pixel) + 0.5) * vec2(view_size) / vec2(picture_size) - 0.5, vec2(0), vec2(view_size - 1));
  ivec2 low = ivec2(at);
  ivec2 high = min(low + 1, view_size - 1);
  vec2 part = at - vec2(low);
  int y = picture_size.y - 1 - pixel.y;
  uvec3 phases = cell_phases[(y & 3) * 2 + (pixel.x & 1)] + lens_gradient.x * uint(pixel.x) + lens_gradient.y * uint(y);
  vec4 colour = vec4(1);
  for (int k = 0; k < 3; ++k) {
    int place = int(float(~phases[k] >> 8) / 16777216.0 * float(lens_parts));
    int view = texelFetch(view_table, min(place, lens_parts - 1)).x;
    colour[k] = mix(mix(colour_of(view, low), colour_of(view, ivec2(high.x, low.y)), part.x),
                    mix(colour_of(view, ivec2(low.x, high.y)), colour_of(view, high), part.x), part.y)[k];
  }
  return colour;
}

vec4 alternated(ivec2 pixel) {
  return colour_of((pixel.x * alternation.x + pixel.y * alternation.y + first_view) % 2, pixel);
}

vec4 hogels(ivec2 pixel) {
  return colour_of(pixel.y % grid.y * grid.x + pixel.x % grid.x, pixel / grid);
}

vec4 result_at(ivec2 place) { return PACKING(place + picture_offset); }
