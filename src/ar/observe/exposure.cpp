#include "ar/observe/exposure.h"

#include "ar/capture/lights.h"
#include "ar/capture/sampling.h"
#include "base/geometry.h"
#include "io/image/mats.h"

namespace epipole::ar {
namespace {

using vision::Quad;

constexpr float paper_albedo = 0.82F;
constexpr float ink_albedo = 0.04F;

// `along` runs from 0 to 1 on one side of a marker, and `out` is in markers' widths.
glm::dvec2 beside(const Quad& quad, std::size_t side, double along, double out) {
  const glm::dvec2 near = glm::mix(quad[side], quad[(side + 1) % 4], along);
  const glm::dvec2 far = glm::mix(quad[(side + 3) % 4], quad[(side + 2) % 4], along);
  return near + (near - far) * out;
}

template <class Visit>
void for_each_edge(const vision::Sighting& sighting, Visit visit) {
  for (const auto& [id, quad] : sighting) {
    for (std::size_t side = 0; side < 4; ++side) {
      for (const double along : {0.3, 0.5, 0.7})
        visit([&, &corners = quad](double out) { return beside(corners, side, along, out); });
    }
  }
}

// Returns the mean of the colours that rank from `from` to `to` in brightness, on a scale of 0 to
// 1.
glm::vec3 mean_of_ranks(std::vector<glm::vec3> colours, double from, double to) {
  std::ranges::sort(colours, {}, luminance_of<float>);
  const auto count = static_cast<double>(colours.size());
  glm::vec4 sum(0);
  for (auto i = static_cast<std::size_t>(from * count); static_cast<double>(i) < to * count; ++i)
    sum += glm::vec4(colours[i], 1);
  return glm::vec3(sum) / sum.w;
}

template <class Visit>
void for_some_pixels(const Image& frame, Visit visit) {
  const int step = std::max(frame.width() / 80, 1);
  for (int y = 0; y < frame.height(); y += step) {
    for (int x = 0; x < frame.width(); x += step)
      visit(glm::dvec2(x, y), SrgbTables::get().decode(frame.at(x, y)));
  }
}

float largest_of(glm::vec3 colour) { return std::max({colour.r, colour.g, colour.b}); }

// The world is taken to be a fifth as bright as white on the whole, and its bright parts to be
// grey.
glm::vec3 white_of_frame(const Image& frame) {
  constexpr double mean_scene_albedo = 0.22;
  glm::dvec3 powers(1e-12);
  glm::dvec2 brightness(0);
  for_some_pixels(frame, [&](glm::dvec2 /*pixel*/, glm::vec3 colour) {
    brightness += glm::dvec2(luminance_of(colour), 1);
    if (largest_of(colour) < 0.97F) powers += glm::pow(glm::dvec3(colour), glm::dvec3(5));
  });
  const glm::vec3 tint = glm::pow(powers, glm::dvec3(0.2));
  // Only half of that tint is used, as the rest is more likely to be the objects' own colour.
  const glm::vec3 balance = glm::sqrt(tint / luminance_of(tint));
  return balance / luminance_of(balance) *
         static_cast<float>(std::clamp(brightness.x / brightness.y / mean_scene_albedo, 0.02, 1.4));
}

// Returns the variance of the Gaussian that would blur an edge this much. A blurred step's steepest
// slope is its height, divided by the deviation times the root of two pi.
double variance_of(const Image& frame, glm::dvec2 edge, glm::dvec2 way, double reach) {
  const auto level = [&](double offset) {
    return std::sqrt(luminance_of(linear_at(frame, edge + way * offset)));
  };
  double steepest = 1e-6;
  for (int step = -4; step <= 4; ++step)
    steepest = std::max<double>(steepest, level(step / 4.0 + 0.5) - level(step / 4.0 - 0.5));
  return std::pow(std::clamp((level(reach) - level(-reach)) / steepest, 0.0, 2 * reach), 2) /
         (2 * pi);
}

// Pixels, resampling and the measurement itself account for this much of an edge's variance.
constexpr double inherent_variance = 0.45;

// Returns the blur of the sharpest of the picture's strong edges.
double blur_of_frame(const Image& frame) {
  cv::Mat1s across;
  cv::Mat1s down;
  cv::Mat1b edges;
  cv::spatialGradient(grey_of(frame), across, down);
  cv::Canny(across, down, edges, 60, 120);
  std::vector<cv::Point> points;
  cv::findNonZero(edges, points);
  std::vector<double> variances;
  constexpr double reach = 5;
  for (std::size_t i = 0; i < points.size(); i += points.size() / 500 + 1) {
    const glm::dvec2 at = vector_of(points[i]);
    const glm::dvec2 way = glm::normalize(glm::dvec2(across(points[i]), down(points[i])));
    // A thin line has no step from one side to the other.
    if (luminance_of(linear_at(frame, at + way * reach)) >
        1.5F * luminance_of(linear_at(frame, at - way * reach)))
      variances.push_back(variance_of(frame, at, way, reach));
  }
  if (variances.size() < 20) return 0;
  return std::sqrt(std::max(quantile(variances, 0.35) - inherent_variance, 0.0));
}

// Even a grey scene shows some colour to a colour camera, if only as noise. A blank frame shows
// nothing.
std::optional<bool> lacks_colour(const Image& frame) {
  int coloured = 0;
  std::pair<int, int> range(255, 0);
  const std::span pixels = frame.pixels();
  for (std::size_t i = 0; i < pixels.size(); i += pixels.size() / 5003 + 1) {
    const auto [least, most] = std::minmax({pixels[i].r, pixels[i].g, pixels[i].b});
    coloured += most - least > 3 ? 1 : 0;
    range = {std::min<int>(range.first, least), std::max<int>(range.second, most)};
  }
  return range.second - range.first < 16 ? std::nullopt : std::optional(coloured < 3);
}

}  // namespace

void ExposureMeter::measure_blur(const Image& frame, const vision::Sighting& sighting,
                                 Exposure& exposure) {
  // A smear of length 1 measures as about this variance.
  constexpr double smear_variance = 0.11;
  std::vector<glm::dvec2> edges;
  // Earlier frames count for less and less in the fit.
  constexpr double kept_each_frame = 0.98;
  for (double& sum : sums_) sum *= kept_each_frame;
  for (const auto& [id, quad] : sighting) {
    const auto last = last_sighting_.find(id);
    for (std::size_t side = 0; side < 4; ++side) {
      const glm::dvec2 edge = beside(quad, side, 0.5, 0);
      const glm::dvec2 across = beside(quad, side, 0.5, 1) - edge;
      const double reach = std::clamp(0.1 * glm::length(across), 2.0, 12.0);
      const double variance = variance_of(frame, edge, glm::normalize(across), reach);
      const double moved =
          last == last_sighting_.end()
              ? 0
              : glm::dot(edge - beside(last->second, side, 0.5, 0), glm::normalize(across));
      const double square = moved * moved;
      edges.emplace_back(square, variance);
      // A longer smear would not fit between the edge and the next.
      if (last == last_sighting_.end() || std::abs(moved) > 3 * reach) continue;
      sums_ = {sums_[0] + 1, sums_[1] + square, sums_[2] + square * square, sums_[3] + variance,
               sums_[4] + square * variance};
    }
  }
  last_sighting_ = sighting;
  // The usual shutter counts as much as twenty edges that move by three pixels.
  constexpr double prior = 20 * 81;
  const double count = std::max(sums_[0], 1.0);
  const double slope = std::clamp((sums_[4] - sums_[1] * sums_[3] / count +
                                   prior * smear_variance * usual_shutter * usual_shutter) /
                                      (sums_[2] - sums_[1] * sums_[1] / count + prior),
                                  0.0, smear_variance);
  exposure.shutter = std::sqrt(slope / smear_variance);
  std::vector<double> at_rest(edges.size());
  std::ranges::transform(edges, at_rest.begin(),
                         [&](glm::dvec2 edge) { return edge.y - slope * edge.x; });
  exposure.blur = std::sqrt(std::max(quantile(at_rest, 0.5) - inherent_variance, 0.0));
}

Exposure ExposureMeter::read_markers(const Image& frame, const vision::Sighting& sighting) {
  Exposure now;
  std::vector<glm::vec3> outside;
  std::vector<glm::vec3> inside;
  for_each_edge(sighting, [&](const auto& place) {
    for (const double out : {0.08, 0.16}) outside.push_back(linear_at(frame, place(out)));
    inside.push_back(linear_at(frame, place(-0.06)));
  });
  const glm::vec3 paper = mean_of_ranks(outside, 0.5, 0.9);
  basis_ = largest_of(paper) < 0.95F ? Basis::paper : Basis::clipped_paper;
  now.white = paper / paper_albedo;
  if (basis_ == Basis::clipped_paper) {
    const glm::vec3 guess = white_of_frame(frame);
    now.white = guess * std::max(luminance_of(now.white) / luminance_of(guess), 1.0F);
  }
  // Blur spills paper into the ink too, so only half of what is too much counts as flare.
  const float flare =
      (luminance_of(mean_of_ranks(inside, 0.05, 0.3)) / luminance_of(now.white) - ink_albedo) / 2;
  now.black = now.white * std::clamp(flare, 0.0F, 0.05F);
  now.white = glm::max(now.white - now.black, 1e-4F);
  measure_blur(frame, sighting, now);
  return now;
}

Exposure ExposureMeter::measure(const Image& frame, const vision::Sighting& sighting,
                                glm::vec3 gain) {
  if (!last_) {
    last_ = sighting.empty()
                ? Exposure{.white = white_of_frame(frame), .blur = blur_of_frame(frame)}
                : read_markers(frame, sighting);
  } else {
    last_->white *= gain;
    last_->black *= gain;
    const Exposure now = sighting.empty() ? *last_ : read_markers(frame, sighting);
    // The gain is prompt and steady. The paper only keeps its errors from adding up.
    constexpr float share = 0.1F;
    last_ = {glm::mix(last_->white, now.white, share), glm::mix(last_->black, now.black, share),
             glm::mix(last_->blur, now.blur, double{share}), now.shutter, last_->is_grey};
  }
  if (!has_seen_colour_) {
    const std::optional<bool> is_grey = lacks_colour(frame);
    has_seen_colour_ = !is_grey.value_or(true);
    last_->is_grey = is_grey.value_or(last_->is_grey);
  }
  // A change of under a quarter of a level is not followed, or a still model would flicker.
  constexpr float play = 0.004F;
  if (shown_white_ == glm::vec3(0)) shown_white_ = last_->white;
  shown_white_ = glm::clamp(shown_white_, last_->white * (1 - play), last_->white * (1 + play));
  Exposure shown = *last_;
  shown.white = shown_white_;
  return shown;
}

glm::vec3 albedo_around(const Image& frame, glm::dvec2 pixel, const Exposure& exposure) {
  glm::dvec4 sum(0);
  for_some_pixels(frame, [&](glm::dvec2 other, glm::vec3 colour) {
    sum += glm::dvec4(colour, 1) /
           (1 + std::pow(glm::distance(other, pixel) / (0.2 * frame.width()), 4));
  });
  // The albedo is rounded coarsely, so that what is baked for one clip serves the next.
  return glm::round(glm::clamp(glm::vec3(sum / sum.w) / exposure.white, 0.03F, paper_albedo) *
                    40.0F) /
         40.0F;
}

}  // namespace epipole::ar
