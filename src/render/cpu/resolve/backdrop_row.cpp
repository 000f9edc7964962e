// This kernel paints the backdrop, with one pixel in each lane. It writes whole vectors, but stays
// within the view's stride. Coordinates are clamped, so every lane reads within its texels.

#include "render/cpu/resolve/backdrop_row.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/resolve/backdrop_row.cpp"
#include <hwy/foreach_target.h>

#include "render/simd/pixels-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

HWY_INLINE vec3 read_picture(const std::vector<glm::vec4>& row, real place) {
  place = up_to(place, static_cast<float>(row.size() - 2));
  const real whole = floor(place);
  Indices offsets;
  offsets.set(hn::ShiftLeft<4>(rounded(whole.v)));
  const Fields left = load_records(row.data(), offsets);
  const Fields right = load_records(&row[1], offsets);
  return mix({left.x, left.y, left.z}, {right.x, right.y, right.z}, place - whole);
}

// Returns the ground's darkness and its share of the glow, at homogeneous coordinates.
HWY_INLINE vec2 read_ground(const Raster<std::uint32_t>& texels, vec3 hit) {
  // A ray that misses reads the first texel, which is zero.
  const real scale = pick(0.0F < hit.z, 1.0F / hit.z, 0.0F);
  const real x = up_to(hit.x * scale, static_cast<float>(texels.width()) - 1.01F);
  const real y = up_to(hit.y * scale, static_cast<float>(texels.height()) - 1.01F);
  Indices indices;
  indices.set(rounded((floor(y) * static_cast<float>(texels.width()) + floor(x)).v));
  const Fields quad = load_quads(texels.row(0), texels.row(1), indices);
  const auto channel = [&](auto half_of) {
    const auto at = [&](Floats bits) {
      return real(to_floats(half_of(bits_of(bits)) & splat(0xFFFF)));
    };
    return mix(mix(at(quad.x), at(quad.y), fract(x)), mix(at(quad.z), at(quad.w), fract(x)),
               fract(y)) *
           (1.0F / 0xFFFF);
  };
  return {channel([](Ints bits) { return bits; }),
          channel([](Ints bits) { return hn::ShiftRight<16>(bits); })};
}

void paint_backdrop(const BackdropRow::Inputs& row, const BackdropView& view, Extent pixels,
                    Extent on_ground, std::size_t start, RowBuffer& row_buffer) {
  const Backdrop& backdrop = row.style->backdrop;
  const glm::vec4 background = row.style->background;
  const glm::vec2 pixel_size = 1.0F / glm::vec2(row.view_size);
  const auto y = static_cast<float>(row.y);
  const vec3 first_hit = view.ground_from_pixel * glm::vec3(0, y, 1);
  const real row_fade = frame_fade((y + 0.5F) * pixel_size.y);
  const Ints blank = splat(std::bit_cast<std::int32_t>(row_buffer.blank));
  for (int x = pixels.first & -lane_count; x < pixels.end; x += lane_count) {
    const real column = to_floats(counting_from(x));
    vec3 colour = glm::vec3(background);
    real alpha = background.a;
    if (backdrop.picture)
      colour = read_picture(row.picture, column * view.picture_step.x + view.picture_origin.x);
    vec2 ground(0.0F, 0.0F);
    if (x + lane_count > on_ground.first && x < on_ground.end) {
      ground = read_ground(backdrop.ground->texels,
                           first_hit + vec3(view.ground_from_pixel[0]) * column);
      if (backdrop.fades_at_frame)
        ground = ground * (frame_fade((column + 0.5F) * pixel_size.x) * row_fade);
      colour = (colour + vec3(backdrop.glow) * ground.y) * (1.0F - ground.x);
      alpha = mix(alpha, 1.0F, ground.x);
    }
    if (row.style->linear) {
      hn::StoreInterleaved4(colour.x.v, colour.y.v, colour.z.v, alpha.v, df,
                            &row_buffer.linear_backdrop[start + x].x);
      continue;
    }
    // Over a transparent background the colour is black, so it need not be divided by alpha.
    const Ints painted = to_pixels(min(colour, vec3(1.0F)), to_byte(alpha));
    store(backdrop.picture ? painted : choose(0.0F < ground.x + ground.y, painted, blank),
          reinterpret_cast<std::int32_t*>(&row_buffer.colour[start + x]));
  }
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace epipole::cpu {
namespace {

// Returns the pixels of row `y` whose rays meet the ground within its texels.
Extent pixels_on(const GroundShadow& ground, const glm::mat3& ground_from_pixel, int y, int width) {
  const glm::dvec3 start = ground_from_pixel * glm::vec3(0, y, 1);
  const glm::dvec3 step = ground_from_pixel[0];
  const glm::dvec2 last = ground.texels.size() - 1;
  glm::dvec2 columns(0, width);
  // Each side of the ground is a linear bound on the homogeneous coordinates.
  for (const glm::dvec3& side : {glm::dvec3(1, 0, 0), glm::dvec3(0, 1, 0),
                                 glm::dvec3(-1, 0, last.x), glm::dvec3(0, -1, last.y)}) {
    const double inside = glm::dot(side, start);
    const double change = glm::dot(side, step);
    if (change > 0) columns.x = std::max(columns.x, -inside / change);
    if (change < 0) columns.y = std::min(columns.y, -inside / change + 1);
    if (change == 0 && inside <= 0) return {};
  }
  if (!(columns.x < columns.y)) return {};
  return {static_cast<int>(columns.x), static_cast<int>(columns.y)};
}

}  // namespace

HWY_EXPORT(paint_backdrop);

void BackdropRow::begin(const Style& style, const BackdropView& view, glm::ivec2 view_size, int y) {
  inputs_.style = &style;
  inputs_.view_size = view_size;
  inputs_.y = y;
  if (!style.backdrop.picture) return;
  const Raster<glm::vec4>& picture = *style.backdrop.picture;
  const float place =
      std::clamp(view.picture_origin.y + view.picture_step.y * static_cast<float>(y), 0.0F,
                 static_cast<float>(picture.height() - 1));
  const auto upper = static_cast<int>(place);
  const int lower = std::min(upper + 1, picture.height() - 1);
  inputs_.picture.resize(picture.width() + 1);
  for (int x = 0; x < picture.width(); ++x)
    inputs_.picture[x] = glm::mix(picture.at(x, upper), picture.at(x, lower), glm::fract(place));
  inputs_.picture.back() = inputs_.picture[picture.width() - 1];
}

Extent BackdropRow::paint(const BackdropView& view, int number, Extent wanted,
                          RowBuffer& row_buffer) const {
  const Backdrop& backdrop = inputs_.style->backdrop;
  const Extent on_ground = backdrop.ground ? pixels_on(*backdrop.ground, view.ground_from_pixel,
                                                       inputs_.y, inputs_.view_size.x)
                                           : Extent{};
  if (!backdrop.picture)
    wanted = {std::max(wanted.first, on_ground.first), std::min(wanted.end, on_ground.end)};
  if (wanted.empty()) return {};
  HWY_DYNAMIC_DISPATCH(paint_backdrop)
  (inputs_, view, wanted, on_ground, static_cast<std::size_t>(number) * row_buffer.stride,
   row_buffer);
  return wanted;
}

}  // namespace epipole::cpu
#endif
