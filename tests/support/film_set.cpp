#include "support/film_set.h"

#include <fmt/format.h>

#include <glm/gtc/quaternion.hpp>

#include "base/colour.h"
#include "base/parallel.h"
#include "epipole/image_file.h"
#include "io/video/video_writer.h"
#include "support/process.h"

namespace epipole::test {

FilmSet::Pose FilmSet::Pose::facing(double azimuth, double elevation, double distance) {
  const glm::dvec2 angles = glm::radians(glm::dvec2(azimuth, elevation));
  const glm::dvec3 forward(-std::sin(angles.x) * std::cos(angles.y),
                           std::cos(angles.x) * std::cos(angles.y), -std::sin(angles.y));
  const glm::dvec3 right(std::cos(angles.x), std::sin(angles.x), 0);
  return {glm::transpose(glm::dmat3(right, glm::cross(forward, right), forward)), {0, 0, distance}};
}

FilmSet::Pose FilmSet::Pose::from_vectors(const std::array<double, 6>& numbers) {
  const glm::dvec3 axis(numbers[0], numbers[1], numbers[2]);
  return {glm::mat3_cast(glm::angleAxis(glm::length(axis), glm::normalize(axis))),
          {numbers[3], numbers[4], numbers[5]}};
}

FilmSet::FilmSet(const std::string& marker, glm::ivec2 size) : size_(size) {
  const Folder folder;
  Process({built_program("epipole"), "ar", "marker", marker, "-o", folder.path("sheet.png")})
      .wait();
  sheet_ = read_image(folder.path("sheet.png"));
}

glm::dvec2 FilmSet::pixel_of(const Pose& pose, const glm::dvec3& point) const {
  const glm::dvec3 seen = pose.turn * point + pose.shift;
  const glm::dvec2 ray = glm::dvec2(seen) / seen.z;
  return ray * (1 + k1 * glm::dot(ray, ray)) * focal() + glm::dvec2(size_ - 1) / 2.0;
}

glm::dvec2 FilmSet::place_at(const Pose& pose, glm::dvec2 pixel) const {
  const glm::dvec2 bent = (pixel - glm::dvec2(size_ - 1) / 2.0) / focal();
  glm::dvec2 ray = bent;
  for (int i = 0; i < 5; ++i) ray = bent / (1 + k1 * glm::dot(ray, ray));
  const glm::dvec3 eye = -pose.shift * pose.turn;
  const glm::dvec3 way = glm::dvec3(ray, 1) * pose.turn;
  return eye - way * (eye.z / std::min(way.z, -1e-9));
}

Image FilmSet::shoot(const Pose& pose, double noise) {
  // The sheet has 12 pixels a millimetre, and its foot takes 14 mm.
  const glm::dvec2 middle = (glm::dvec2(sheet_.size()) - glm::dvec2(0, 14 * 12)) / 2.0;
  Image image(size_);
  const auto seed = random_();
  parallel_rows(size_.y, [&](int y) {
    std::minstd_rand random(std::mt19937(seed + y)());
    std::normal_distribution<double> grain(0, 1);
    for (int x = 0; x < size_.x; ++x) {
      const auto texel_at = [&](double dx, double dy) {
        return middle + place_at(pose, {x + dx, y + dy}) * glm::dvec2(12000, -12000);
      };
      const glm::dvec2 centre = texel_at(0, 0);
      const glm::dmat2 steps(texel_at(1, 0) - centre, texel_at(0, 1) - centre);
      glm::vec3 sum(0);
      // A lattice of rank one, over a little more than the pixel.
      for (int i = 0; i < 21; ++i) {
        const glm::dvec2 at = centre + steps * (glm::dvec2(i - 10, (i * 8 + 14) % 21 - 10) / 15.0);
        const bool on_sheet = at == glm::clamp(at, glm::dvec2(0), glm::dvec2(sheet_.size() - 1));
        sum +=
            paper *
            (!on_sheet ? glm::vec3(0.4, 0.25, 0.12)
                       : glm::vec3(sheet_.at(static_cast<int>(at.x), static_cast<int>(at.y)).g > 128
                                       ? 1
                                       : 0.05));
      }
      const Rgba8 clean = SrgbTables::get().encode(sum / 21.0F);
      const glm::u8vec3 noisy = glm::clamp(
          glm::round(glm::dvec3(clean.r, clean.g, clean.b) + noise * grain(random)), 0.0, 255.0);
      image.at(x, y) = {noisy.r, noisy.g, noisy.b};
    }
  });
  return image;
}

void FilmSet::film(const std::string& path, const std::vector<Pose>& poses, double noise,
                   const std::function<void(int, Image&)>& edit) {
  VideoWriter writer(path, size_, {}, "");
  for (int i = 0; i < std::ssize(poses); ++i) {
    Image frame = shoot(poses[i], noise);
    if (edit) edit(i, frame);
    writer.write(frame);
  }
  writer.finish();
}

std::string FilmSet::calibration() const {
  return fmt::format(
      "%YAML:1.0\nimage_width: {0}\nimage_height: {1}\ncamera_matrix: !!opencv-matrix\n  rows: 3\n "
      " cols: 3\n  dt: d\n"
      "  data: [ {2}, 0, {3}, 0, {2}, {4}, 0, 0, 1 ]\ndistortion_coefficients: [ {5}, 0, 0, 0, 0 "
      "]\n",
      size_.x, size_.y, focal(), (size_.x - 1) / 2.0, (size_.y - 1) / 2.0, k1);
}

}  // namespace epipole::test
