#include "ar/capture/post_shadow.h"

#include <opencv2/core/optim.hpp>

#include "ar/capture/lights.h"
#include "base/geometry.h"
#include "base/parallel.h"

namespace epipole::ar {
namespace {

using namespace light_card;

// A guess holds the way from the post's top to its shadow, and the lamp's radius in degrees.
using Guess = glm::dvec3;

glm::dvec3 towards_of(const Guess& guess) {
  return glm::normalize(glm::dvec3(-guess.x, -guess.y, post_height));
}

/// Explains a field as a smooth light, less a shadow of some depth.
class ShadowFit {
 public:
  explicit ShadowFit(const std::vector<FieldPoint>& field)
      : field_(field), smooth_(static_cast<int>(field.size()), 4) {
    cv::Mat1f colours(smooth_.rows, 3);
    for (int i = 0; i < smooth_.rows; ++i) {
      // The last term is about the share of the room that the post hides.
      const glm::vec2 place = field[i].place / static_cast<float>(post_height);
      const float away = std::max(glm::length(place) - 0.2F, 0.1F);
      const std::array terms{1.0F, place.x, place.y, 1 / (away * (1 + away * away))};
      std::ranges::copy(terms, smooth_[i]);
      for (int k = 0; k < 3; ++k) colours(i, k) = field[i].colour[k];
    }
    cv::invert(smooth_, fitter_, cv::DECOMP_SVD);
    colours_ = colours;
    rest_ = colours - smooth_ * (fitter_ * colours);
  }

  /// Holds the outcome of one guess.
  struct Result {
    /// This part of what the smooth light leaves is explained by the shadow.
    double explained = 0;
    glm::vec3 share{0};
  };

  /// The lamp is sampled in `count` directions.
  [[nodiscard]] Result test(const Guess& guess, int count) const {
    const cv::Mat1f shadow = shadow_of(guess, count);
    const cv::Mat1f own = shadow - smooth_ * (fitter_ * shadow);
    const double squares = own.dot(own);
    if (squares < 1) return {};
    const cv::Mat1f depths = -own.t() * rest_ / squares;
    const cv::Mat1f lit = fitter_.row(0) * (colours_ + shadow * depths);
    Result result{
        .explained = depths(1) > 0 ? depths.dot(depths) * squares / (rest_.dot(rest_) + 1e-12) : 0};
    for (int k = 0; k < 3; ++k)
      result.share[k] = std::clamp(depths(k) / std::max(lit(k), 1e-6F), 0.0F, 0.95F);
    return result;
  }

 private:
  [[nodiscard]] cv::Mat1f shadow_of(const Guess& guess, int count) const {
    // Each sample is also moved by up to this, as the camera and its codec blur the picture.
    constexpr double blur = 0.0009;
    constexpr double golden_angle = 2.39996;
    const glm::dmat3 axes = axes_facing(towards_of(guess), {0, 0, 1});
    const double radius = std::tan(glm::radians(std::min(std::abs(guess.z), 45.0)));
    const auto on_disc = [&](int i) {
      return glm::dvec2(std::cos(i * golden_angle), std::sin(i * golden_angle)) *
             std::sqrt((i + 0.5) / count);
    };
    cv::Mat1f shadow(smooth_.rows, 1, 0.0F);
    for (int k = 0; k < count; ++k) {
      const glm::dvec3 way = axes * glm::dvec3(on_disc(k) * radius, 1);
      const glm::vec2 offset = glm::dvec2(way) * (post_height / std::max(way.z, 0.02));
      const glm::vec2 shift = on_disc((k * 7 + 3) % count) * blur;
      for (int i = 0; i < shadow.rows; ++i)
        shadow(i) +=
            is_behind_post(field_[i].place + shift, offset) ? 1.0F / static_cast<float>(count) : 0;
    }
    return shadow;
  }

  const std::vector<FieldPoint>& field_;
  /// These are the terms of the smooth light, and the matrix that fits them.
  cv::Mat1f smooth_;
  cv::Mat1f fitter_;
  /// These are the colours, and what the smooth light leaves of them.
  cv::Mat1f colours_;
  cv::Mat1f rest_;
};

constexpr int lamp_samples = 24;

/// Lets OpenCV's simplex search improve a guess.
struct Misfit final : cv::MinProblemSolver::Function {
  explicit Misfit(const ShadowFit& given) : fit(given) {}
  [[nodiscard]] int getDims() const override { return 3; }
  [[nodiscard]] double calc(const double* x) const override {
    return -fit.test({x[0] / 1000, x[1] / 1000, x[2]}, lamp_samples).explained;
  }
  const ShadowFit& fit;
};

}  // namespace

bool is_behind_post(glm::vec2 place, glm::vec2 offset, float margin) {
  // The way must meet the square's shadow along each of the three axes that could part them.
  const float half = static_cast<float>(post_side) / 2 + margin;
  const glm::vec2 gap = glm::abs(place + offset / 2.0F) - glm::abs(offset) / 2.0F;
  return gap.x < half && gap.y < half &&
         std::abs(place.x * offset.y - place.y * offset.x) <=
             half * (std::abs(offset.x) + std::abs(offset.y));
}

CardReading fit_post_shadow(const std::vector<FieldPoint>& field) {
  const ShadowFit fit(field);
  std::vector<Guess> guesses;
  for (const double length : {0.006, 0.012, 0.02, 0.03, 0.042, 0.056}) {
    for (int degrees = 0; degrees < 360; degrees += 10)
      guesses.emplace_back(length * std::cos(degrees * pi / 180),
                           length * std::sin(degrees * pi / 180), 6);
  }
  std::vector<double> scores(guesses.size());
  parallel_for(guesses.size(),
               [&](std::size_t i) { scores[i] = fit.test(guesses[i], 4).explained; });
  const Guess start = guesses[std::ranges::max_element(scores) - scores.begin()];
  // The search counts in millimetres and degrees.
  cv::Mat1d best = (cv::Mat1d(1, 3) << 1000 * start.x, 1000 * start.y, start.z);
  cv::DownhillSolver::create(cv::makePtr<Misfit>(fit), cv::Mat1d(1, 3, 6.0),
                             {cv::TermCriteria::MAX_ITER | cv::TermCriteria::EPS, 120, 1e-5})
      ->minimize(best);
  const Guess guess(best(0) / 1000, best(1) / 1000, best(2));
  const ShadowFit::Result result = fit.test(guess, lamp_samples);

  using enum CardReading::Outcome;
  if (result.explained < 0.5 || luminance_of(result.share) < 0.08F) return {no_shadow};
  const bool fits = glm::length(glm::dvec2(guess)) + post_side / 2 < field_radius;
  return {fits ? measured : too_long,
          {towards_of(guess), std::clamp(std::abs(guess.z), 0.3, 45.0), result.share}};
}

}  // namespace epipole::ar
