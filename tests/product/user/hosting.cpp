#include <epipole/scene.h>
#include <epipole/shapes.h>

#include <iostream>

int main() {
  epipole::Scene scene;
  const auto cube = scene.cache(epipole::shapes::cube());
  scene.clear();
  scene.draw(cube);
  std::cout << scene.finish().triangle_count() << " triangles\n";
}
