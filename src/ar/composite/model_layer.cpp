#include "ar/composite/model_layer.h"

#include "ar/capture/lights.h"
#include "ar/composite/placed_source.h"
#include "base/parallel.h"
#include "io/image/mats.h"

namespace epipole::ar {
namespace {

// The model is taken to be flat, and to face the camera at this depth.
glm::dmat3 last_from_now(const Moment& moment, double depth) {
  const glm::dquat turn = moment.last_pose->turn * glm::inverse(moment.pose.turn);
  glm::dmat3 matrix = glm::mat3_cast(turn);
  matrix[2] += (moment.last_pose->shift - turn * moment.pose.shift) / depth;
  return matrix;
}

// A camera bends its curve before it clips. Highlights keep a little more than white, and so spread
// as they are blurred.
glm::vec3 with_shoulder(glm::vec3 colour) {
  constexpr float start = 0.8F;
  constexpr float room = 0.5F;
  const glm::vec3 excess = glm::max(colour - start, 0.0F);
  return colour - excess + excess * room / (excess + room);
}

}  // namespace

ModelLayer::ModelLayer(Imitation imitation, const Box& field, double focal, bool wants_distances)
    : imitation_(std::move(imitation)), field_(field), focal_(focal) {
  layer_.wants_distances = wants_distances;
}

Box ModelLayer::rays_to(const Box& bounds, const vision::BoardPose& pose) const {
  Box rays;
  int behind = 0;
  for (int i = 0; i < 8; ++i) {
    const glm::dvec3 corner = pose.seen(board_from_world * bounds.corner(i));
    behind += corner.z <= 0 ? 1 : 0;
    rays.add({glm::dvec2(corner) / std::max(corner.z, 1e-9), 0});
  }
  if (behind > 0) return behind == 8 ? Box{} : field_;
  return {glm::max(rays.low, field_.low), glm::min(rays.high, field_.high)};
}

double ModelLayer::blur_of(const Moment& moment) const {
  return imitation_.blur.value_or(imitation_.anti_aliasing > 1 ? moment.exposure.blur : 0);
}

const Rig* ModelLayer::aim(const Box& bounds, const Moment& moment) {
  shown_ = {};
  if (bounds.empty()) return nullptr;
  rays_ = rays_to(bounds, moment.pose);
  if (rays_.size().x <= 0 || rays_.size().y <= 0) return nullptr;
  depth_ = std::max(moment.pose.seen(board_from_world * bounds.centre()).z,
                    0.1 * glm::length(bounds.size()));
  return &layer_.aim(rays_, std::ceil(3 * blur_of(moment)) + 2, focal_, depth_, moment.pose);
}

bool ModelLayer::finish(const Moment& moment) {
  const Exposure& exposure = moment.exposure;
  const glm::vec3 white = exposure.white * static_cast<float>(imitation_.exposure);
  Raster<glm::vec4>& colours = layer_.colours;
  parallel_rows(colours.height(), [&](int y) {
    for (glm::vec4& pixel : std::span(colours.row(y), colours.width())) {
      if (pixel == glm::vec4(0)) continue;
      const glm::vec3 colour = with_shoulder(glm::vec3(pixel) * white) + exposure.black * pixel.a;
      pixel = glm::vec4(exposure.is_grey ? glm::vec3(luminance_of(colour)) : colour, pixel.a) *
              moment.opacity;
    }
  });
  const double blur = blur_of(moment);
  const int reach = static_cast<int>(std::ceil(2.5 * blur));
  constexpr double min_blur_pixels = 0.2;
  if (const cv::Mat pixels = mat_of(colours); blur > min_blur_pixels)
    cv::GaussianBlur(pixels, pixels, {2 * reach + 1, 2 * reach + 1}, blur);
  if (layer_.wants_distances) {
    // The blurred outline is as far away as the model beside it.
    cv::Mat distances = mat_of(layer_.distances);
    cv::Mat nearby;
    cv::erode(distances, nearby, cv::Mat1b::ones(2 * reach + 5, 2 * reach + 5));
    nearby.copyTo(distances, distances > 1e30);
    distances.setTo(depth_, distances > 1e30);
  }

  last_from_now_ = moment.last_pose ? last_from_now(moment, depth_) : glm::dmat3(1);
  const double shutter = imitation_.shutter.value_or(exposure.shutter);
  double sweep = 0;
  for (int i = 0; i < 4; ++i) {
    const glm::dvec3 last = glm::dmat3(last_from_now_) * glm::dvec3(glm::dvec2(rays_.corner(i)), 1);
    sweep = std::max(
        sweep, glm::distance(glm::dvec2(last) / last.z, glm::dvec2(rays_.corner(i))) * shutter);
  }
  shutter_ = sweep * focal_ > 0.9 ? static_cast<float>(shutter) : 0;
  const double margin = (reach + 2) / focal_ + sweep;
  shown_ = {rays_.low - margin, rays_.high + margin};
  return std::ranges::any_of(colours.pixels(),
                             [](const glm::vec4& pixel) { return pixel.a > 0.1F; });
}

glm::vec4 ModelLayer::colour_along(glm::vec2 ray) const {
  const auto at = [&](glm::vec2 place) {
    return sample(layer_.colours, imitation_.anti_aliasing > 1 ? place : glm::round(place));
  };
  const glm::vec2 place = layer_.place_of(ray);
  if (shutter_ == 0) return at(place);
  const glm::vec3 last = last_from_now_ * glm::vec3(ray, 1);
  // The shutter is open to either side of the moment at which the markers were seen.
  const glm::vec2 sweep = (layer_.place_of(glm::vec2(last) / last.z) - place) * shutter_;
  const int count = static_cast<int>(std::min(16.0F, glm::length(sweep) / 1.5F + 1.4F));
  glm::vec4 sum(0);
  for (int i = 0; i < count; ++i)
    sum += at(place + sweep * ((static_cast<float>(i) + 0.5F) / static_cast<float>(count) - 0.5F));
  return sum / static_cast<float>(count);
}

}  // namespace epipole::ar
