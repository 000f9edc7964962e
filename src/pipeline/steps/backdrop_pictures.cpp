#include "pipeline/steps/backdrop_pictures.h"

#include <algorithm>
#include <utility>

#include "base/blur.h"
#include "base/colour.h"
#include "base/geometry.h"
#include "base/parallel.h"
#include "render/shading/scalar_formulas.h"

namespace epipole {
namespace {

constexpr int gradient_steps = 64;
constexpr int max_backdrop_side = 4096;
// A blurred backdrop has at most this many texels along a side.
constexpr int blurred_side = 192;
// An untracked view shows at least 45 degrees of the environment, or it would be a few texels.
constexpr double min_spread = 0.414;

// Averages the part of a picture from `low` to `high` down to `size`, or interpolates it up.
// `read(x, y)` gives a linear pixel.
template <class Read>
HdrImage resampled(glm::ivec2 source, glm::dvec2 low, glm::dvec2 high, glm::ivec2 size, Read read) {
  const glm::dvec2 step = (high - low) / glm::dvec2(size);
  const glm::dvec2 radius = glm::max(step, 1.0);
  HdrImage result(size);
  parallel_rows(size.y, [&](int y) {
    for (int x = 0; x < size.x; ++x) {
      const glm::dvec2 middle = low + (glm::dvec2(x, y) + 0.5) * step - 0.5;
      const glm::ivec2 first = glm::max(glm::ivec2(glm::ceil(middle - radius)), 0);
      const glm::ivec2 last = glm::min(glm::ivec2(glm::floor(middle + radius)), source - 1);
      glm::vec4 sum(0, 0, 0, 1e-20F);
      for (int v = first.y; v <= last.y; ++v) {
        for (int u = first.x; u <= last.x; ++u) {
          const glm::vec2 tent = 1.0 - glm::abs(glm::dvec2(u, v) - middle) / radius;
          sum += glm::vec4(read(u, v), 1) * (tent.x * tent.y);
        }
      }
      result.at(x, y) = glm::vec3(sum) / sum.a;
    }
  });
  return result;
}

// The colours are mixed in sRGB, so that the gradient looks even.
Raster<glm::vec4> gradient_of(glm::vec3 top, glm::vec3 bottom) {
  Raster<glm::vec4> picture({1, gradient_steps}, glm::vec4(1));
  for (int y = 0; y < gradient_steps; ++y) {
    for (int k = 0; k < 3; ++k) {
      picture.at(0, y)[k] =
          linear_from_srgb(std::lerp(srgb_from_linear(top[k]), srgb_from_linear(bottom[k]),
                                     static_cast<float>(y) / (gradient_steps - 1)));
    }
  }
  return picture;
}

// Crops a picture to `aspect`, about its middle. Where it is transparent, `background` shows.
HdrImage covering(const Image& image, double aspect, glm::ivec2 size, glm::vec3 background) {
  const glm::dvec2 whole = image.size();
  const glm::dvec2 kept = glm::min(whole, glm::dvec2(whole.y * aspect, whole.x / aspect));
  const SrgbTables& srgb = SrgbTables::get();
  return resampled(
      image.size(), (whole - kept) / 2.0, (whole + kept) / 2.0, size, [&](int x, int y) {
        const Rgba8 pixel = image.at(x, y);
        return glm::mix(background, srgb.decode(pixel), static_cast<float>(pixel.a) / 255);
      });
}

glm::vec3 usable_radiance(glm::vec3 radiance) {
  return is_finite(radiance) ? glm::clamp(radiance, 0.0F, max_radiance) : glm::vec3(0);
}

HdrImage blurred_thrice(const HdrImage& map) {
  constexpr glm::ivec2 size(256, 128);
  const HdrImage small =
      resampled(map.size(), {0, 0}, map.size(), size,
                // A sun would drown all around it.
                [&](int x, int y) { return glm::min(usable_radiance(map.at(x, y)), 16.0F); });
  HdrImage thrice({3 * size.x, size.y});
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < thrice.width(); ++x) thrice.at(x, y) = small.at(x % size.x, y);
  }
  blur(thrice, 3);
  return thrice;
}

// This is the inverse of lat_long_direction().
glm::vec2 lat_long_place(glm::vec3 direction) {
  return glm::vec2(std::atan2(direction.x, -direction.z) / 2,
                   std::atan2(std::hypot(direction.x, direction.z), direction.y)) /
             static_cast<float>(pi) +
         glm::vec2(0.5F, 0);
}

glm::vec4 mean_colour_of(const Raster<glm::vec4>& picture) {
  glm::dvec4 sum(0);
  for (const glm::vec4& texel : picture.pixels()) sum += glm::min(texel, 1.0F);
  return sum / sum.a;
}

}  // namespace

void BackdropPictures::paint_environment(const Style& style, const Window& window, int first_row,
                                         int rows, Raster<glm::vec4>& picture) {
  const bool is_blurred = options_.is_blurred;
  if (is_blurred && blurred_environment_.empty())
    blurred_environment_ = blurred_thrice(environment_->map);
  const HdrImage& map = is_blurred ? blurred_environment_ : environment_->map;
  const glm::vec2 texels = map.size() / glm::ivec2(is_blurred ? 3 : 1, 1);
  const glm::vec2 origin(is_blurred ? texels.x - 0.5F : -0.5F, -0.5F);
  const glm::mat3 axes = window.axes;
  const glm::vec2 corner = glm::dvec2(-1, 1) * window.reach * window.spread;
  const float scale = environment_->intensity * style.exposure;
  parallel_rows(rows, [&](int y) {
    for (int x = 0; x < picture.width(); ++x) {
      const glm::vec2 part = (glm::vec2(x, y) + 0.5F) / glm::vec2(picture.width(), rows);
      const glm::vec2 place = lat_long_place(axes * glm::vec3(corner * (1.0F - 2.0F * part), -1));
      const glm::vec3 radiance = usable_radiance(bilinear(map, place * texels + origin) * scale);
      picture.at(x, first_row + y) = {
          style.tone_mapping ? scalar::tone_shoulder(radiance) : radiance, 1};
    }
  });
}

Raster<glm::vec4> BackdropPictures::painted(const Style& style, glm::ivec2 size) {
  if (!environment_ && !options_.picture)
    return gradient_of(style.background, *options_.bottom_colour);
  const auto count = static_cast<int>(windows_.size());
  Raster<glm::vec4> picture(size * glm::ivec2(1, count));
  for (int i = 0; i < count; ++i) {
    if (environment_) {
      paint_environment(style, windows_[i], i * size.y, size.y, picture);
      continue;
    }
    const glm::dvec2 reach = windows_[i].reach;
    HdrImage part = covering(*options_.picture, reach.x / reach.y, size, style.background);
    if (options_.is_blurred) blur(part, 0.02 * std::max(size.x, size.y));
    std::ranges::transform(part.pixels(), picture.row(i * size.y),
                           [](glm::vec3 colour) { return glm::vec4(colour, 1); });
  }
  return picture;
}

glm::ivec2 BackdropPictures::size_for(const Rig& rig, const std::vector<Window>& windows) const {
  const glm::dvec2 view(rig.lines[0].focal_plane.aspect, 1);
  const glm::ivec2 most =
      options_.is_blurred
          ? glm::ivec2(blurred_side)
          : glm::ivec2(max_backdrop_side,
                       2 * max_backdrop_side / std::max<std::size_t>(windows.size(), 2));
  return glm::clamp(glm::round(glm::dvec2(rig.view_size) * windows[0].reach / view), glm::dvec2(1),
                    glm::dvec2(glm::max(most, 1)));
}

void BackdropPictures::apply(const Rig& rig, bool is_tracked, Style& style) {
  const auto environment = options_.shows_environment ? style.environment : nullptr;
  const bool is_gradient = !environment && !options_.picture;
  if (is_gradient && !options_.bottom_colour) return;

  std::vector<Window> windows;
  std::vector<std::size_t> window_of_line;
  std::vector<double> parallaxes;
  for (std::size_t i = 0; i < rig.lines.size(); ++i) {
    const ViewLine& line = rig.lines[i];
    const FocalPlane& plane = line.focal_plane;
    if (i == 0 || (environment && plane != rig.lines[i - 1].focal_plane)) windows.emplace_back();
    window_of_line.push_back(windows.size() - 1);
    const bool is_endless = environment && is_tracked && plane.perspective > 0;
    double& parallax = parallaxes.emplace_back(is_endless ? 1 / plane.perspective : 0);
    if (!is_gradient && !is_tracked) parallax = plane.parallax(style.range.far);
    Window& window = windows.back();
    for (const float slope : line.slopes) {
      window.reach = glm::max(window.reach, glm::dvec2(plane.aspect, 1) +
                                                glm::abs(glm::dvec2(slope, line.rise) * parallax));
    }
    if (!environment) continue;
    window.axes = turn_about_y(-environment->rotation - style.environment_turn) * plane.axes;
    window.spread = is_endless ? plane.perspective : std::max(plane.perspective, min_spread);
  }

  const glm::ivec2 size = is_gradient ? glm::ivec2(1, gradient_steps) : size_for(rig, windows);
  if (!picture_ || environment != environment_ || windows != windows_ ||
      picture_->size() != size * glm::ivec2(1, windows.size())) {
    if (std::exchange(environment_, environment) != environment) blurred_environment_ = {};
    windows_ = std::move(windows);
    picture_ = std::make_shared<Raster<glm::vec4>>(painted(style, size));
    mean_ = mean_colour_of(*picture_);
  }

  style.background = mean_;
  style.backdrop.picture = picture_;
  for (std::size_t i = 0; i < rig.lines.size(); ++i) {
    // A gradient's first and last texels lie on the view's edges.
    const glm::dvec2 span = glm::dvec2(size) - (is_gradient ? 1.0 : 0.0);
    const glm::dvec2 scale = glm::dvec2(0.5, -0.5) * span / windows_[window_of_line[i]].reach;
    const double rows_above = static_cast<double>(window_of_line[i]) * size.y;
    style.backdrop.placements.push_back(
        {(glm::dvec2(size) - 1.0) / 2.0 +
             glm::dvec2(0, rows_above - scale.y * rig.lines[i].rise * parallaxes[i]),
         scale, -scale.x * parallaxes[i]});
  }
}

}  // namespace epipole
