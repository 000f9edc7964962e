#include "ar/composite/flicker.h"

#include <numbers>

#include "io/image/mats.h"

namespace epipole::ar {
namespace {

constexpr int block_side = 4;
constexpr std::uint32_t old_frames = 16;
// A larger change is that of something moving.
constexpr int max_noise_step = 14;

// This is the mixing function of SplitMix64, so the noise depends only on the seed, the frame and
// the place.
std::uint32_t hashed(std::uint64_t frame, int x, int y) {
  std::uint64_t bits = frame * 0x9E3779B97F4A7C15 +
                       (static_cast<std::uint64_t>(y) << 32 | static_cast<std::uint32_t>(x));
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return static_cast<std::uint32_t>(bits >> 32);
}

glm::ivec3 levels_of(Rgba8 pixel) { return {pixel.r, pixel.g, pixel.b}; }
int largest_step(glm::ivec3 step) {
  return std::max({std::abs(step.r), std::abs(step.g), std::abs(step.b)});
}
double trace_of(const glm::dmat3& matrix) { return matrix[0][0] + matrix[1][1] + matrix[2][2]; }

bool is_plain(const Image& frame, glm::ivec2 at) {
  const auto step = [&](int dx, int dy) {
    return largest_step(levels_of(frame.at(at.x + dx, at.y + dy)) -
                        levels_of(frame.at(at.x - dx, at.y - dy)));
  };
  return std::max({step(2, 0), step(0, 2), step(2, 2), step(2, -2)}) <= max_noise_step;
}

// Returns about a thousand pixels in and round a rectangle, none of them at the frame's edge or
// near a passer-by.
std::vector<glm::dvec2> pixels_round(const Rect& model, glm::ivec2 size, const cv::Mat1b& changed) {
  const Rect area = model.grown(model.size() / 3 + 8).within({{2, 2}, size - 2});
  // An odd step meets all places in a codec's blocks.
  const int step = static_cast<int>(std::sqrt(static_cast<double>(area.area()) / 1200)) | 1;
  std::vector<glm::dvec2> pixels;
  for (int y = area.low.y; y < area.high.y; y += step) {
    for (int x = area.low.x; x < area.high.x; x += step) {
      if (changed.empty() || changed(y * changed.rows / size.y, x * changed.cols / size.x) == 0)
        pixels.emplace_back(x, y);
    }
  }
  return pixels;
}

/// Says how one pixel differs from an earlier frame's.
struct Step {
  glm::ivec2 pixel;
  glm::ivec3 levels;
  glm::dvec3 change;
  /// This is the mean size of the change, less what the exposure explains.
  double size;
  bool moves;
};

// Drops each ninth of the area that changes far more than the others, as slowly moving hair does.
void drop_busy_parts(std::vector<Step>& steps) {
  Rect area;
  for (const Step& step : steps) area = area.with({step.pixel, step.pixel + 1});
  const auto part_of = [&](const Step& step) {
    const glm::ivec2 part = (step.pixel - area.low) * 3 / area.size();
    return part.y * 3 + part.x;
  };
  std::array<glm::dvec2, 9> sums{};
  for (const Step& step : steps) sums[part_of(step)] += glm::dvec2(step.size, 1);
  std::vector<double> means;
  for (const glm::dvec2 sum : sums) {
    if (sum.y >= 10) means.push_back(std::max(sum.x / sum.y, 0.0));
  }
  if (means.empty()) return;
  const double most = 4 * quantile(means, 0.45) + 0.25;
  std::erase_if(steps, [&](const Step& step) {
    return sums[part_of(step)].x > most * sums[part_of(step)].y;
  });
}

}  // namespace

Flicker::Flicker(const vision::Lens& lens, const std::optional<NoiseModel>& given, bool is_renewed,
                 std::uint32_t seed)
    : lens_(lens),
      is_given_(given.has_value()),
      is_renewed_(is_renewed),
      grain_(given.value_or(NoiseModel{})),
      seed_(seed),
      noise_(lens.size) {}

std::optional<Flicker::Change> Flicker::change_since(const Earlier& earlier, const Image& frame,
                                                     const Moment& moment,
                                                     const std::vector<glm::dvec2>& pixels) const {
  if (earlier.frame.empty()) return std::nullopt;
  const std::vector<glm::dvec2> before =
      earlier_pixels(lens_.rays_of(pixels), moment.pose, earlier.pose, lens_);
  // The model follows the exposure by itself, which moves its levels by about this part.
  const glm::dvec3 drift =
      glm::pow(glm::dvec3(moment.exposure.white / earlier.white), glm::dvec3(1 / 2.2)) - 1.0;
  std::vector<Step> steps;
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    if (before[i] != glm::clamp(before[i], glm::dvec2(0), glm::dvec2(frame.size() - 3))) continue;
    const glm::ivec2 now = pixels[i];
    const glm::ivec2 then = glm::round(before[i]);
    const auto step_at = [&](int offset) -> glm::dvec3 {
      return levels_of(frame.at(now.x + offset, now.y + offset)) -
             levels_of(earlier.frame.at(then.x + offset, then.y + offset));
    };
    // Where the picture moves, only plain parts can be compared. Their shading changes too, but
    // that is the same for a neighbour.
    const bool moves = glm::distance(before[i], pixels[i]) > 0.1;
    if (moves && !is_plain(frame, now)) continue;
    const glm::ivec3 levels = levels_of(frame.at(now.x, now.y));
    const glm::dvec3 step = moves ? (step_at(0) - step_at(2)) / std::numbers::sqrt2 : step_at(0);
    const glm::dvec3 expected = moves ? glm::dvec3(0) : glm::dvec3(levels) * drift;
    if (largest_step(step - expected) > max_noise_step || largest_step(levels) > 250) continue;
    const glm::dvec3 own = glm::abs(step) - glm::abs(expected);
    steps.push_back({now, levels, step - glm::round(expected), (own.r + own.g + own.b) / 3, moves});
  }
  drop_busy_parts(steps);
  if (steps.size() < 30) return std::nullopt;
  const auto count = static_cast<double>(steps.size());
  Change change;
  glm::dvec3 colour(0);
  for (const Step& step : steps) {
    change.mean_size += step.size / count;
    change.covariance += glm::outerProduct(step.change, step.change) / (2 * count);
    colour += step.levels;
  }
  const glm::u8vec3 mean = colour / count;
  return Change{std::max(change.mean_size, 0.0),
                change.covariance,
                {mean.r, mean.g, mean.b},
                2 * std::ranges::count_if(steps, &Step::moves) > std::ssize(steps)};
}

void Flicker::follow(const glm::dmat3& covariance) {
  // A rise is followed at once, or the noise could not flicker enough.
  const double share = trace_of(covariance) > 1.5 * trace_of(covariance_) ? 0.7 : 0.1;
  covariance_ = covariance_ * (1 - share) + covariance * share;
  if (std::abs(trace_of(covariance_) - trace_of(grain_covariance_)) <=
      0.15 * trace_of(grain_covariance_))
    return;
  grain_ = Grain({{128, grain_covariance_ = covariance_}});
}

void Flicker::measure(const Image& frame, const Moment& moment, const Rect& model) {
  ++frames_;
  if (is_renewed_) return;
  if (frames_ == 1 && !is_given_) {
    const NoiseModel spatial = noise_in(frame);
    if (!spatial.empty()) follow(covariance_ = spatial[0].covariance);
  }
  const cv::Mat1b& changed = moment.foreground.changed();
  if (!changed.empty()) {
    cv::Mat1b near;
    cv::erode(changed, near, cv::Mat1b::ones(3, 3));
    cv::dilate(near, near, cv::Mat1b::ones(17, 17));
    near &= old_frames;
    disturbed_ = disturbed_.empty() ? near : cv::Mat1b(cv::max(disturbed_ - 1, near));
  }
  std::vector<glm::dvec2> pixels = pixels_round(model, frame.size(), disturbed_);
  if (pixels.size() < 200) pixels = pixels_round(model, frame.size(), changed);
  const auto recent = change_since(last_, frame, moment, pixels);
  const auto slow = is_given_ ? std::nullopt : change_since(old_, frame, moment, pixels);
  if (recent && recent->moves && !is_given_) {
    // Kept noise would slide over a moving model, so all of it counts as flicker. Two Gaussian
    // samples differ by 1.128 deviations on average.
    const double variance = std::pow(recent->mean_size / 1.128, 2);
    follow(recent->covariance * (3 * variance / std::max(trace_of(recent->covariance), 1e-9)));
  } else if (slow && !slow->moves) {
    follow(slow->covariance);
  }
  // A key frame changes more than one renewal can, so the next frame makes up for it.
  if (recent) {
    renewal_ = (frames_ > 3 && !recent->moves ? std::clamp(renewal_ - 1, 0.0, 1.0) : 0) +
               recent->mean_size / std::max(grain_.mean_change(recent->mean_colour), 1e-6);
  }
  if (frames_ % old_frames == 2) old_ = last_;
  last_.frame = frame;
  last_.pose = moment.pose;
  last_.white = moment.exposure.white;
}

Rgba8 Flicker::added_to(Rgba8 pixel, int x, int y) {
  const std::uint64_t frame = std::uint64_t{seed_} << 32 | frames_;
  glm::i8vec4& noise = noise_.at(x, y);
  const bool was_drawn = frames_ > 1 && noise.w == static_cast<std::int8_t>(frames_ - 1);
  if (!was_drawn || hashed(~frame, x / block_side, y / block_side) < renewal_ * 0x1p32)
    noise = {grain_.noise_for(pixel, hashed(frame, x, y)), 0};
  noise.w = static_cast<std::int8_t>(frames_);
  const glm::u8vec3 sum = glm::clamp(levels_of(pixel) + glm::ivec3(noise), 0, 255);
  return {sum.r, sum.g, sum.b, pixel.a};
}

}  // namespace epipole::ar
