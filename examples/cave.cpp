// Draws a CAVE of three walls for a tracked head, into the program's own memory. It needs only
// epipole::core. Usage: cave [X Y Z], the head's place in metres.
//
// It writes cave.ppm, with the walls side by side, and cave.pfm, with each pixel's distance.

#include <epipole/renderer.h>
#include <epipole/shapes.h>

#include <fstream>
#include <glm/ext/matrix_transform.hpp>
#include <iostream>

using namespace epipole;

namespace {

constexpr int side = 480;  // Each wall has so many pixels across and down.

// Eight rings stand in a circle around the CAVE.
Frame make_scene() {
  Scene scene;
  const auto ring = scene.cache(shapes::torus());
  const auto copper = scene.cache(Material{.colour = {0.8, 0.35, 0.2, 1}});
  scene.clear();
  scene.bind(copper);
  for (int i = 0; i < 8; ++i) {
    const glm::dmat4 turn = glm::rotate(glm::dmat4(1), glm::radians(45.0 * i), {0, 1, 0});
    scene.draw(ring, glm::rotate(glm::translate(turn, {0, 1.4, -3.5}), 1.0, {1, 0, 0}));
  }
  return scene.finish();
}

// The CAVE is a cube of 3 m that stands on the origin. A wall is turned from the front one.
FocalPlane wall(double degrees) {
  const glm::dmat3 axes(glm::rotate(glm::dmat4(1), glm::radians(degrees), {0, 1, 0}));
  return {.centre = axes * glm::dvec3(0, 1.5, -1.5), .axes = axes, .half_height = 1.5};
}

void save(const std::vector<Rgba8>& colours, const std::vector<float>& distances) {
  std::ofstream picture("cave.ppm", std::ios::binary);
  picture << "P6 " << 3 * side << ' ' << side << " 255\n";
  for (const Rgba8 pixel : colours) picture.write(reinterpret_cast<const char*>(&pixel), 3);
  std::ofstream depth("cave.pfm", std::ios::binary);
  depth << "Pf\n" << 3 * side << ' ' << side << "\n-1\n";
  for (int y = side - 1; y >= 0; --y)  // This format has the bottom row first.
    depth.write(reinterpret_cast<const char*>(&distances[y * 3 * side]), 3 * side * sizeof(float));
}

}  // namespace

int main(int count, char** words) try {
  const glm::dvec3 last =
      count == 4 ? glm::dvec3(std::stod(words[1]), std::stod(words[2]), std::stod(words[3]))
                 : glm::dvec3(0.4, 1.7, 0.3);
  const Frame frame = make_scene();
  RigRenderer renderer;

  // One buffer holds the three walls side by side.
  std::vector<Rgba8> colours(3 * side * side);
  std::vector<float> distances(colours.size());
  std::array<ViewMemory, 3> views;
  for (int i = 0; i < 3; ++i)
    views[i] = {.colour = &colours[i * side], .distance = &distances[i * side], .stride = 3 * side};

  // A real CAVE would ask its tracker here. This head walks from the middle to its last place.
  for (int step = 1; step <= 10; ++step) {
    const glm::dvec3 head = glm::mix(glm::dvec3(0, 1.7, 0), last, step / 10.0);
    Rig rig{.view_size = {side, side}};
    for (const double degrees : {90, 0, -90})
      rig.lines.push_back(view_through(wall(degrees), head));
    renderer.draw(frame, rig, views);
  }
  save(colours, distances);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
