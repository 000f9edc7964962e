// Shapes that circle under two lights. Usage: epipole-example-host-shapes [ADDRESS]

#include <epipole/shapes.h>

#include <glm/ext/matrix_transform.hpp>

#include "broadcast.h"

int main(int /*count*/, char** words) try {
  using namespace epipole;
  Scene scene;
  const std::array meshes{scene.cache(shapes::cube(0.6F)), scene.cache(shapes::torus(0.35F, 0.14F)),
                          scene.cache(shapes::pyramid(4, 0.5F, 0.8F)),
                          scene.cache(shapes::gear(14, 0.45F)), scene.cache(shapes::sphere(0.36F))};
  std::vector<Handle<Material>> paints;
  for (const glm::vec3 colour :
       {glm::vec3(0.04, 0.22, 0.72), glm::vec3(0.75, 0.04, 0.05), glm::vec3(0.9, 0.36, 0.04),
        glm::vec3(0.05, 0.5, 0.3), glm::vec3(0.45, 0.12, 0.6)}) {
    paints.push_back(scene.cache(Material{.colour = {colour, 1}, .clearcoat = 1}));
  }
  const auto table = scene.cache(shapes::prism(96, 1.9F, 0.1F));
  const auto slate = scene.cache(Material{.colour = {0.2F, 0.21F, 0.23F, 1}, .roughness = 0.7F});
  const auto sun = scene.cache(Light{.colour = {1, 0.93F, 0.82F}, .direction = {0.5, -1, -0.4}});
  const auto fill = scene.cache(Light{.intensity = 0.2F, .direction = {-1, -0.2, -1}});
  const auto eye = scene.cache(Viewpoint{.position = {0, 3.4, 5.6}, .target = {0, 0.25, 0}});
  const auto box =
      scene.cache(ViewVolume{.centre = {0, 0.3, 0}, .size = {4.2, 3, 4}, .front = {0, 0.6, 1}});

  broadcast(words[1], [&](double seconds) {
    scene.clear();
    scene.look(eye);
    scene.survey(box);
    scene.activate(sun);
    scene.activate(fill);
    scene.set_layer(Layer::background);
    scene.bind(slate);
    scene.draw(table);
    scene.set_layer(Layer::foreground);
    for (int i = 0; i < 5; ++i) {
      const glm::dmat4 orbit = glm::rotate(glm::dmat4(1), 0.3 * seconds + i * 1.2566, {0, 1, 0});
      scene.bind(paints[i]);
      scene.draw(meshes[i], glm::rotate(glm::translate(orbit, {1.2, 0.75, 0}), seconds + i + 1,
                                        glm::dvec3(1, 0.4, 0.3)));
    }
    return scene.finish();
  });
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
