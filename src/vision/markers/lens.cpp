#include "vision/markers/lens.h"

#include <algorithm>
#include <opencv2/calib3d.hpp>

#include "base/fail.h"
#include "base/geometry.h"
#include "base/text.h"
#include "epipole/limits.h"
#include "io/provenance.h"
#include "vision/markers/storage.h"

namespace epipole::vision {
namespace {

cv::Matx33d matrix_of(const Lens& lens) {
  return {lens.focal.x, 0, lens.centre.x, 0, lens.focal.y, lens.centre.y, 0, 0, 1};
}

template <glm::length_t Size>
cv::Mat mat_of(const std::vector<glm::vec<Size, double>>& points) {
  return {static_cast<int>(points.size()), 1, CV_64FC(Size), const_cast<double*>(&points[0].x)};
}

std::vector<double> numbers_named(const cv::FileNode& top,
                                  std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (!field_of(top, name).empty()) return numbers_of(field_of(top, name));
  }
  return {};
}

Lens lens_of(const cv::FileNode& top) {
  const std::vector<double> matrix = numbers_named(top, {"camera_matrix", "K", "mtx"});
  if (matrix.size() != 9)
    fail("it needs a 'camera_matrix' of 3 by 3, as 'epipole ar calibrate' writes");
  if (matrix[0] <= 0 || matrix[4] <= 0 || matrix[6] != 0 || matrix[7] != 0 || matrix[8] != 1)
    fail("its 'camera_matrix' should read fx, 0, cx, 0, fy, cy, 0, 0, 1");
  const cv::FileNode model = field_of(top, "distortion_model");
  if (field_of(top, "fisheye_model").real() != 0 ||
      (!model.empty() && model.string() != "plumb_bob" && model.string() != "rational_polynomial"))
    fail("only OpenCV's usual model of distortion is known, and not its fisheye model");

  Lens lens{.focal = {matrix[0], matrix[4]},
            .centre = {matrix[2], matrix[5]},
            .distortion = numbers_named(
                top, {"distortion_coefficients", "dist_coeffs", "dist_coeff", "D", "dist"})};
  if (std::ranges::count(std::array<std::size_t, 5>{4, 5, 8, 12, 14}, lens.distortion.size()) == 0)
    fail("it needs 4, 5, 8, 12 or 14 'distortion_coefficients', and has {}",
         lens.distortion.size());
  std::vector<double> size = numbers_named(top, {"image_width", "image_size"});
  std::ranges::copy(numbers_named(top, {"image_height"}), std::back_inserter(size));
  if (size.empty()) return lens;
  if (size.size() != 2 || std::ranges::min(size) < 1 ||
      std::ranges::max(size) > limits::picture_side)
    fail("its 'image_width' and 'image_height' make no picture");
  lens.size = {size[0], size[1]};
  return lens;
}

}  // namespace

BoardPose BoardPose::from_vectors(const glm::dvec3& rotation, const glm::dvec3& translation) {
  const double angle = glm::length(rotation);
  return {glm::angleAxis(angle, angle > 0 ? rotation / angle : glm::dvec3(1, 0, 0)), translation};
}

glm::dvec3 BoardPose::rotation_vector() const {
  const glm::dquat shorter = turn.w < 0 ? -turn : turn;
  return glm::axis(shorter) * glm::angle(shorter);
}

Lens Lens::guessed(glm::ivec2 size, double degrees) {
  return {size, glm::dvec2(std::max(size.x, size.y) / 2.0 / tan_of_half(degrees)),
          glm::dvec2(size - 1) / 2.0};
}

double Lens::degrees() const {
  const glm::dvec2 tangents = glm::dvec2(size) / 2.0 / focal;
  return glm::degrees(2 * std::atan(std::max(tangents.x, tangents.y)));
}

std::vector<glm::dvec2> Lens::pixels_of(const std::vector<glm::dvec3>& points) const {
  std::vector<glm::dvec2> pixels(points.size());
  if (!points.empty())
    cv::projectPoints(mat_of(points), cv::Vec3d(), cv::Vec3d(), matrix_of(*this), distortion,
                      mat_of(pixels));
  return pixels;
}

std::vector<glm::dvec2> Lens::rays_of(const std::vector<glm::dvec2>& pixels) const {
  std::vector<glm::dvec2> rays(pixels.size());
  if (!pixels.empty()) {
    cv::undistortPoints(mat_of(pixels), mat_of(rays), matrix_of(*this), distortion, cv::noArray(),
                        cv::noArray(), {cv::TermCriteria::COUNT | cv::TermCriteria::EPS, 40, 1e-4});
  }
  return rays;
}

Lens Lens::turned(bool counter_clockwise) const {
  if (distortion.size() > 8)
    fail("its model cannot be turned; calibrate with the camera held as it was for the footage");
  Lens result{{size.y, size.x},
              {focal.y, focal.x},
              counter_clockwise ? glm::dvec2(centre.y, size.x - 1 - centre.x)
                                : glm::dvec2(size.y - 1 - centre.y, centre.x),
              distortion};
  // The tangential terms (p2, p1) turn as a vector does.
  result.distortion[2] = counter_clockwise ? -distortion[3] : distortion[3];
  result.distortion[3] = counter_clockwise ? distortion[2] : -distortion[2];
  return result;
}

Lens Lens::scaled_to(glm::ivec2 other) const {
  if (size.x == 0) {
    const glm::dvec2 off_centre = glm::abs(centre / glm::dvec2(other) - 0.5);
    if (std::max(off_centre.x, off_centre.y) > 0.12)
      fail(
          "it gives no picture size, and its centre is far from that of {}x{}; add 'image_width' "
          "and 'image_height'",
          other.x, other.y);
    return {other, focal, centre, distortion};
  }
  const glm::dvec2 scale = glm::dvec2(other) / glm::dvec2(size);
  if (std::abs(scale.x / scale.y - 1) > 0.005) {
    const bool is_turned = std::abs(1.0 * other.x * size.x / other.y / size.y - 1) < 0.005;
    fail(
        "it is for pictures of {}x{}, but the footage is {}x{}, which is another shape; calibrate "
        "{}, or leave the calibration out",
        size.x, size.y, other.x, other.y,
        is_turned ? "with the camera held the same way up" : "in the mode that you film in");
  }
  return {other, focal * scale, (centre + 0.5) * scale - 0.5, distortion};
}

std::vector<glm::dvec2> earlier_pixels(const std::vector<glm::dvec2>& rays, const BoardPose& now,
                                       const BoardPose& before, const Lens& lens) {
  const glm::dmat3 before_from_now = before.ray_from_place() * glm::inverse(now.ray_from_place());
  std::vector<glm::dvec3> points(rays.size());
  std::ranges::transform(rays, points.begin(),
                         [&](glm::dvec2 ray) { return before_from_now * glm::dvec3(ray, 1); });
  std::vector<glm::dvec2> pixels = lens.pixels_of(points);
  // Far outside the picture, a lens's polynomial may fold back into it.
  const double widest = 0.8 * glm::length(glm::dvec2(lens.size) / lens.focal);
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    if (!(glm::length(glm::dvec2(points[i])) < widest * points[i].z)) pixels[i] = glm::dvec2(-1e6);
  }
  return pixels;
}

Lens read_lens(const std::string& path) {
  Lens lens;
  read_storage(path, [&](const cv::FileNode& top) { lens = lens_of(top); });
  return lens;
}

void write_lens(const std::string& path, const Lens& lens, double error) {
  cv::FileStorage file(".yml", cv::FileStorage::WRITE | cv::FileStorage::MEMORY);
  file << "image_width" << lens.size.x << "image_height" << lens.size.y;
  file << "camera_matrix" << cv::Mat(matrix_of(lens));
  file << "distortion_coefficients" << cv::Mat(lens.distortion).reshape(1, 1);
  file << "avg_reprojection_error" << error;
  write_sealed(path, file.releaseAndGetString());
}

}  // namespace epipole::vision
