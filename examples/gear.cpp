// Describes one scene, and draws it for three displays.

#include <epipole/image_file.h>
#include <epipole/pipeline.h>
#include <epipole/shapes.h>

int main() {
  using namespace epipole;
  Scene scene;
  const auto gear = scene.cache(shapes::gear());
  const auto brass = scene.cache(Material{.colour = {0.95F, 0.7F, 0.3F, 1}, .metallic = 1});

  scene.clear();
  scene.bind(brass);
  scene.draw(gear);
  const Frame frame = scene.finish();

  for (const std::string name : {"monitor", "anaglyph", "lkg-portrait"}) {
    const Display display(name);
    Pipeline pipeline(display);
    write_image("gear_" + name + display.name_suffix() + ".png", pipeline.render(frame).front());
  }
}
