// Shows a spinning gear to any display: try `epipole render tcp://127.0.0.1:5557`.

#include <epipole/shapes.h>
#include <epipole/stream.h>

#include <glm/ext/matrix_transform.hpp>
#include <thread>

int main() {
  using namespace epipole;
  Host host;
  Scene scene;
  const auto gear = scene.cache(shapes::gear());
  const auto brass = scene.cache(Material{.colour = {0.95F, 0.7F, 0.3F, 1}, .metallic = 1});
  for (double angle = 0;; angle += 0.01) {
    scene.clear();
    scene.bind(brass);
    scene.draw(gear, glm::rotate(glm::dmat4(1), angle, {0, 1, 0}));
    host.publish(scene.finish());
    std::this_thread::sleep_for(std::chrono::milliseconds(16));
  }
}
