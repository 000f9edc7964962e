#pragma once

#include <optional>
#include <string>
#include <vector>

#include "epipole/model.h"
#include "epipole/pipeline.h"
#include "epipole/stream.h"

namespace epipole {

/// Asked between frames, and ten times a second while waiting. An empty function never stops.
using ShouldStop = std::function<bool()>;

/// Which inputs make the scene, and how they are set up.
struct SceneOptions {
  /// As for load_model(), or a recording, or a host's address. Several make one scene. With none,
  /// it is the host that the display's file names.
  std::vector<std::string> inputs{};
  /// The models' upward axis: "x", "y" or "z", with an optional sign. "auto" is z if all inputs are
  /// tables, and otherwise y. Camera options are in the models' coordinates too.
  std::string up = "auto";
  /// A latitude-longitude HDR or EXR file to light the scene, and its turn in degrees.
  std::string hdri{};
  float hdri_rotation = 0;
  /// These replace the factor in every material. The colour is linear.
  std::optional<glm::vec3> colour{};
  std::optional<float> metallic{};
  std::optional<float> roughness{};
  Access access{};
  DataOptions data{};
  /// A name, a number from 0, "all" or "none". If empty, a moving picture plays the first, and a
  /// still with no `time` shows the rest pose.
  std::string animation{};
  /// Seconds into the animation. A RenderJob begins there, and the other jobs hold still there.
  std::optional<double> time{};
  /// Drawn with the inputs, and in their coordinates. With these there need be no inputs.
  std::vector<Frame> frames{};
  /// The files that those frames were loaded from. Like the inputs, they are never replaced.
  std::vector<std::string> frame_files{};
};

/// One of `count` processes that share a job. `index` counts from 1.
struct Shard {
  int index = 1;
  int count = 1;
};

/// All that `epipole render` does.
struct RenderJob {
  SceneOptions scene{};
  Display display{};
  /// With camera.turntable, the scene makes one full turn over the frames. Rocking takes one cycle.
  RenderOptions options{};
  int frames = 1;
  /// Used as it is, but "%04d" or the like becomes the frame's number, from 0, and "%%" one "%".
  /// Separate views add "_view00" and so on. Empty takes the input's name; "none" writes nothing.
  /// A host's frames need no number: each then replaces the one before. A video is an .mp4,
  /// .mov, .webm, .mkv or .gif, and an .exr holds linear colour and depth. An extension alone, such
  /// as ".mp4", takes the input's name too.
  std::string output{};
  /// Goes on until the recording ends or it is told to stop. `frames` is then only for one turn.
  bool all_frames = false;
  ShouldStop should_stop{};

  /// At which an animation is sampled, and a video plays.
  double frame_rate = 30;
  /// Changes an animation's pace so that the frames hold whole cycles of it.
  bool loop = false;
  /// Replaces `frames` by one cycle of the animation, or six seconds for a turntable or rocking.
  bool fits_frames = false;
  /// Keeps the frames or bands that an earlier run of the same job has finished.
  bool resume = false;
  /// Its share of the frames, or of the bands of one picture. See docs/long-jobs.md.
  Shard shard{};
  /// Gets how many of this run's frames or bands are drawn, and how many there are, or else 0.
  std::function<void(std::size_t, std::size_t)> on_progress{};
  /// Gets each frame's pictures as it is drawn. They last only for the call, and are never in
  /// bands. It is not called if the output is an .exr.
  std::function<void(const std::vector<Image>&)> on_pictures{};
  /// Lets a default, numbered or companion name replace a file that Epipole did not write. An input
  /// is never replaced.
  bool force = false;
};

struct RenderReport {
  std::vector<std::string> outputs{};
  std::size_t triangles = 0;
  std::vector<std::string> methods{};
  /// For each frame, from the scene to packed pixels. Framing and planning are not counted.
  std::vector<double> frame_ms{};
  /// Of the first frame, in the models' coordinates.
  Framing framing{};
  /// The lists end after a million frames.
  std::size_t frame_count = 0;
  std::vector<Work> work{};
  /// For each frame of a host or a recording.
  std::vector<Stamp> stamps{};
  std::size_t points = 0;
  std::size_t lines = 0;
  /// Frames or bands of an earlier run.
  std::size_t skipped = 0;
  /// False if it was told to stop before a job with an end had reached it.
  bool is_complete = true;
  /// The folder of pieces that join() has yet to make one file of, or empty.
  std::string pieces{};
  /// The frames or bands that this run has drawn or kept, and those of the whole job. The latter is
  /// 0 for a host's frames, if they have no end.
  std::size_t steps_done = 0;
  std::size_t steps = 0;
  /// The files that it read, and those that they refer to, by their absolute paths.
  std::vector<std::string> inputs{};
  /// Whether its steps are the bands of one picture, and not frames.
  bool has_bands = false;
};

/// Throws OptionError for a bad option, before it loads anything unless the option names a part of
/// the scene. Throws Error for bad input or a failure.
RenderReport run(const RenderJob& job, const Warn& warn = {});

/// Makes a video or a picture of the pieces that shards have left for it, and removes them.
/// It takes the name of the file, for the job that ran last, or that of one job's folder. It
/// returns the file's name. `force` is as in RenderJob. Throws Error, which names any missing
/// pieces.
std::string join(const std::string& output, bool force = false, const Warn& warn = {});

/// All that `epipole repack` does.
struct RepackJob {
  /// A quilt, or a folder of views whose names run from left to right.
  std::string input{};
  Display display{};
  /// The degrees between its outermost views, by which a stereo pair is picked.
  double cone = 40;
  /// Its views run from right to left.
  bool reverse = false;
  /// These two are as in RenderJob.
  std::string output{};
  bool force = false;
};

/// Returns the files. Throws OptionError or Error.
std::vector<std::string> run(const RepackJob& job, const Warn& warn = {});

/// All that `epipole pitch-test` does.
struct PitchTestJob {
  /// Lenses an inch in the middle band, and more from one band to the next.
  double lpi = 60;
  double step = 0.1;
  double dpi = 600;
  /// Metres.
  double width = 0.18;
  std::string output = "pitch-test.png";
  /// Lets the default name replace a file that Epipole did not write.
  bool force = false;
};

/// Throws OptionError or Error.
void run(const PitchTestJob& job);

/// All that `epipole advise` does.
struct AdviceJob {
  SceneOptions scene{};
  Display display{};
  RenderOptions options{};
  /// An HTML file to write, or empty.
  std::string report{};
};

/// Throws OptionError or Error.
Advice run(const AdviceJob& job, const Warn& warn = {});

}  // namespace epipole
