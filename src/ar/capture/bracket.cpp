#include "ar/capture/bracket.h"

#include <map>
#include <numeric>
#include <opencv2/photo.hpp>
#include <opencv2/video/tracking.hpp>
#include <optional>

#include "base/colour.h"
#include "base/parallel.h"
#include "io/image/mats.h"

namespace epipole::ar {
namespace {

// A response curve lists the light that gives each 8-bit value.
using Response = std::array<float, 256>;

// Gives each value that of the same rank in `like`, so that two exposures can be compared.
cv::Mat1b with_histogram_of(const cv::Mat1b& grey, const cv::Mat1b& like) {
  std::array<std::array<double, 256>, 2> ranks{};
  for (const uchar value : grey) ++ranks[0][value];
  for (const uchar value : like) ++ranks[1][value];
  for (auto& counts : ranks) std::partial_sum(counts.begin(), counts.end(), counts.begin());
  std::vector<uchar> table(256);
  for (int i = 0; i < 256; ++i)
    table[i] = static_cast<uchar>(
        std::ranges::lower_bound(ranks[1], (ranks[0][i] + (i > 0 ? ranks[0][i - 1] : 0)) / 2) -
        ranks[1].begin());
  cv::Mat1b result;
  cv::LUT(grey, table, result);
  return result;
}

// Finds the motion from the pixels of `fixed` to those of `moving`, working from coarse to fine.
std::optional<cv::Matx33d> motion_between(const Image& fixed, const Image& moving) {
  cv::Mat1b one = grey_of(fixed);
  cv::Mat1b other = grey_of(moving);
  // Matching the histograms both ways removes from each picture the detail that the other lacks.
  other = with_histogram_of(other, one);
  one = with_histogram_of(one, other);
  cv::Mat1f warp = cv::Mat1f::eye(2, 3);
  const int side = std::max(one.cols, one.rows);
  // Pictures that correlate less than this once aligned do not match.
  constexpr double min_correlation = 0.7;
  for (int width = 80; width < std::min(2 * side, 2000); width *= 2) {
    const double scale = std::min(1.0 * width / side, 1.0);
    std::array<cv::Mat, 2> small;
    try {
      cv::resize(one, small[0], {}, scale, scale, cv::INTER_AREA);
      cv::resize(other, small[1], {}, scale, scale, cv::INTER_AREA);
      warp.col(2) *= scale;
      if (cv::findTransformECC(small[0], small[1], warp, cv::MOTION_EUCLIDEAN,
                               {cv::TermCriteria::COUNT | cv::TermCriteria::EPS, 40, 1e-5}) <
          min_correlation)
        return std::nullopt;
      warp.col(2) /= scale;
    } catch (const cv::Exception&) {
      return std::nullopt;
    }
  }
  return cv::Matx33d(warp(0, 0), warp(0, 1), warp(0, 2), warp(1, 0), warp(1, 1), warp(1, 2), 0, 0,
                     1);
}

void move(Image& image, const cv::Matx33d& motion) {
  double farthest = 0;
  for (const cv::Vec3d& corner : {cv::Vec3d(0, 0, 1), cv::Vec3d(image.width(), image.height(), 1)})
    farthest = std::max(farthest, cv::norm(motion * corner - corner));
  // A tripod's pictures are spared the blur of resampling.
  if (farthest < 0.5) return;
  Image moved(image.size());
  cv::warpAffine(mat_of(image), mat_of(moved), motion.get_minor<2, 3>(0, 0),
                 {image.width(), image.height()}, cv::INTER_LINEAR | cv::WARP_INVERSE_MAP);
  image = std::move(moved);
}

Response srgb_response() {
  Response response;
  for (int i = 0; i < 256; ++i)
    response[i] = SrgbTables::get().decode(static_cast<std::uint8_t>(i));
  return response;
}

// Picks pixels that lie on no edge, spread over the values of each picture.
std::vector<glm::ivec2> telling_pixels(const Bracket& bracket) {
  const std::size_t for_each = 240 / bracket.size();
  std::vector<glm::ivec2> chosen;
  for (const Exposed& picture : bracket) {
    const cv::Mat1b grey = grey_of(picture.image);
    cv::Mat1b roughness;
    cv::morphologyEx(grey, roughness, cv::MORPH_GRADIENT, cv::Mat1b::ones(5, 5));
    std::map<std::size_t, std::pair<int, glm::ivec2>> smoothest;
    for (int y = 0; y < grey.rows; y += 2) {
      for (int x = 0; x < grey.cols; x += 2) {
        auto& [least, pixel] =
            smoothest.try_emplace(grey(y, x) * for_each / 256, 24, glm::ivec2(-1)).first->second;
        if (roughness(y, x) >= least || std::ranges::any_of(bracket, [&](const Exposed& one) {
              return one.image.at(x, y).a < 255;
            }))
          continue;
        least = roughness(y, x);
        pixel = {x, y};
      }
    }
    for (const auto& [level, best] : smoothest) {
      if (best.second.x >= 0) chosen.push_back(best.second);
    }
  }
  return chosen;
}

Response response_of(const Bracket& bracket) {
  const std::vector<glm::ivec2> pixels =
      bracket.size() < 3 ? std::vector<glm::ivec2>() : telling_pixels(bracket);
  if (pixels.size() < 40) return srgb_response();
  // OpenCV samples a grid. In a square picture with as many samples as pixels, that is all of them.
  const int side = static_cast<int>(std::ceil(std::sqrt(pixels.size())));
  std::vector<cv::Mat> samples;
  std::vector<float> exposures;
  for (const Exposed& picture : bracket) {
    cv::Mat3b sample(side, side);
    for (int i = 0; i < side * side; ++i) {
      const Rgba8 pixel =
          picture.image.at(pixels[i % pixels.size()].x, pixels[i % pixels.size()].y);
      sample(i) = {pixel.r, pixel.g, pixel.b};
    }
    samples.push_back(sample);
    exposures.push_back(static_cast<float>(picture.exposure));
  }
  cv::Mat3f found;
  cv::createCalibrateDebevec(side * side, 30)->process(samples, found, exposures);
  // One curve serves all channels, which keeps grey things grey.
  Response response;
  float last = 0;
  for (int i = 0; i < 256; ++i) {
    last = std::max(
        std::cbrt(found(i)[0] * found(i)[1] * found(i)[2]) * SrgbTables::get().decode(128), last);
    response[i] = last;
  }
  return std::isfinite(last) && last > response[128] ? response : srgb_response();
}

// Returns the weight of a value in one picture. It is 0 if the value is clipped or too dark.
float trust_in(int value) {
  return glm::smoothstep(4.0F, 60.0F, static_cast<float>(value)) *
         (1 - glm::smoothstep(200.0F, 250.0F, static_cast<float>(value)));
}

}  // namespace

std::vector<std::string> align(Bracket& bracket) {
  const std::size_t middle = bracket.size() / 2;
  std::vector<std::optional<cv::Matx33d>> steps(bracket.size(), cv::Matx33d::eye());
  parallel_for(bracket.size(), [&](std::size_t i) {
    if (i != middle)
      steps[i] = motion_between(bracket[i < middle ? i + 1 : i - 1].image, bracket[i].image);
  });
  std::vector<std::string> unmatched;
  for (const int way : {-1, 1}) {
    cv::Matx33d motion = cv::Matx33d::eye();
    for (std::size_t i = middle + way; i < bracket.size(); i += way) {
      if (!steps[i]) unmatched.push_back(bracket[i].name);
      motion = steps[i].value_or(cv::Matx33d::eye()) * motion;
      move(bracket[i].image, motion);
    }
  }
  return unmatched;
}

HdrImage merge(const Bracket& bracket) {
  const Response response = response_of(bracket);
  HdrImage result(bracket[0].image.size());
  parallel_rows(result.height(), [&](int y) {
    for (int x = 0; x < result.width(); ++x) {
      glm::vec4 sum(0);
      // Where no picture can be trusted, the brightest one that is too dark is used, or else the
      // darkest.
      std::optional<glm::vec3> fallback;
      for (const Exposed& picture : bracket) {
        const Rgba8 pixel = picture.image.at(x, y);
        if (pixel.a < 255) continue;
        const glm::vec3 light = glm::vec3(response[pixel.r], response[pixel.g], response[pixel.b]) /
                                static_cast<float>(picture.exposure);
        // All channels share one weight, or a clipped one would shift the hue.
        const int brightest = std::max({pixel.r, pixel.g, pixel.b});
        // A longer exposure has less noise.
        sum += glm::vec4(light, 1) *
               (trust_in(brightest) * static_cast<float>(picture.exposure / bracket[0].exposure));
        if (!fallback || brightest < 128) fallback = light;
      }
      result.at(x, y) = sum.a > 1e-3F ? glm::vec3(sum) / sum.a : fallback.value_or(glm::vec3(0));
    }
  });
  return result;
}

}  // namespace epipole::ar
