#include "vision/markers/edge_fit.h"

#include "base/colour.h"
#include "io/image/mats.h"

namespace epipole::vision {
namespace {

constexpr int crossings = 9;

// Returns the linear light at a place, or NaN outside the picture.
double light_at(const cv::Mat1b& grey, glm::dvec2 at) {
  if (!(at.x >= 0 && at.y >= 0 && at.x < grey.cols - 1 && at.y < grey.rows - 1)) return NAN;
  const glm::ivec2 first = at;
  const glm::dvec2 part = at - glm::dvec2(first);
  const auto along = [&, &srgb = SrgbTables::get()](int y) {
    return glm::mix<double>(srgb.decode(grey(y, first.x)), srgb.decode(grey(y, first.x + 1)),
                            part.x);
  };
  return glm::mix(along(first.y), along(first.y + 1), part.y);
}

// Fits a line to one edge, as the (a, b, c) of a x + b y + c = 0. The quad runs clockwise.
std::optional<glm::dvec3> fit_line(const cv::Mat1b& grey, glm::dvec2 from, glm::dvec2 to,
                                   double reach) {
  const glm::dvec2 out = glm::normalize(glm::dvec2(to.y - from.y, from.x - to.x));
  const int steps = static_cast<int>(std::ceil(3 * reach));
  std::array<double, crossings> offsets{};
  double mean = 0;
  double slope = 0;
  for (int i = 0; i < crossings; ++i) {
    const glm::dvec2 middle = glm::mix(from, to, 0.5 + 0.08 * (i - 4));
    const double dark = light_at(grey, middle - out * reach);
    const double contrast = light_at(grey, middle + out * reach) - dark;
    if (!(contrast > 0.3 * dark + 0.004)) return std::nullopt;
    // The light that is gathered across the edge says how much of the way is paper.
    double paper = 0;
    for (int k = 0; k < steps; ++k)
      paper += (light_at(grey, middle + out * (reach * (2 * (k + 0.5) / steps - 1))) - dark) /
               contrast / steps;
    offsets[i] = reach * (1 - 2 * paper);
    mean += offsets[i] / crossings;
    slope += offsets[i] * (i - 4) / 60;
  }
  for (int i = 0; i < crossings; ++i) {
    if (!(std::abs(offsets[i] - mean - slope * (i - 4)) < 0.3 * reach)) return std::nullopt;
  }
  const double rise = slope * 0.5 / 0.08;
  return glm::cross(glm::dvec3(from + out * (mean - rise), 1),
                    glm::dvec3(to + out * (mean + rise), 1));
}

}  // namespace

bool is_overexposed(const cv::Mat1b& grey, const Quad& quad, double reach) {
  // Cameras begin to compress well before they clip.
  constexpr double max_light = 0.78;
  for (std::size_t k = 0; k < 4; ++k) {
    const glm::dvec2 middle = (quad[k] + quad[(k + 1) % 4]) / 2.0;
    if (light_at(grey, middle + glm::normalize(middle - centre_of(quad)) * reach) > max_light)
      return true;
  }
  return false;
}

bool shows_cells(const cv::Mat1b& grey, const Quad& quad, const cv::Mat1b& cells) {
  const auto side = static_cast<float>(cells.rows);
  std::vector<cv::Point2f> corners(4);
  std::ranges::transform(quad, corners.begin(), point_of);
  const cv::Matx33d pixel_from_cell = cv::getPerspectiveTransform(
      std::vector<cv::Point2f>{{0, 0}, {side, 0}, {side, side}, {0, side}}, corners);
  // The levels of the black cells come first, and then those of the white ones.
  std::array<std::vector<double>, 2> levels;
  for (int i = 0; i < 4 * cells.rows * cells.rows; ++i) {
    const cv::Point cell(i / 4 % cells.rows, i / 4 / cells.rows);
    const cv::Vec3d at = pixel_from_cell * cv::Vec3d(cell.x + (i % 2 == 0 ? 0.3 : 0.7),
                                                     cell.y + (i % 4 < 2 ? 0.3 : 0.7), 1);
    const double light = light_at(grey, {at[0] / at[2], at[1] / at[2]});
    if (std::isnan(light)) return false;
    levels[cells(cell) == 0 ? 0 : 1].push_back(std::sqrt(light));
  }
  if (levels[1].empty()) return false;
  const double middle = (quantile(levels[0], 0.5) + quantile(levels[1], 0.5)) / 2;
  const auto wrong =
      std::ranges::count_if(levels[0], [&](double level) { return level > middle; }) +
      std::ranges::count_if(levels[1], [&](double level) { return level < middle; });
  constexpr double max_wrong_share = 0.04;
  return static_cast<double>(wrong) <= max_wrong_share * 4 * side * side;
}

std::optional<Quad> fit_edges(const cv::Mat1b& grey, Quad quad, double reach) {
  for (int round = 0; round < 3; ++round) {
    std::array<glm::dvec3, 4> lines{};
    for (std::size_t k = 0; k < 4; ++k) {
      const auto line = fit_line(grey, quad[k], quad[(k + 1) % 4], reach);
      if (!line) return std::nullopt;
      lines[k] = *line;
    }
    for (std::size_t k = 0; k < 4; ++k) {
      const glm::dvec3 crossing = glm::cross(lines[(k + 3) % 4], lines[k]);
      if (!(glm::distance(glm::dvec2(crossing) / crossing.z, quad[k]) < 2 * reach))
        return std::nullopt;
      quad[k] = glm::dvec2(crossing) / crossing.z;
    }
  }
  return quad;
}

}  // namespace epipole::vision
