// The program of docs/programming/tutorial.md.

#include <epipole/frame_loop.h>
#include <epipole/image_file.h>
#include <epipole/shapes.h>

#include <glm/ext/matrix_transform.hpp>
#include <iostream>

using namespace epipole;

// Gives a frame for any time: a ball that circles a gear.
class Orbit final : public Source {
 public:
  SourceFrame frame_at(double seconds) override {
    const glm::dmat4 turn = glm::rotate(glm::dmat4(1), seconds, {0, 1, 0});
    scene_.clear();
    scene_.look(camera_);
    scene_.bind(brass_);
    scene_.draw(gear_);
    scene_.bind(blue_);
    scene_.draw(ball_, glm::translate(turn, {0.8, 0.1, 0}));
    frame_ = scene_.finish();
    return {.frame = &frame_};
  }

 private:
  Scene scene_;
  Handle<Mesh> gear_ = scene_.cache(shapes::gear());
  Handle<Mesh> ball_ = scene_.cache(shapes::sphere(0.15F));
  Handle<Material> brass_ = scene_.cache(Material{.colour = {0.95, 0.7, 0.3, 1}, .metallic = 1});
  Handle<Material> blue_ = scene_.cache(Material{.colour = {0.1, 0.25, 0.8, 1}});
  Handle<Viewpoint> camera_ = scene_.cache(Viewpoint{.position = {0, 1.6, 3.2}});
  Frame frame_;
};

// Asks for three frames, a second apart, and saves each.
class Saver final : public Sink {
 public:
  std::optional<double> wait() override {
    return count_ < 3 ? std::optional<double>(count_) : std::nullopt;
  }
  void take(const DrawnFrame& drawn) override {
    write_image("orbit_" + std::to_string(count_++) + ".png", drawn.packed->pictures().front());
  }

 private:
  int count_ = 0;
};

int main() try {
  Scene scene;
  const auto gear = scene.cache(shapes::gear());
  const auto brass = scene.cache(Material{.colour = {0.95, 0.7, 0.3, 1}, .metallic = 1});

  scene.clear();
  scene.bind(brass);
  scene.draw(gear);
  const Frame frame = scene.finish();

  Pipeline monitor(Display("monitor"));
  write_image("gear.png", monitor.render(frame).front());

  const Display portrait("lkg-portrait");
  Pipeline panel(portrait, {.camera = {.elevation = 50}, .cues = {"ground,shadow"}});
  write_image("gear" + portrait.name_suffix() + ".png", panel.render(frame).front());

  Orbit orbit;
  Pipeline anaglyph(Display("anaglyph"), {.cues = {"none"}});
  Saver saver;
  run(orbit, anaglyph, saver);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
