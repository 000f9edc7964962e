// Describes a panel that Epipole has no preset for, by a look-up table, and draws for it. It needs
// only epipole::core, and writes lens_array.ppm.
//
// Square lenses lie over the panel like bricks, with every other row shifted by half a lens. Each
// lens sends its pixels in 5 x 5 directions.

#include <epipole/packing.h>
#include <epipole/pipeline.h>
#include <epipole/shapes.h>

#include <fstream>
#include <glm/ext/matrix_transform.hpp>
#include <iostream>

using namespace epipole;

namespace {

constexpr int pitch = 10;  // A lens is so many pixels wide and high.
constexpr int directions = 5;
constexpr glm::ivec2 panel(1280, 720);

// Says which view, and which pixel of it, the subpixel at this place on the panel must show.
TablePacking::Entry entry_at(glm::dvec2 place) {
  const int row = static_cast<int>(place.y) / pitch;
  const glm::dvec2 lenses = place / double{pitch} - glm::dvec2(0.5 * (row % 2), 0);
  if (lenses.x < 0) return {};  // No lens covers it.
  // A lens turns its picture over: what lies at its left is seen from the right.
  const glm::ivec2 direction = glm::fract(lenses) * double{directions};
  // A view has two columns for each lens, one for the plain rows and one for the shifted rows.
  return {.view = direction.y * directions + direction.x,
          .x = static_cast<std::uint16_t>(2 * static_cast<int>(lenses.x) + row % 2),
          .y = static_cast<std::uint16_t>(row)};
}

Display make_display() {
  const auto table = std::make_shared<TablePacking::Table>(panel);
  for (int y = 0; y < panel.y; ++y) {
    for (int x = 0; x < panel.x; ++x) {
      // Red, green and blue are stripes, from the left.
      for (int k = 0; k < 3; ++k) table->at(x, y)[k] = entry_at({x + (k + 0.5) / 3, y + 0.5});
    }
  }
  return Display(DisplayDescription{.view_size = {2 * panel.x / pitch, panel.y / pitch},
                                    .aspect = 1.0 * panel.x / panel.y,
                                    .slopes = {0.1F, 0.05F, 0, -0.05F, -0.1F},
                                    .rises = {-0.1F, -0.05F, 0, 0.05F, 0.1F},
                                    .picture_size = panel,
                                    .packing = TablePacking{table}});
}

}  // namespace

int main() try {
  Scene scene;
  const auto ball = scene.cache(shapes::sphere(0.4F));
  const auto camera = scene.cache(Viewpoint{.position = {0, 0, 4}, .view_angle = 30});
  scene.clear();
  scene.look(camera);
  // One ball is behind the panel, one in it, and one in front.
  for (const double along : {-1, 0, 1})
    scene.draw(ball, glm::translate(glm::dmat4(1), {along, 0, along}));

  Pipeline pipeline(make_display(),
                    {.background = {0, 0, 0, 1}, .camera = {.depth = 1}, .cues = {"none"}});
  const Image& picture = pipeline.render(scene.finish()).front();

  std::ofstream file("lens_array.ppm", std::ios::binary);
  file << "P6 " << panel.x << ' ' << panel.y << " 255\n";
  for (const Rgba8 pixel : picture.pixels()) file.write(reinterpret_cast<const char*>(&pixel), 3);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
