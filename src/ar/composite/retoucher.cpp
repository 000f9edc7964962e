#include "ar/composite/retoucher.h"

#include <numeric>
#include <utility>

#include "ar/composite/simplifier.h"
#include "base/fail.h"
#include "base/geometry.h"
#include "base/option_ranges.h"
#include "io/image/mats.h"
#include "io/image/photo.h"
#include "scene/geometry/primitives.h"

namespace epipole::ar {
namespace {

using Histogram = std::array<double, 256>;

// Hue runs from 0 to 255.
cv::Mat3b hsv_of(const Image& image) {
  cv::Mat3b result;
  cv::cvtColor(mat_of(image), result, cv::COLOR_RGBA2RGB);
  cv::cvtColor(result, result, cv::COLOR_RGB2HSV_FULL);
  return result;
}

Histogram histogram_of(const Image& image, const cv::Mat3b& hsv, int channel) {
  Histogram counts{};
  for (std::size_t i = 0; i < image.pixels().size(); ++i)
    counts[hsv(static_cast<int>(i))[channel]] += image.pixels()[i].a >= 128 ? 1 : 0;
  return counts;
}

// Hue is a circle, so its histogram is begun opposite its mean.
int start_of_hues(const Histogram& counts) {
  glm::dvec2 sum(0);
  for (int i = 0; i < 256; ++i)
    sum += glm::dvec2(std::cos(i * pi / 128), std::sin(i * pi / 128)) * counts[i];
  return static_cast<int>(std::lround(std::atan2(sum.y, sum.x) * 128 / pi + 128)) % 256;
}

std::array<uchar, 256> mapping_between(Histogram from, Histogram to, bool is_hue) {
  const int from_start = is_hue ? start_of_hues(from) : 0;
  const int to_start = is_hue ? start_of_hues(to) : 0;
  std::ranges::rotate(from, from.begin() + from_start);
  std::ranges::rotate(to, to.begin() + to_start);
  std::partial_sum(from.begin(), from.end(), from.begin());
  std::partial_sum(to.begin(), to.end(), to.begin());
  std::array<uchar, 256> mapping{};
  for (int i = 0; i < 256; ++i) {
    const double rank =
        (from[i] + (i > 0 ? from[i - 1] : 0)) / 2 / std::max(from.back(), 1.0) * to.back();
    mapping[(i + from_start) % 256] = static_cast<uchar>(
        std::ranges::lower_bound(to, std::max(rank, 0.5)) - to.begin() + to_start);
  }
  return mapping;
}

}  // namespace

void match_histograms(Image& texture, const Image& reference) {
  cv::Mat3b hsv = hsv_of(texture);
  const cv::Mat3b wanted = hsv_of(reference);
  for (int channel = 0; channel < 3; ++channel) {
    const auto mapping = mapping_between(histogram_of(texture, hsv, channel),
                                         histogram_of(reference, wanted, channel), channel == 0);
    for (cv::Vec3b& pixel : hsv) pixel[channel] = mapping[pixel[channel]];
  }
  cv::cvtColor(hsv, hsv, cv::COLOR_HSV2RGB_FULL);
  cv::Mat target = mat_of(texture);
  cv::mixChannels(hsv, target, {0, 0, 1, 1, 2, 2});
}

Retoucher::Retoucher(const Retouching& options, Warn warn)
    : options_(options), warn_(std::move(warn)) {
  check_option(options.triangles.value_or(4), ranges::triangles);
  if (options.match.empty()) return;
  reference_ = read_photo(options.match).image;
  if (std::ranges::none_of(reference_.pixels(), [](Rgba8 pixel) { return pixel.a >= 128; }))
    fail("{}: it is transparent all over", options.match);
}

std::shared_ptr<const Surface> Retoucher::retouched(const Surface& surface) {
  auto result = std::make_shared<Surface>(surface);
  Material& material = result->material;
  if (!options_.highlights) {
    material.specular = material.sheen = glm::vec3(0);
    material.metallic = material.clearcoat = 0;
  }
  if (auto& texture = result->textures[static_cast<std::size_t>(Slot::colour)];
      texture && !reference_.empty()) {
    material.colour = {1, 1, 1, material.colour.a};
    texture = textures_.get(texture, [&](const Texture& original) {
      auto matched = std::make_shared<Texture>(original);
      match_histograms(matched->image, reference_);
      return matched;
    });
  }
  return result;
}

// The largest draws come last, and make up for what the others could not reach.
void Retoucher::simplify(Frame& frame) {
  const auto count_in = [](const Draw* draw) {
    return draw->mesh ? count_of(Primitive::triangles, *draw->mesh) : 0;
  };
  std::vector<Draw*> order;
  order.reserve(frame.draws.size());
  for (Draw& draw : frame.draws) order.push_back(&draw);
  std::ranges::stable_sort(order, {}, count_in);
  auto wanted = static_cast<double>(*options_.triangles);
  auto left = static_cast<double>(frame.triangle_count());
  for (Draw* const draw : order) {
    const auto own = static_cast<double>(count_in(draw));
    if (own == 0) continue;
    Draw& simple =
        simplified_.get(draw->mesh, [](const Mesh&) { return BySurface(); })[draw->surface];
    if (!simple.surface)
      simple = simplified(*draw, static_cast<std::size_t>(std::max(wanted * own / left, 4.0)));
    const bool is_unchanged = simple.mesh == draw->mesh;
    std::tie(draw->mesh, draw->surface) = std::tie(simple.mesh, simple.surface);
    // An entry that held its own key would never be swept.
    if (is_unchanged) simple = {};
    wanted -= static_cast<double>(count_in(draw));
    left -= own;
  }
  std::erase_if(frame.draws, [](const Draw& draw) { return !draw.mesh; });
}

Frame Retoucher::apply(Frame frame) {
  simplified_.sweep();
  surfaces_.sweep();
  textures_.sweep();
  if (std::exchange(is_first_, false) && !reference_.empty() &&
      std::ranges::none_of(frame.draws, [](const Draw& draw) {
        return draw.surface->texture(Slot::colour) != nullptr;
      }))
    report(warn_, "the model has no colour texture to match to {}", options_.match);
  if (options_.triangles) simplify(frame);
  for (Draw& draw : frame.draws)
    draw.surface =
        surfaces_.get(draw.surface, [&](const Surface& surface) { return retouched(surface); });
  return frame;
}

}  // namespace epipole::ar
