// The examples of the public core, against rays that are worked out here from their optics.

#include <cstring>
#include <glm/ext/matrix_transform.hpp>

#include "epipole/shapes.h"
#include "platform/file.h"
#include "support/ray_caster.h"
#include "support/support.h"

namespace epipole::test {
namespace {

// Runs an example, and gives the pixels that end the file that it writes.
template <class Pixel>
Raster<Pixel> drawn_by(const std::string& example, std::vector<std::string> words,
                       const std::string& file, glm::ivec2 size) {
  const Folder folder;
  words.insert(words.begin(), std::filesystem::path(EPIPOLE_PROGRAM).concat("-example-" + example));
  EXPECT_EQ(Process(words, folder.path()).wait(), 0);
  const std::string bytes = read_file(folder.path(file));
  Raster<Pixel> raster(size);
  const std::size_t count = raster.pixels().size_bytes();
  std::memcpy(raster.row(0), &bytes.at(bytes.size() - count), count);
  return raster;
}

TEST(Examples, EachWallOfTheCaveShowsWhatLiesBehindItFromTheHead) {
  constexpr int side = 480;
  const glm::dvec3 head(-0.7, 1.2, 0.9);
  const auto distances =
      drawn_by<float>("cave", {"-0.7", "1.2", "0.9"}, "cave.pfm", {3 * side, side});
  std::vector<Part> rings;
  rings.reserve(8);
  for (int i = 0; i < 8; ++i)
    rings.push_back({shapes::torus(),
                     {},
                     rotated(45.0 * i, {0, 1, 0}) * moved({0, 1.4, -3.5}) *
                         rotated(glm::degrees(1.0), {1, 0, 0})});
  const reference::RayCaster caster(frame_of(rings));

  for (int wall = 0; wall < 3; ++wall) {
    int hits = 0;
    int wrong = 0;
    for (int i = 0; i < side * side; i += 7) {
      const glm::ivec2 pixel(i % side, i / side);  // Its row counts from the bottom.
      const glm::dvec2 at = (glm::dvec2(pixel) + 0.5) * (3.0 / side);
      const std::array<glm::dvec3, 3> points{
          {{-1.5, at.y, 1.5 - at.x}, {at.x - 1.5, at.y, -1.5}, {1.5, at.y, at.x - 1.5}}};
      const auto hit = caster.cast({head, glm::normalize(points[wall] - head)});
      if (hit.draw < 0) continue;
      const int axis = wall == 1 ? 2 : 0;
      const double expected = std::abs(hit.position[axis] - head[axis]);
      ++hits;
      // A pixel has the depth of its nearest sample, which differs from its middle's at outlines.
      wrong += std::abs(distances.at(wall * side + pixel.x, pixel.y) - expected) > 0.04 ? 1 : 0;
    }
    EXPECT_GT(hits, 500) << wall;
    EXPECT_LT(wrong, hits / 25) << wall;
  }
}

TEST(Examples, EachSubpixelOfTheLensArrayShowsItsOwnRay) {
  const auto picture =
      drawn_by<std::array<std::uint8_t, 3>>("lens_array", {}, "lens_array.ppm", {1280, 720});
  const Mesh ball = shapes::sphere(0.4F);
  const reference::RayCaster caster(
      frame_of({{ball, {}, moved({-1, 0, -1})}, {ball}, {ball, {}, moved({1, 0, 1})}}));
  const double metres_in_pixel = 4 * std::tan(glm::radians(15.0)) / 360;
  Random random(1);
  int lit = 0;
  int dark = 0;
  for (int i = 0; i < 20'000; ++i) {
    const glm::ivec3 at(random.whole(5, 1279), random.whole(0, 719), random.whole(0, 2));
    const glm::dvec2 place(at.x + (at.z + 0.5) / 3, at.y + 0.5);
    const double shift = at.y / 10 % 2 * 5;
    const glm::dvec2 corner(std::floor((place.x - shift) / 10) * 10 + shift, at.y / 10 * 10);
    // The ray leaves the panel on the side opposite to the subpixel.
    const glm::dvec2 lean = (2.0 - glm::floor((place - corner) / 2.0)) * glm::dvec2(0.05, -0.05);
    const glm::dvec3 eye(4.0 * lean, 4);
    // A view's pixel is the left half of a lens. Only one that is wholly on or off the balls
    // counts.
    int hits = 0;
    for (const glm::dvec2 offset : {glm::dvec2(0, 0), {5, 0}, {0, 10}, {5, 10}, {2.5, 5}}) {
      const glm::dvec2 on_glass = (corner + offset - glm::dvec2(640, 360)) * metres_in_pixel;
      hits += caster.cast({eye, glm::dvec3(on_glass.x, -on_glass.y, 0) - eye}).draw >= 0 ? 1 : 0;
    }
    if (hits % 5 != 0) continue;
    ++(hits == 5 ? lit : dark);
    ASSERT_EQ(picture.at(at.x, at.y)[at.z] > 0, hits == 5) << at.x << ' ' << at.y << ' ' << at.z;
  }
  EXPECT_GT(lit, 1000);
  EXPECT_GT(dark, 1000);
}

}  // namespace
}  // namespace epipole::test
