// A model that turns. Usage: epipole-example-host-model MODEL [ADDRESS]

#include <epipole/model.h>

#include <glm/ext/matrix_transform.hpp>

#include "broadcast.h"

int main(int count, char** words) try {
  using namespace epipole;
  if (count < 2) throw Error("name a model file, or demo:shapes");
  Scene scene;
  const Model model = load_model(scene, words[1]);

  scene.clear();
  model.draw(scene);
  glm::dvec3 low(INFINITY);
  glm::dvec3 high(-INFINITY);
  for (const Draw& draw : scene.finish().draws) {
    for (const glm::vec3& position : draw.mesh->positions) {
      const glm::dvec3 point = draw.world_from_mesh * glm::dvec4(position, 1);
      low = glm::min(low, point);
      high = glm::max(high, point);
    }
  }
  // The camera goes round and the model stays, so displays keep the occlusion that they baked.
  const glm::dvec3 size(glm::distance(low, high));
  const auto box = scene.cache(ViewVolume{});
  broadcast(words[2], [&](double seconds) {
    scene.update(box,
                 {(low + high) / 2.0, size, {std::sin(seconds / 2), 0.3, std::cos(seconds / 2)}});
    scene.clear();
    scene.survey(box);
    model.draw(scene);
    return scene.finish();
  });
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
