#pragma once

#include "base/text.h"
#include "epipole/ar.h"
#include "epipole/image_file.h"
#include "io/video/video_reader.h"
#include "support/film_set.h"
#include "support/support.h"

namespace epipole::test {

inline std::vector<Image> frames_of(const std::string& path) {
  VideoReader reader(path, {.max_width = 9999, .facts = probe_video(path)});
  std::vector<Image> frames;
  for (Image frame; reader.read(frame);) frames.push_back(frame);
  return frames;
}

/// Sets a cube of 6 cm on a photo of the usual board.
class Compositing : public testing::Test {
 protected:
  using Pose = FilmSet::Pose;

  Compositing() {
    job.scene.inputs = {folder.write(
        "cube.obj",
        "v -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nv -1 2 -1\nv 1 2 -1\nv 1 2 1\nv -1 2 1\n"
        "f 8 7 6 5\nf 4 3 7 8\nf 3 2 6 7\nf 2 1 5 6\nf 1 4 8 5\nf 1 2 3 4\n")};
    job.marker = ar::usual_board;
    job.camera = folder.write("camera.yml", set.calibration());
    job.footage = folder.path("photo.png");
    job.placement = {.size = 0.06, .turn = 0};
    job.imitation.noise = "none";
    job.cache = folder.path("cache");
    job.output = "none";
    write_image(job.footage, photo);
  }

  std::vector<Image> pictures() {
    std::vector<Image> found;
    job.on_picture = [&](const Image& picture, double) { found.push_back(picture); };
    report = run(job, [&](const std::string& text) { warnings += text; });
    return found;
  }

  [[nodiscard]] Rgba8 at(const Image& picture, const glm::dvec3& point) const {
    const glm::ivec2 pixel = glm::round(set.pixel_of(pose, point));
    return picture.at(pixel.x, pixel.y);
  }

  std::string tool(const std::string& words) {
    std::vector<std::string> command;
    for (const std::string_view word : split(words, " ")) command.emplace_back(word);
    Process process(command, folder.path());
    EXPECT_EQ(process.wait(), 0) << process.err();
    return process.out();
  }

  Folder folder;
  FilmSet set{ar::usual_board, {480, 360}};
  Pose pose = Pose::facing(30, 45, 0.4);
  Image photo = set.shoot(pose, 2);
  ar::CompositeJob job;
  ar::CompositeReport report;
  std::string warnings;
};

}  // namespace epipole::test
