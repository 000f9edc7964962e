// Frames and pictures that a program has changed by itself.

#include "epipole/job.h"
#include "epipole/recording.h"
#include "epipole/shapes.h"
#include "support/support.h"

namespace epipole::test {
namespace {

const Display& tiny_monitor() {
  static const Display display("monitor", {{"size", "16x16"}});
  return display;
}

// What each function that takes a frame says of it.
std::vector<std::string> verdicts_on(const Frame& frame) {
  const Folder folder;
  return {
      error_of([&] { Pipeline(tiny_monitor()).render(frame); }),
      error_of([&] { Pipeline(tiny_monitor()).advise(frame); }),
      error_of([&] { Recorder(folder.path("a.eprec")).add(frame, 0); }),
      error_of([&] { Host({"tcp://127.0.0.1:0"}).publish(frame); }), error_of([&] {
        run(RenderJob{.scene = {.frames = {frame}}, .display = tiny_monitor(), .output = "none"});
      })};
}

TEST(EditedFrames, AreRefusedWhereTheyCouldNotBeDrawn) {
  const Frame good = frame_of({{shapes::cube(), {}}});
  const auto with_mesh = [&](Mesh mesh) {
    Frame frame = good;
    frame.draws[0].mesh = std::make_shared<Mesh>(std::move(mesh));
    return frame;
  };
  Mesh copy = *good.draws[0].mesh;
  EXPECT_THAT(verdicts_on(with_mesh(copy)), testing::Each("no error"));
  copy.indices[5] = 99;
  EXPECT_THAT(verdicts_on(with_mesh(copy)), testing::Each(HasSubstr("index 99")));
  EXPECT_THAT(verdicts_on(with_mesh(shapes::cube())), testing::Each(HasSubstr("Scene::cache()")));
  EXPECT_THAT(verdicts_on({.draws = {{}}}), testing::Each(HasSubstr("lacks its mesh")));

  Frame blank = good;
  blank.draws[0].surface =
      std::make_shared<Surface>(Surface{.textures = {std::make_shared<Texture>()}});
  EXPECT_THAT(verdicts_on(blank), testing::Each(HasSubstr("no pixels")));
}

TEST(EditedFrames, APictureThatWasMovedAwayHasNoPixels) {
  Scene scene;
  Environment sky{HdrImage({4, 2})};
  const auto handle = scene.cache(sky);
  const auto update = [&] { scene.update(handle, std::move(sky)); };
  EXPECT_EQ(error_of(update), "no error");
  EXPECT_THAT(error_of(update), HasSubstr("no pixels"));
}

}  // namespace
}  // namespace epipole::test
