#include "vision/markers/bundle.h"

#include <algorithm>
#include <array>
#include <opencv2/core.hpp>
#include <utility>

#include "base/geometry.h"

namespace epipole::vision {
namespace {

// The unknowns are the lens's five, then six for each view, and then three for each marker.
constexpr int lens_count = 5;
// These are the unknowns that one point depends on, in the same order.
using Local = std::array<double, 14>;

// Usual cameras vary by this much in the logarithm of the focal length, the centre (in picture
// widths), k1 and k2.
constexpr std::array<double, lens_count> spreads{0.15, 0.015, 0.015, 0.12, 0.12};
// Errors of corners are far from independent, so each counts as if it were this many pixels in a
// picture that is 640 wide.
constexpr double corner_doubt = 0.5;

/// Solves a Bundle's least-squares problem.
class Adjuster {
 public:
  Adjuster(Bundle& bundle, bool frees_lens)
      : bundle_(bundle),
        frees_lens_(frees_lens),
        width_(std::max(bundle.lens.size.x, bundle.lens.size.y)),
        guess_(numbers_of(bundle.guess)),
        values_(guess_.size()) {
    std::ranges::copy(numbers_of(bundle.lens), values_.begin());
    for (const BoardPose& pose : bundle.poses) {
      const glm::dvec3 turn = pose.rotation_vector();
      values_.insert(values_.end(),
                     {turn.x, turn.y, turn.z, pose.shift.x, pose.shift.y, pose.shift.z});
    }
    for (const glm::dvec3& marker : bundle.markers)
      values_.insert(values_.end(), {marker.x, marker.y, marker.z});
    for (const Bundle::Point& point : bundle.points) seen_.push_back(point.pixel);
    // A known lens may have any terms, so it is taken out of the points instead.
    if (frees_lens) return;
    seen_ = bundle.lens.rays_of(seen_);
    for (glm::dvec2& ray : seen_) ray *= bundle.lens.focal.x;
    std::ranges::copy(guess_ = {std::log(bundle.lens.focal.x)}, values_.begin());
  }

  // Minimises the cost by Levenberg and Marquardt's method.
  Bundle::Fit run() {
    double cost = linearise(values_);
    cv::Mat normal = normal_.clone();
    cv::Mat gradient = gradient_.clone();
    double damping = 1e-3;
    for (int step = 0; step < 60 && damping < 1e6; ++step) {
      cv::Mat damped = normal.clone();
      damped.diag() = normal.diag() * (1 + damping) + 1e-9;
      cv::Mat change;
      std::vector<double> next = values_;
      if (cv::solve(damped, gradient, change, cv::DECOMP_CHOLESKY)) cv::Mat(next) -= change;
      const double next_cost = linearise(next);
      damping *= next_cost < cost ? 0.2 : 8;
      if (!(next_cost < cost)) continue;
      values_ = next;
      normal = normal_.clone();
      gradient = gradient_.clone();
      if (std::exchange(cost, next_cost) - next_cost < 1e-6 * next_cost) break;
    }
    store();
    linearise(values_);
    normal.diag() += 1e-3;
    return {std::sqrt(squares_ / static_cast<double>(seen_.size())),
            std::sqrt(cv::Mat(normal.inv(cv::DECOMP_CHOLESKY)).at<double>(0, 0))};
  }

 private:
  [[nodiscard]] std::array<double, lens_count> numbers_of(const Lens& lens) const {
    return {std::log(lens.focal.x), lens.centre.x / width_, lens.centre.y / width_,
            lens.distortion[0], lens.distortion[1]};
  }

  [[nodiscard]] glm::dvec2 project(const Local& v, glm::dvec2 place) const {
    const double c = std::cos(v[13]);
    const double s = std::sin(v[13]);
    const glm::dvec3 point =
        BoardPose::from_vectors({v[5], v[6], v[7]}, {v[8], v[9], v[10]})
            .seen({v[11] + c * place.x - s * place.y, v[12] + s * place.x + c * place.y, 0});
    const glm::dvec2 ray = glm::dvec2(point) / point.z;
    const double r2 = glm::dot(ray, ray);
    return ray * (1 + r2 * (v[3] + r2 * v[4])) * std::exp(v[0]) + glm::dvec2(v[1], v[2]) * width_;
  }

  [[nodiscard]] int index_of(const Bundle::Point& point, int local) const {
    if (local < lens_count) return local;
    if (local < 11) return local + 6 * static_cast<int>(point.view);
    return lens_count + static_cast<int>(6 * bundle_.poses.size() + 3 * *point.marker) + local - 11;
  }

  // Returns the point's cost. Beyond three times a corner's assumed error it grows only slowly, so
  // a stray corner pulls little.
  double add(const Bundle::Point& point, glm::dvec2 seen, const std::vector<double>& values) {
    const int first = frees_lens_ ? 0 : lens_count;
    const int end = point.marker ? 14 : 11;
    Local local{};
    for (int i = 0; i < end; ++i) local[i] = values[index_of(point, i)];
    const glm::dvec2 pixel = project(local, point.place);
    std::array<glm::dvec2, 14> slopes{};
    for (int i = first; i < end; ++i) {
      Local moved = local;
      moved[i] += 1e-7;
      slopes[i] = (project(moved, point.place) - pixel) / 1e-7;
    }
    const glm::dvec2 error = pixel - seen;
    squares_ += glm::dot(error, error);
    const double variance = std::pow(corner_doubt * std::max(width_ / 640, 1.0), 2);
    const double excess = 1 + glm::dot(error, error) / (9 * variance);
    for (int i = first; i < end; ++i) {
      const glm::dvec2 weighted = slopes[i] / (variance * excess);
      gradient_.at<double>(index_of(point, i)) += glm::dot(weighted, error);
      for (int j = first; j < end; ++j)
        normal_.at<double>(index_of(point, i), index_of(point, j)) += glm::dot(weighted, slopes[j]);
    }
    return 9 * std::log(excess);
  }

  double linearise(const std::vector<double>& values) {
    const auto count = static_cast<int>(values.size());
    normal_ = cv::Mat::zeros(count, count, CV_64F);
    gradient_ = cv::Mat::zeros(count, 1, CV_64F);
    squares_ = 0;
    double cost = 0;
    for (std::size_t i = 0; i < seen_.size(); ++i) cost += add(bundle_.points[i], seen_[i], values);
    for (int i = 0; i < lens_count; ++i) {
      const double weight = 1 / (spreads[i] * spreads[i]);
      normal_.at<double>(i, i) += weight;
      gradient_.at<double>(i) += weight * (values[i] - guess_[i]);
      cost += weight * std::pow(values[i] - guess_[i], 2);
    }
    return cost;
  }

  void store() {
    const double* v = values_.data();
    if (frees_lens_)
      bundle_.lens = {bundle_.lens.size,
                      glm::dvec2(std::exp(v[0])),
                      glm::dvec2(v[1], v[2]) * width_,
                      {v[3], v[4], 0, 0, 0}};
    v += lens_count;
    for (BoardPose& pose : bundle_.poses) {
      pose = BoardPose::from_vectors({v[0], v[1], v[2]}, {v[3], v[4], v[5]});
      v += 6;
    }
    for (glm::dvec3& marker : bundle_.markers) {
      marker = {v[0], v[1], v[2]};
      v += 3;
    }
  }

  Bundle& bundle_;
  bool frees_lens_;
  double width_;
  std::array<double, lens_count> guess_;
  std::vector<double> values_;
  std::vector<glm::dvec2> seen_;
  cv::Mat normal_;
  cv::Mat gradient_;
  double squares_ = 0;
};

}  // namespace

Bundle::Fit Bundle::adjust(bool frees_lens) { return Adjuster(*this, frees_lens).run(); }

}  // namespace epipole::vision
