#include "ar/capture/noise.h"

#include "base/fail.h"
#include "base/json.h"
#include "base/parallel.h"
#include "io/image/mats.h"
#include "io/provenance.h"
#include "platform/file.h"

namespace epipole::ar {
namespace {

constexpr int block = 8;
constexpr int level_count = 8;

glm::dvec3 values_of(Rgba8 pixel) { return {pixel.r, pixel.g, pixel.b}; }
double brightness_of(const glm::dvec3& values) { return (values.r + values.g + values.b) / 3; }
int level_of(double brightness) { return static_cast<int>(brightness * level_count / 256); }

/// Adds up the noise samples of one level of brightness.
struct Tally {
  double count = 0;
  double brightness = 0;
  glm::dmat3 products{0};
};

NoiseModel model_of(const std::array<Tally, level_count>& tallies) {
  NoiseModel model;
  constexpr int min_samples_in_level = 500;
  for (const Tally& tally : tallies) {
    if (tally.count >= min_samples_in_level)
      model.push_back({tally.brightness / tally.count, tally.products / tally.count});
  }
  return model;
}

cv::Mat1f median_of(const std::vector<cv::Mat>& greys) {
  cv::Mat1f median(greys[0].size());
  parallel_rows(median.rows, [&](int y) {
    std::vector<uchar> values(greys.size());
    for (int x = 0; x < median.cols; ++x) {
      std::ranges::transform(greys, values.begin(),
                             [&](const cv::Mat& grey) { return grey.at<uchar>(y, x); });
      median(y, x) = quantile(values, 0.5);
    }
  });
  return median;
}

cv::Mat1f by_blocks(const cv::Mat& picture) {
  cv::Mat1f blocks;
  cv::resize(picture, blocks, picture.size() / block, 0, 0, cv::INTER_AREA);
  return blocks;
}

// Returns what a change of exposure or light has added to each pixel of a frame. It is a smooth
// multiple of the usual picture, plus a constant, fitted to the pixels that are near to that.
cv::Mat1f drift_of(const cv::Mat1f& frame, const cv::Mat1f& usual) {
  // Smaller cells would take some of a codec's noise for drift.
  constexpr int cell = 32;
  const cv::Mat1f difference = frame - usual;
  const cv::Mat1f ratio = (frame + 10) / (usual + 10);
  const float gain = quantile(std::vector<float>(ratio.begin(), ratio.end()), 0.5);
  cv::Mat1f weight;
  cv::Mat(cv::abs(frame + 10 - (usual + 10) * gain) < 16)
      .convertTo(weight, CV_32F, 1.0 / 255, 1e-4);
  const auto mean_of = [&](const cv::Mat& values) {
    cv::Mat1f means;
    cv::resize(values.mul(weight), means, frame.size() / cell, 0, 0, cv::INTER_AREA);
    return means;
  };
  const cv::Mat1f count = mean_of(cv::Mat1f(frame.size(), 1.0F));
  const cv::Mat1f level = mean_of(usual) / count;
  const cv::Mat1f shift = mean_of(difference) / count;
  // In a plain cell, the slope is that of the whole frame.
  constexpr float plain_variance = 100;
  const cv::Mat1f slope =
      (mean_of(usual.mul(difference)) / count - level.mul(shift) + (gain - 1) * plain_variance) /
      (mean_of(usual.mul(usual)) / count - level.mul(level) + plain_variance);
  const auto enlarged = [&](const cv::Mat1f& cells) {
    cv::Mat1f pixels;
    cv::resize(cells, pixels, frame.size());
    return pixels;
  };
  return enlarged(slope).mul(usual) + enlarged(shift - slope.mul(level));
}

// Returns the frames' channels with their drift taken off, as sixteenths of a step.
std::vector<cv::Mat3s> steadied(const std::vector<Image>& frames, const cv::Rect& area) {
  std::vector<cv::Mat3s> result(frames.size());
  for (cv::Mat3s& frame : result) frame.create(area.size());
  for (int k = 0; k < 3; ++k) {
    std::vector<cv::Mat> planes(frames.size());
    for (std::size_t i = 0; i < frames.size(); ++i)
      cv::extractChannel(mat_of(frames[i])(area), planes[i], k);
    const cv::Mat1f median = median_of(planes);
    parallel_for(frames.size(), [&](std::size_t i) {
      const cv::Mat1f plane = planes[i];
      cv::insertChannel(cv::Mat1s((plane - drift_of(plane, median)) * 16), result[i], k);
    });
  }
  return result;
}

// Marks, for each frame, the blocks in or next to which something has moved.
std::vector<cv::Mat1b> find_motion(const std::vector<cv::Mat>& greys, const cv::Mat1f& median) {
  const cv::Mat1f brightness = by_blocks(median);
  std::vector<cv::Mat1f> squares;
  std::array<std::vector<float>, level_count> by_level;
  std::vector<float> all;
  for (const cv::Mat& grey : greys) {
    const cv::Mat1f difference = cv::Mat1f(grey) - median;
    const cv::Mat1f& mean_squares = squares.emplace_back(by_blocks(difference.mul(difference)));
    for (int i = 0; std::cmp_less(i, brightness.total()); ++i)
      by_level[level_of(brightness(i))].push_back(mean_squares(i));
    all.insert(all.end(), mean_squares.begin(), mean_squares.end());
  }
  std::array<float, level_count> limits{};
  // A level that only a moving thing has must not set its own limit.
  const float most = 9 * quantile(all, 0.5) + 1;
  for (int level = 0; level < level_count; ++level)
    limits[level] =
        by_level[level].empty() ? 0 : 4 * std::min(quantile(by_level[level], 0.5), most) + 2;
  std::vector<cv::Mat1b> moving;
  for (const cv::Mat1f& mean_squares : squares) {
    cv::Mat1b& mask = moving.emplace_back(brightness.size());
    for (int i = 0; std::cmp_less(i, brightness.total()); ++i)
      mask(i) = mean_squares(i) > limits[level_of(brightness(i))] ? 1 : 0;
    cv::dilate(mask, mask, {});
  }
  return moving;
}

// Detects a shaking camera. Noise is no stronger on edges than beside them, but any shake is.
void check_stillness(const std::vector<cv::Mat>& greys, const cv::Mat1f& median) {
  std::vector<double> shifts;
  cv::Mat1f across;
  cv::Mat1f down;
  cv::Sobel(median, across, CV_32F, 1, 0, 3, 0.125);
  cv::Sobel(median, down, CV_32F, 0, 1, 3, 0.125);
  cv::Mat1f slope;
  cv::magnitude(across, down, slope);
  for (const cv::Mat& grey : greys) {
    const cv::Mat1f difference = cv::abs(cv::Mat1f(grey) - median);
    std::array<std::vector<float>, 2> sizes;
    for (int i = 0; std::cmp_less(i, slope.total()); i += 3)
      sizes[slope(i) > 8 ? 1 : 0].push_back(difference(i));
    if (sizes[0].empty() || sizes[1].size() < 100) return;
    shifts.push_back(quantile(sizes[1], 0.5) / (quantile(sizes[0], 0.5) + 1));
  }
  // Edges that vary this much more than plain areas show that the camera shakes.
  constexpr double max_edge_ratio = 2.5;
  if (quantile(shifts, 0.5) > max_edge_ratio)
    fail("the camera moves; stand it on something, and film again");
}

void tally_pixel(const std::vector<cv::Mat3s>& frames, const std::vector<cv::Mat1b>& moving, int x,
                 int y, std::array<Tally, level_count>& tallies) {
  double count = 0;
  glm::dvec3 sum(0);
  glm::dmat3 products(0);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    if (moving[i](y / block, x / block) != 0) continue;
    const cv::Vec3s& steps = frames[i](y, x);
    const glm::dvec3 values = glm::dvec3(steps[0], steps[1], steps[2]) / 16.0;
    ++count;
    sum += values;
    products += glm::outerProduct(values, values);
  }
  // A pixel counts only if nothing moves there in this share of the frames.
  constexpr double min_still_share = 0.6;
  if (count < min_still_share * static_cast<double>(frames.size())) return;
  const glm::dvec3 mean = sum / count;
  // Clipping hides noise.
  if (std::min({mean.r, mean.g, mean.b}) < 2 || std::max({mean.r, mean.g, mean.b}) > 252) return;
  Tally& tally = tallies[level_of(brightness_of(mean))];
  tally.count += count - 1;
  tally.brightness += brightness_of(mean) * (count - 1);
  tally.products += products - glm::outerProduct(sum, mean);
}

NoiseLevel level_from(const Json& entry) {
  const std::vector<std::vector<double>> rows = entry.at("covariance");
  if (rows.size() != 3 ||
      std::ranges::any_of(rows, [](const auto& row) { return row.size() != 3; }))
    fail("a covariance must be 3 by 3");
  NoiseLevel level{entry.at("brightness")};
  glm::dmat3& matrix = level.covariance;
  for (int i = 0; i < 9; ++i) matrix[i % 3][i / 3] = rows[i / 3][i % 3];
  bool is_sound =
      glm::determinant(matrix) > -1e-3 * (matrix[0][0] * matrix[1][1] * matrix[2][2] + 1e-3);
  for (int i = 0; i < 9; ++i) {
    const double value = matrix[i % 3][i / 3];
    is_sound &=
        std::abs(value - matrix[i / 3][i % 3]) < 1e-3 && std::abs(value) <= 1000 &&
        std::abs(value) <= std::sqrt(matrix[i % 3][i % 3]) * std::sqrt(matrix[i / 3][i / 3]) + 1e-3;
  }
  if (!is_sound)
    fail("at brightness {}, the matrix is no covariance of 8-bit values", level.brightness);
  if (level.brightness < 0 || level.brightness > 255)
    fail("a brightness must be from 0 to 255, not {}", level.brightness);
  return level;
}

}  // namespace

NoiseModel measure_noise(const std::vector<Image>& frames) {
  if (frames.size() < 8)
    fail("noise needs at least 8 frames that differ, and it has {}", frames.size());
  const glm::ivec2 size = frames[0].size() / block * block;
  if (std::min(size.x, size.y) < 4 * block) fail("its frames are too small");
  const std::vector<cv::Mat3s> steady = steadied(frames, {0, 0, size.x, size.y});
  std::vector<cv::Mat> greys(frames.size());
  for (std::size_t i = 0; i < frames.size(); ++i)
    cv::cvtColor(cv::Mat3b(steady[i] / 16), greys[i], cv::COLOR_RGB2GRAY);
  const cv::Mat1f median = median_of(greys);
  check_stillness(greys, median);
  const std::vector<cv::Mat1b> moving = find_motion(greys, median);
  std::array<Tally, level_count> tallies{};
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) tally_pixel(steady, moving, x, y, tallies);
  }
  NoiseModel model = model_of(tallies);
  if (model.empty()) fail("too little of it is still, and neither black nor white");
  return model;
}

NoiseModel noise_in(const Image& picture) {
  // The blocks' covariances are sorted by their traces.
  std::multimap<double, glm::dmat3> blocks;
  const int step = block * std::max(picture.width() / 1000, 1);
  for (int top = 1; top + block < picture.height(); top += step) {
    for (int left = 1; left + block < picture.width(); left += step) {
      glm::dmat3 products(0);
      bool is_clipped = false;
      for (int i = 0; i < block * block; ++i) {
        const auto at = [&](int dx, int dy) {
          return values_of(picture.at(left + i % block + dx, top + i / block + dy));
        };
        const glm::dvec3 difference =
            at(0, 0) - (at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1)) / 4.0;
        // A pixel less the mean of four neighbours has 1 + 1/4 times the variance of the noise.
        constexpr double variance_gain = 1.25;
        products += glm::outerProduct(difference, difference) / (variance_gain * block * block);
        is_clipped |= at(0, 0).g < 3 || at(0, 0).g > 252;
      }
      if (!is_clipped) blocks.emplace(products[0][0] + products[1][1] + products[2][2], products);
    }
  }
  const std::size_t count = blocks.size() / 3;
  if (count == 0) return {};
  NoiseLevel level{128};
  std::for_each_n(blocks.begin(), count, [&](const auto& entry) {
    level.covariance += entry.second / static_cast<double>(count);
  });
  return {level};
}

NoiseModel read_noise(const std::string& path) {
  return within(path, [&] {
    const Json file = parse_json_object(read_file(path, limits::settings_file_bytes));
    NoiseModel model;
    try {
      check_version(file.value("version", 1.0), 1);
      for (const Json& entry : file.at("levels")) model.push_back(level_from(entry));
    } catch (const Json::exception& error) {
      fail("it is not as 'epipole ar noise' writes it: {}", describe(error));
    }
    if (model.empty()) fail("it has no levels");
    std::ranges::sort(model, {}, &NoiseLevel::brightness);
    return model;
  });
}

void write_noise(const std::string& path, const NoiseModel& model) {
  write_sealed(path, as_json(model));
}

std::string as_json(const NoiseModel& model) {
  Json levels = Json::array();
  for (const auto& [brightness, matrix] : model) {
    Json rows = Json::array();
    for (int k = 0; k < 3; ++k) rows.push_back({matrix[k].x, matrix[k].y, matrix[k].z});
    levels.push_back({{"brightness", brightness}, {"covariance", rows}});
  }
  return Json{{"version", 1}, {"levels", levels}}.dump(2) + "\n";
}

}  // namespace epipole::ar
