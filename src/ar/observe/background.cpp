#include "ar/observe/background.h"

#include <numeric>
#include "base/colour.h"
#include "io/image/mats.h"

namespace epipole::ar {
namespace {

constexpr int grid_step = 8;
// The picture takes in slow changes after this many frames, and sudden ones such as shadows after
// that many renewals.
constexpr int renewal_frames = 12;
constexpr int max_age = 5;
// A camera counts as still once it has not moved for this many frames.
constexpr int still_frames = 30;

vision::Lens reduced_lens(const vision::Lens& lens) {
  constexpr int max_side = 400;
  const int factor = (std::max(lens.size.x, lens.size.y) + max_side - 1) / max_side;
  const glm::ivec2 size = glm::max(lens.size / factor, 1);
  const glm::dvec2 scale = glm::dvec2(size) / glm::dvec2(lens.size);
  return {size, lens.focal * scale, (lens.centre + 0.5) * scale - 0.5, lens.distortion};
}

// Returns the linear factor from one picture to the other, if a third of their pixels agree about
// it.
std::optional<glm::vec3> gain_between(const cv::Mat3b& before, const cv::Mat3b& now,
                                      const cv::Mat1b& where) {
  const SrgbTables& srgb = SrgbTables::get();
  std::vector<int> usable;
  std::vector<float> ratios;
  for (int i = 0, count = static_cast<int>(now.total()); i < count; i += 3) {
    const auto [least, most] =
        std::minmax({before(i)[0], before(i)[1], before(i)[2], now(i)[0], now(i)[1], now(i)[2]});
    if (where(i) == 0 || before(i)[1] < 24 || least == 0 || most > 250) continue;
    usable.push_back(i);
    ratios.push_back(srgb.decode(now(i)[1]) / srgb.decode(before(i)[1]));
  }
  if (usable.size() < 50) return std::nullopt;
  const float middle = quantile(ratios, 0.5);
  // Whole cells that something moves through are left out too, or a still model would flicker.
  constexpr int cell = 16;
  const int across = now.cols / cell + 1;
  std::vector<glm::dmat2x3> cells(static_cast<std::size_t>(across) * (now.rows / cell + 1),
                                  glm::dmat2x3(0));
  std::size_t agreeing = 0;
  for (std::size_t k = 0; k < usable.size(); ++k) {
    if (std::abs(ratios[k] - middle) > 0.12F * middle) continue;
    ++agreeing;
    const int i = usable[k];
    glm::dmat2x3& sums = cells[i / now.cols / cell * across + i % now.cols / cell];
    for (int channel = 0; channel < 3; ++channel) {
      sums[0][channel] += srgb.decode(before(i)[channel]);
      sums[1][channel] += srgb.decode(now(i)[channel]);
    }
  }
  if (3 * agreeing < usable.size()) return std::nullopt;
  std::erase(cells, glm::dmat2x3(0));
  std::ranges::sort(cells, {}, [](const glm::dmat2x3& sums) { return sums[1].g / sums[0].g; });
  const auto outer = std::ssize(cells) / 3;
  const glm::dmat2x3 sums =
      std::accumulate(cells.begin() + outer, cells.end() - outer, glm::dmat2x3(0));
  return sums[1] / sums[0];
}

cv::Mat3b brightened(const cv::Mat3b& picture, glm::vec3 gain) {
  const SrgbTables& srgb = SrgbTables::get();
  cv::Mat3b table(1, 256);
  for (int i = 0; i < 256; ++i) {
    const Rgba8 colour = srgb.encode(srgb.decode(static_cast<std::uint8_t>(i)) * gain);
    table(i) = {colour.r, colour.g, colour.b};
  }
  cv::Mat3b result;
  cv::LUT(picture, table, result);
  return result;
}

// The grid's points are the middles of squares of pixels, so resizing interpolates between them.
// It has one more on each side.
cv::Mat2f enlarged(const std::vector<glm::dvec2>& values, cv::Size grid, glm::ivec2 size) {
  cv::Mat2f coarse(grid);
  std::ranges::transform(values, coarse.begin(),
                         [](glm::vec2 value) { return cv::Vec2f(value.x, value.y); });
  cv::Mat2f fine;
  cv::resize(coarse, fine, grid * grid_step);
  return fine({grid_step, grid_step, size.x, size.y});
}

glm::dvec2 pixel_in_grid(int index, cv::Size grid) {
  return (glm::dvec2(glm::ivec2(index % grid.width, index / grid.width)) - 0.5) *
             double{grid_step} -
         0.5;
}

}  // namespace

Background::Background(const vision::Lens& lens, glm::dvec2 sheet, std::vector<Sample> samples)
    : lens_(reduced_lens(lens)),
      sheet_(sheet),
      samples_(std::move(samples)),
      grid_(lens_.size.x / grid_step + 3, lens_.size.y / grid_step + 3),
      rays_(grid_.area()) {
  for (int i = 0; i < grid_.area(); ++i) rays_[i] = pixel_in_grid(i, grid_);
  rays_ = lens_.rays_of(rays_);
}

cv::Mat3b Background::reduced(const Image& frame) const {
  cv::Mat small;
  cv::resize(mat_of(frame), small, {lens_.size.x, lens_.size.y}, 0, 0, cv::INTER_AREA);
  cv::Mat3b result;
  cv::cvtColor(small, result, cv::COLOR_RGBA2RGB);
  return result;
}

Background::Warped Background::warped(const cv::Mat3b& picture, const vision::BoardPose& from,
                                      const vision::BoardPose& to) const {
  const std::vector<glm::dvec2> pixels = earlier_pixels(rays_, to, from, lens_);
  // The pose is surest near the board, and so in the picture's middle.
  const glm::dvec2 middle = glm::dvec2(lens_.size) / 2.0;
  double moved = 0;
  for (int i = 0; i < grid_.area(); ++i) {
    if (glm::distance(pixel_in_grid(i, grid_), middle) < 0.6 * glm::length(middle))
      moved = std::max(moved, glm::distance(pixels[i], pixel_in_grid(i, grid_)));
  }
  if (moved < 0.5) return {picture, cv::Mat1b(picture.size(), 255)};
  Warped result{{}, {}, enlarged(pixels, grid_, lens_.size)};
  cv::remap(picture, result.picture, result.map, cv::noArray(), cv::INTER_LINEAR,
            cv::BORDER_REPLICATE);
  cv::inRange(result.map, cv::Scalar(0, 0), cv::Scalar(picture.cols - 1, picture.rows - 1),
              result.known);
  return result;
}

cv::Mat1b Background::sheet_at(const vision::BoardPose& pose) const {
  const glm::dmat3 place_from_ray = glm::inverse(pose.ray_from_place());
  std::vector<glm::dvec2> places(rays_.size());
  std::ranges::transform(rays_, places.begin(), [&](glm::dvec2 ray) {
    return vision::place_along(ray, place_from_ray).value_or(glm::dvec2(1e6));
  });
  cv::Mat1b inside;
  cv::inRange(enlarged(places, grid_, lens_.size), cv::Scalar(-sheet_.x / 2, -sheet_.y / 2),
              cv::Scalar(sheet_.x / 2, sheet_.y / 2), inside);
  return inside;
}

// Where two thirds of the samples agree with one another, they show the background.
void Background::begin(const cv::Mat3b& now, const vision::BoardPose& pose) {
  std::vector<Warped> views;
  constexpr std::size_t max_samples = 11;
  const std::size_t count = std::min(samples_.size(), max_samples);
  for (std::size_t i = 0; i < count; ++i) {
    const Sample& sample = samples_[i * samples_.size() / count];
    Warped& view = views.emplace_back(warped(reduced(sample.frame), sample.pose, pose));
    view.picture = brightened(view.picture,
                              gain_between(view.picture, now, view.known).value_or(glm::vec3(1)));
  }
  samples_ = {};
  picture_ = now.clone();
  std::vector<cv::Vec3b> colours;
  for (int i = 0, pixels = static_cast<int>(now.total()); i < pixels && count >= 5; ++i) {
    colours.clear();
    for (const Warped& view : views) {
      if (view.known(i) != 0) colours.push_back(view.picture(i));
    }
    if (colours.size() < 5) continue;
    const auto middle = colours.begin() + std::ssize(colours) / 2;
    std::ranges::nth_element(colours, middle, {}, [](const cv::Vec3b& colour) {
      return colour[0] + colour[1] + colour[2];
    });
    const auto is_near = [&](const cv::Vec3b& colour) {
      return cv::norm(cv::Vec3i(colour) - cv::Vec3i(*middle), cv::NORM_INF) < 14;
    };
    if (!is_near(now(i)) && 3 * std::ranges::count_if(colours, is_near) >= 2 * std::ssize(colours))
      picture_(i) = *middle;
  }
  pose_ = pose;
  ages_ = cv::Mat1b::zeros(now.size());
  gain_ = glm::vec3(1);
  frames_since_renewal_ = 0;
}

void Background::renew(const Foreground::Pictures& pictures, const cv::Mat2f& map,
                       const Foreground& foreground) {
  if (!map.empty()) cv::remap(ages_.clone(), ages_, map, cv::noArray(), cv::INTER_NEAREST);
  cv::Mat1b kept = cv::Mat1b::zeros(ages_.size());
  if (!foreground.changed().empty()) {
    ages_ = (ages_ + 1) & foreground.changed();
    // Off the sheet, a moving camera changes the picture for good.
    kept = foreground.changed() & (ages_ <= max_age) & pictures.trusted;
  }
  if (!foreground.things().empty()) kept |= foreground.things();
  // A thing's blurred edge is too faint to count as a change.
  cv::dilate(kept, kept, cv::Mat1b::ones(5, 5));
  picture_ = pictures.now.clone();
  pictures.background.copyTo(picture_, kept & pictures.known);
  gain_ = glm::vec3(1);
  frames_since_renewal_ = 0;
}

Background::Comparison Background::compare(const Image& frame, const vision::BoardPose& pose,
                                           bool sees_sheet, bool finds_things) {
  const cv::Mat3b now = reduced(frame);
  if (picture_.empty()) begin(now, pose);
  const Warped view = warped(picture_, pose_, pose);
  frames_until_still_ = view.map.empty() ? std::max(frames_until_still_ - 1, 0) : still_frames;
  const cv::Mat1b trusted =
      frames_until_still_ == 0 ? view.known : cv::Mat1b(view.known & sheet_at(pose));
  // A covered sheet says nothing of the exposure.
  std::optional<glm::vec3> found =
      gain_between(view.picture, now, sees_sheet ? trusted : view.known);
  if (!found && sees_sheet) found = gain_between(view.picture, now, view.known);
  const glm::vec3 gain = found.value_or(gain_);
  Comparison result{gain / std::exchange(gain_, gain)};
  cv::Mat1b inner;
  cv::erode(trusted, inner, cv::Mat1b::ones(9, 9), {-1, -1}, 1, cv::BORDER_CONSTANT, 0);
  // Whatever is there in the first frame has come in before the clip began.
  if (recent_.empty()) inner = recent_ = cv::Mat1b::zeros(now.size());
  const Foreground::Pictures pictures{
      now,     brightened(view.picture, gain), view.known, trusted, ~inner,
      recent_, frames_until_still_ > 0};
  if (finds_things) result.foreground = Foreground(pictures);
  recent_ -= 1;
  if (!result.foreground.things().empty())
    recent_.setTo(renewal_frames, result.foreground.things());
  if (result.foreground.has_lost_background()) {
    begin(now, pose);
  } else if (++frames_since_renewal_ >= renewal_frames ||
             cv::countNonZero(view.known) < 0.85 * static_cast<double>(now.total())) {
    renew(pictures, view.map, result.foreground);
    pose_ = pose;
  }
  return result;
}

}  // namespace epipole::ar
