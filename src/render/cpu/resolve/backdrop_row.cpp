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

// `out` and `linear` point to pixel 0, and the second is used only for linear colour.
void paint_backdrop(const BackdropRow::Inputs& row, const BackdropView& view, Extent pixels,
                    Extent on_ground, bool fades_at_sides, Rgba8* out, glm::vec4* linear) {
  const Backdrop& backdrop = row.style->backdrop;
  const glm::vec4 background = row.style->background;
  const glm::vec2 pixel_size = 1.0F / glm::vec2(row.view_size);
  const auto y = static_cast<float>(row.y);
  const vec3 first_hit = view.ground_from_pixel * glm::vec3(0, y, 1);
  const real row_fade = backdrop.fades_at_frame ? frame_fade((y + 0.5F) * pixel_size.y) : 1.0F;
  const Ints blank = splat(std::bit_cast<std::int32_t>(row.blank));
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
      ground = ground *
               (fades_at_sides ? frame_fade((column + 0.5F) * pixel_size.x) * row_fade : row_fade);
      colour = (colour + vec3(backdrop.glow) * ground.y) * (1.0F - ground.x);
      alpha = mix(alpha, 1.0F, ground.x);
    }
    if (row.style->linear) {
      hn::StoreInterleaved4(colour.x.v, colour.y.v, colour.z.v, alpha.v, df, &linear[x].x);
      continue;
    }
    // Over a transparent background the colour is black, so it need not be divided by alpha.
    const Ints painted = to_pixels(min(colour, vec3(1.0F)), to_byte(alpha));
    store(backdrop.picture ? painted : choose(0.0F < ground.x + ground.y, painted, blank),
          reinterpret_cast<std::int32_t*>(out + x));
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

void BackdropRow::mix_picture_rows(const Raster<glm::vec4>& picture) {
  // The views of a line differ only along the row.
  const float place = std::clamp(
      views_[0].picture_origin.y + views_[0].picture_step.y * static_cast<float>(inputs_.y), 0.0F,
      static_cast<float>(picture.height() - 1));
  const auto upper = static_cast<int>(place);
  const int lower = std::min(upper + 1, picture.height() - 1);
  inputs_.picture.resize(picture.width() + 1);
  for (int x = 0; x < picture.width(); ++x)
    inputs_.picture[x] = glm::mix(picture.at(x, upper), picture.at(x, lower), glm::fract(place));
  inputs_.picture.back() = inputs_.picture[picture.width() - 1];
}

// Unless the camera is rolled, a row meets the ground at one depth, which all views only shift.
void BackdropRow::paint_strips() {
  const glm::dmat3 first = views_[0].ground_from_pixel;
  const glm::dvec3 pixel(0, inputs_.y, 1);
  const glm::dvec3 start = first * pixel;
  const int width = inputs_.view_size.x;
  if (!(std::abs(first[0].z) * width < 1e-5 * start.z)) return;
  const glm::dvec2 step = glm::dvec2(first[0]) / start.z;
  for (const BackdropView& view : views_) {
    const glm::dvec3 own = glm::dmat3(view.ground_from_pixel) * pixel;
    const double shift = glm::dot(glm::dvec2(own) / own.z - glm::dvec2(start) / start.z, step) /
                         glm::dot(step, step);
    // Near the horizon, views see so little in common that strips would save nothing.
    if (!(own.z > 0 && std::abs(shift) < 2 * width)) {
      shifts_.clear();
      return;
    }
    // With this file's options, std::lround crashes GCC 12 at -O1.
    shifts_.push_back(static_cast<int>(std::round(2 * shift)));
  }
  const auto [least, most] = std::ranges::minmax(shifts_);
  for (int& shift : shifts_) shift -= least;
  const int length = width + (most - least) / 2 + 1;
  for (int half = 0; half < 2; ++half) {
    BackdropView view = views_[0];
    view.ground_from_pixel[2] += view.ground_from_pixel[0] * (static_cast<float>(least + half) / 2);
    strips_[half].reserve(length);
    const Extent on_ground =
        pixels_on(*inputs_.style->backdrop.ground, view.ground_from_pixel, inputs_.y, length);
    std::fill_n(strips_[half].data(), length, inputs_.blank);
    if (!on_ground.empty()) HWY_DYNAMIC_DISPATCH(paint_backdrop)
    (inputs_, view, on_ground, on_ground, false, strips_[half].data(), nullptr);
  }
}

void BackdropRow::begin(const Style& style, std::span<const BackdropView> views,
                        glm::ivec2 view_size, int y, Rgba8 blank) {
  inputs_.style = &style;
  inputs_.view_size = view_size;
  inputs_.y = y;
  inputs_.blank = blank;
  views_ = views;
  shifts_.clear();
  constexpr std::size_t min_views_to_share = 8;
  if (style.backdrop.picture) {
    mix_picture_rows(*style.backdrop.picture);
  } else if (style.sharing && !style.linear && views.size() >= min_views_to_share) {
    paint_strips();
  }
}

Extent BackdropRow::paint(int number, Extent wanted, RowBuffer& row_buffer) const {
  const Backdrop& backdrop = inputs_.style->backdrop;
  const BackdropView& view = views_[number];
  const int width = inputs_.view_size.x;
  const Extent on_ground =
      backdrop.ground ? pixels_on(*backdrop.ground, view.ground_from_pixel, inputs_.y, width)
                      : Extent{};
  if (!backdrop.picture)
    wanted = {std::max(wanted.first, on_ground.first), std::min(wanted.end, on_ground.end)};
  if (wanted.empty()) return {};
  const std::size_t start = static_cast<std::size_t>(number) * row_buffer.stride;
  Rgba8* const out = &row_buffer.colour[start];
  const auto paint_own = [&](Extent pixels) {
    if (pixels.empty()) return;
    HWY_DYNAMIC_DISPATCH(paint_backdrop)
    (inputs_, view, pixels, on_ground, backdrop.fades_at_frame, out,
     inputs_.style->linear ? &row_buffer.linear_backdrop[start] : nullptr);
  };
  // Each view fades out at its own sides. The kernel writes whole vectors, so the middle is
  // aligned.
  const int margin = backdrop.fades_at_frame
                         ? static_cast<int>(static_cast<float>(width) * ground_frame_margin) + 1
                         : 0;
  const Extent middle{static_cast<int>(whole_vectors(margin)),
                      (width - margin) & -static_cast<int>(max_lanes)};
  if (shifts_.empty() || middle.empty()) {
    paint_own(wanted);
    return wanted;
  }
  paint_own({wanted.first, std::min(wanted.end, middle.first)});
  paint_own({std::max(wanted.first, middle.end), wanted.end});
  const Rgba8* const strip = strips_[shifts_[number] % 2].data() + shifts_[number] / 2;
  if (const Extent shared{std::max(wanted.first, middle.first), std::min(wanted.end, middle.end)};
      !shared.empty())
    std::copy(strip + shared.first, strip + shared.end, out + shared.first);
  return wanted;
}

}  // namespace epipole::cpu
#endif
