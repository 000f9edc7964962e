#include "ar/composite/compositor.h"

#include "ar/capture/sampling.h"
#include "base/parallel.h"
#include "vision/mats.h"

namespace epipole::ar {
namespace {

// Distortion is smooth, so it is undone only at every eighth pixel.
Raster<glm::vec2> rays_of(const vision::Lens& lens) {
  constexpr int step = 8;
  Raster<glm::vec2> coarse((lens.size - 1) / step + 2);
  std::vector<glm::dvec2> pixels;
  for (int y = 0; y < coarse.height(); ++y) {
    for (int x = 0; x < coarse.width(); ++x) pixels.emplace_back(x * step, y * step);
  }
  std::ranges::copy(lens.rays_of(pixels), coarse.pixels().begin());
  Raster<glm::vec2> rays(lens.size);
  parallel_rows(rays.height(), [&](int y) {
    for (int x = 0; x < rays.width(); ++x)
      rays.at(x, y) = sample(coarse, glm::vec2(x, y) / float{step});
  });
  return rays;
}

glm::dmat3 board_from_ray(const vision::BoardPose& pose) {
  const glm::dmat3 turn = glm::mat3_cast(pose.turn);
  return glm::inverse(glm::dmat3(turn[0], turn[1], pose.shift));
}

// Returns where a ray meets the board's plane, or nothing for a ray above the horizon.
std::optional<glm::vec2> place_along(glm::vec2 ray, const glm::mat3& to_board) {
  const glm::vec3 place = to_board * glm::vec3(ray, 1);
  return place.z > 0 ? std::optional(glm::vec2(place) / place.z) : std::nullopt;
}

// Samples the shadow at every second ray, which is as sharp as a lens is.
std::vector<glm::vec3> shadow_along(std::span<const glm::vec2> rays, const glm::mat3& to_board,
                                    const BakedModel* baked_model) {
  std::vector<glm::vec3> darkness(rays.size() / 2 + 1, glm::vec3(0));
  if (baked_model == nullptr || baked_model->shadow.darkness.empty()) return darkness;
  for (std::size_t i = 0; i < darkness.size(); ++i) {
    if (const auto place = place_along(rays[std::min(2 * i, rays.size() - 1)], to_board))
      darkness[i] = baked_model->shadow.at({place->x, -place->y});
  }
  return darkness;
}

// The model is taken to be flat, and to face the camera at this depth.
glm::dmat3 last_from_now(const Moment& moment, double depth) {
  const glm::dquat turn = moment.last_pose->turn * glm::inverse(moment.pose.turn);
  glm::dmat3 matrix = glm::mat3_cast(turn);
  matrix[2] += (moment.last_pose->shift - turn * moment.pose.shift) / depth;
  return matrix;
}

}  // namespace

Compositor::Compositor(const vision::Lens& lens, const Imitation& imitation,
                       const NoiseModel& noise, Renderer& renderer)
    : imitation_(imitation),
      renderer_(renderer),
      focal_(static_cast<float>(lens.focal.y)),
      rays_(rays_of(lens)),
      grain_(noise, imitation.seed) {
  // Beyond the area that it was fitted to, a lens model may give absurd rays.
  const glm::dvec2 most = glm::dvec2(lens.size) / lens.focal;
  for (const glm::vec2 ray : rays_.pixels())
    field_.add({glm::clamp(glm::dvec2(ray), -most, most), 0});
}

Box Compositor::rays_to(const BakedModel& baked_model, const vision::BoardPose& pose) const {
  Box rays;
  int behind = 0;
  for (int i = 0; i < 8; ++i) {
    const glm::dvec3 corner = pose.seen(board_from_world * baked_model.bounds.corner(i));
    behind += corner.z <= 0 ? 1 : 0;
    rays.add({glm::dvec2(corner) / std::max(corner.z, 1e-9), 0});
  }
  if (behind > 0) return behind == 8 ? Box{} : field_;
  return {glm::max(rays.low, field_.low), glm::min(rays.high, field_.high)};
}

void Compositor::draw_layer(const BakedModel& baked_model, const Moment& moment) {
  const vision::BoardPose& pose = moment.pose;
  const Box rays = rays_to(baked_model, pose);
  if (rays.size().x <= 0 || rays.size().y <= 0) return;
  const double blur = imitation_.anti_aliasing > 1 ? imitation_.blur.value_or(moment.exposure.blur)
                                                   : imitation_.blur.value_or(0);
  const double margin = std::ceil(3 * blur) + 2;
  // The layer is aligned to whole pixels, so that a still model is sampled the same in every frame.
  const glm::dvec2 low = glm::floor(glm::dvec2(rays.low) * double{focal_}) - margin;
  const glm::ivec2 size = glm::ceil(glm::dvec2(rays.high) * double{focal_}) + margin - low + 1.0;
  const glm::dvec2 middle = (low + glm::dvec2(size - 1) / 2.0) / double{focal_};
  const double depth = std::max(pose.seen(board_from_world * baked_model.bounds.centre()).z,
                                0.1 * glm::length(baked_model.bounds.size()));
  const glm::dmat3 world_from_camera =
      glm::transpose(board_from_world) * glm::mat3_cast(glm::inverse(pose.turn));
  const double half_height = size.y / 2.0 / focal_ * depth;
  const FocalPlane focal_plane{world_from_camera * (glm::dvec3(middle, 1) * depth - pose.shift),
                               {world_from_camera[0], -world_from_camera[1], -world_from_camera[2]},
                               half_height,
                               1.0 * size.x / size.y,
                               half_height / depth};

  Style style = baked_model.style;
  style.samples = imitation_.anti_aliasing;
  const float brightness = luminance_of(moment.exposure.white);
  style.exposure = brightness * static_cast<float>(imitation_.exposure);
  ViewImages views(size, 1, ViewImages::Keeps::colour);
  renderer_.draw(
      baked_model.frame,
      {size, {{focal_plane, static_cast<float>(middle.y), {static_cast<float>(-middle.x)}}}}, style,
      views);

  layer_ = {Raster<glm::vec4>(size), low / double{focal_}};
  const glm::vec3 tint = moment.exposure.white / brightness;
  parallel_rows(size.y, [&, &srgb = SrgbTables::get()](int y) {
    std::transform(views.colours[0].row(y), views.colours[0].row(y) + size.x, layer_.pixels.row(y),
                   [&](Rgba8 pixel) {
                     return glm::vec4(srgb.decode(pixel) * tint + moment.exposure.black, 1) *
                            (static_cast<float>(pixel.a) / 255);
                   });
  });
  constexpr double min_blur_pixels = 0.2;
  if (blur > min_blur_pixels) {
    const cv::Mat pixels = vision::mat_of(layer_.pixels);
    const int side = 2 * static_cast<int>(std::ceil(2.5 * blur)) + 1;
    cv::GaussianBlur(pixels, pixels, {side, side}, blur);
  }
  if (moment.last_pose) layer_.last_from_now = last_from_now(moment, depth);
  layer_.shutter = static_cast<float>(imitation_.shutter.value_or(moment.exposure.shutter));
  double sweep = 0;
  for (int i = 0; i < 4; ++i) {
    const glm::dvec3 last =
        glm::dmat3(layer_.last_from_now) * glm::dvec3(glm::dvec2(rays.corner(i)), 1);
    sweep = std::max(sweep, glm::distance(glm::dvec2(last) / last.z, glm::dvec2(rays.corner(i))) *
                                layer_.shutter);
  }
  layer_.min_ray = low / double{focal_} - sweep;
  layer_.max_ray = (low + glm::dvec2(size)) / double{focal_} + sweep;
}

glm::vec4 Compositor::layer_along(glm::vec2 ray) const {
  const glm::vec2 at = (ray - layer_.first_ray) * focal_;
  const glm::vec3 last = layer_.last_from_now * glm::vec3(ray, 1);
  // The shutter is open to either side of the moment at which the markers were seen.
  const glm::vec2 sweep = (glm::vec2(last) / last.z - ray) * (focal_ * layer_.shutter);

  const int count = static_cast<int>(std::min(16.0F, glm::length(sweep) / 1.5F + 1.4F));
  glm::vec4 sum(0);
  for (int i = 0; i < count; ++i) {
    const glm::vec2 place =
        at + sweep * ((static_cast<float>(i) + 0.5F) / static_cast<float>(count) - 0.5F);
    sum += sample(layer_.pixels, imitation_.anti_aliasing > 1 ? place : glm::round(place));
  }
  return sum / static_cast<float>(count);
}

bool Compositor::draw(const BakedModel* baked_model, const BlankSheet* sheet, const Moment& moment,
                      Image& frame) {
  layer_ = {};
  grain_.next_frame();
  if (baked_model != nullptr) draw_layer(*baked_model, moment);
  const glm::mat3 to_board = board_from_ray(moment.pose);
  const SrgbTables& srgb = SrgbTables::get();
  parallel_rows(frame.height(), [&](int y) {
    const std::span<const glm::vec2> rays(rays_.row(y), rays_.width());
    const std::vector<glm::vec3> shadow = shadow_along(rays, to_board, baked_model);
    for (int x = 0; x < frame.width(); ++x) {
      const glm::vec4 model = layer_.may_show(rays[x]) ? layer_along(rays[x]) : glm::vec4(0);
      const auto place = sheet == nullptr ? std::nullopt : place_along(rays[x], to_board);
      const glm::vec4 paper = place ? sheet->at(*place) : glm::vec4(0);
      const glm::vec3 darkness = (shadow[x / 2] + shadow[(x + 1) / 2]) / 2.0F;
      if (model.a < 1e-3F && paper.a == 0 && darkness == glm::vec3(0)) continue;

      Rgba8& pixel = frame.at(x, y);
      glm::vec3 real = glm::mix(srgb.decode(pixel), glm::vec3(paper), paper.a);
      real -= glm::max(real - moment.exposure.black, 0.0F) * darkness;
      pixel = srgb.encode(real * (1 - model.a) + glm::vec3(model), model.a > 0.5F ? 255 : pixel.a);
      if (model.a + paper.a * (1 - model.a) * (1 - darkness.g) > 0.5F)
        pixel = grain_.added_to(pixel, x, y);
    }
  });
  return std::ranges::any_of(layer_.pixels.pixels(),
                             [](const glm::vec4& pixel) { return pixel.a > 0.5F; });
}

}  // namespace epipole::ar
