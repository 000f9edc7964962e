// This file finds what lies behind all draws, and must match cpu/resolve/backdrop_row.cpp.
// AtlasBackdrop::describe_to() sets its uniforms.

uniform vec4 background;
uniform bool has_picture, has_ground, fades_at_frame;
uniform sampler2D backdrop_picture;
// A texel holds the ground's darkness and its share of the glow.
uniform sampler2D ground_texels;
uniform vec2 ground_size;
uniform vec3 glow;
uniform vec2 backdrop_view_size;
// Each cell has four texels. They hold the picture's origin and step, and then the columns of the
// ground's homography.
uniform samplerBuffer backdrop_views;

vec2 ground_texel(ivec2 place) { return texelFetch(ground_texels, place, 0).rg; }

vec2 read_ground(vec3 hit) {
  if (hit.z <= 0.0) return vec2(0);
  vec2 place = clamp(hit.xy / hit.z, vec2(0), ground_size - 1.01);
  ivec2 first = ivec2(place);
  vec2 part = fract(place);
  return mix(mix(ground_texel(first), ground_texel(first + ivec2(1, 0)), part.x),
             mix(ground_texel(first + ivec2(0, 1)), ground_texel(first + 1), part.x), part.y);
}

// Returns linear colour, multiplied by alpha. `local` is a pixel, counted from its cell's top left.
vec4 backdrop_at(int cell, ivec2 local) {
  vec4 colour = background;
  if (!has_picture && !has_ground) return colour;
  vec2 pixel = vec2(local) + texelFetch(cells, 2 * cell).zw;
  if (has_picture) {
    vec4 placement = texelFetch(backdrop_views, 4 * cell);
    vec2 place = placement.xy + placement.zw * pixel + 0.5;
    colour.rgb = textureLod(backdrop_picture, place / vec2(textureSize(backdrop_picture, 0)), 0.0).rgb;
  }
  if (!has_ground) return colour;
  mat3 ground_from_pixel = mat3(texelFetch(backdrop_views, 4 * cell + 1).xyz,
                                texelFetch(backdrop_views, 4 * cell + 2).xyz,
                                texelFetch(backdrop_views, 4 * cell + 3).xyz);
  vec2 ground = read_ground(ground_from_pixel * vec3(pixel, 1));
  vec2 part = (pixel + 0.5) / backdrop_view_size;
  if (fades_at_frame) ground *= frame_fade(part.x) * frame_fade(part.y);
  return vec4((colour.rgb + glow * ground.y) * (1.0 - ground.x), mix(colour.a, 1.0, ground.x));
}
