#pragma once

#include <optional>
#include <string>
#include <vector>

#include "epipole/model.h"
#include "epipole/pipeline.h"
#include "epipole/stream.h"

namespace epipole {

/// A job calls this between frames, and ten times a second while it waits, and stops if it returns
/// true. An empty function never stops the job.
using ShouldStop = std::function<bool()>;

/// Says what a picture or a video holds beside its colours.
enum class PhotoKind : std::uint8_t { rgbd, stereo };

/// Says how a photo or a clip with depth is read. See docs/using/photos.md.
struct PhotoOptions {
  /// This is needed only if neither the file nor its name says so.
  std::optional<PhotoKind> kind{};
  /// The depth that belongs to a colour picture.
  std::string depth_map{};
  /// Swaps near and far in a depth map, or the two eyes of a pair.
  bool inverts_depth = false;
  /// A depth camera's focal length in the photo's pixels. With it, the scene has its true shape.
  std::optional<double> focal_length{};
  /// The metres in one step of a depth camera's 16-bit PNG.
  double depth_scale = 0.001;

  bool operator==(const PhotoOptions&) const = default;
};

/// Adds to the annotations that the inputs bring, or overrides them. See docs/using/figures.md.
struct FigureOptions {
  /// By default, plots have axes and a legend, and nothing else does.
  std::optional<bool> axes{};
  std::optional<bool> legend{};
  bool scale_bar = false;
  std::string caption{};
  /// Their positions are in the models' coordinates, or in a plot's own values.
  std::vector<Label> labels{};
  /// These replace the titles and the unit that the files give.
  std::vector<std::string> axis_titles{};
  std::string legend_title{};
  std::string unit{};
  /// The size of the text, in points.
  std::optional<double> font_size{};

  bool operator==(const FigureOptions&) const = default;
};

/// Says whether several inputs keep their own places, or are set side by side.
enum class Layout : std::uint8_t { none, row, grid };

/// Says which inputs make the scene, and how they are set up.
struct SceneOptions {
  /// Each input is anything that load_model() reads, a recording, or a host's address. Several make
  /// one scene. With none, the input is the host that the display's file names. A NAME.scene.json
  /// gives the options that are left at their defaults here and in the job's RenderOptions.
  std::vector<std::string> inputs{};
  /// The models' upward axis: "x", "y" or "z", with an optional sign. "auto" is z if all inputs are
  /// tables, y or z by their shape if all are STL, PLY or OBJ files, and otherwise y. Camera
  /// options are in the models' coordinates too.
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
  /// The animation to play: a name, a number from 0, "all" or "none". If this is empty, a moving
  /// picture plays the first, and a still with no `time` shows the rest pose.
  std::string animation{};
  /// The seconds into the animation. A RenderJob begins there, and the other jobs hold still there.
  std::optional<double> time{};
  /// These frames are drawn with the inputs, and in their coordinates. If there are any, the inputs
  /// may be empty.
  std::vector<Frame> frames{};
  /// The files that those frames were loaded from. Like the inputs, they are never replaced.
  std::vector<std::string> frame_files{};
  /// An input may also be one photo or clip with depth, by itself.
  PhotoOptions photo{};
  FigureOptions figure{};
  Layout layout = Layout::none;
  /// Scales each input of a layout so that its longest side is 1.
  bool equal_size = false;
  /// Writes each input's name under it, in a layout or a scene file.
  bool shows_names = true;
  /// One of the glTF files' own cameras, by name or by number from 0.
  std::string camera{};
  /// The names of options that a scene file must leave as they are, even at their defaults.
  std::vector<std::string> stated_options{};
};

/// Names one of `count` processes that share a job. `index` counts from 1.
struct Shard {
  int index = 1;
  int count = 1;
};

/// Describes all that `epipole render` does.
struct RenderJob {
  SceneOptions scene{};
  Display display{};
  /// With camera.turntable, the scene makes one full turn over the frames. Rocking takes one cycle.
  RenderOptions options{};
  int frames = 1;
  /// The file to write. "%04d" or the like becomes the frame's number, from 0, and "%%" becomes
  /// "%". Separate views add "_view00" and so on. An empty name is made from the input's name, and
  /// so is an extension alone, such as ".mp4". The name "none" writes nothing. A host's frames need
  /// no number: each then replaces the one before. A video is an .mp4, .mov, .webm, .mkv or .gif,
  /// and an .exr holds linear colour and depth.
  std::string output{};
  /// Goes on until the recording ends or the job is told to stop. `frames` then only sets the
  /// length of one turn.
  bool all_frames = false;
  ShouldStop should_stop{};

  /// The frames a second at which an animation is sampled and a video plays.
  double frame_rate = 30;
  /// Changes an animation's pace so that the frames hold whole cycles of it.
  bool loop = false;
  /// Replaces `frames` by one cycle of the animation, or six seconds for a turntable or rocking.
  bool fits_frames = false;
  /// Keeps the frames or bands that an earlier run of the same job has finished.
  bool resume = false;
  /// This process's share of the frames, or of the bands of one picture. See
  /// docs/using/long-jobs.md.
  Shard shard{};
  /// Gets the number of this run's frames or bands that are drawn, and their total, or 0 if the
  /// total is unknown.
  std::function<void(std::size_t, std::size_t)> on_progress{};
  /// Gets each frame's pictures as it is drawn. They last only for the call, and are never in
  /// bands. It is not called if the output is an .exr.
  std::function<void(const std::vector<Image>&)> on_pictures{};
  /// Lets a default, numbered or companion name replace a file that Epipole did not write. An input
  /// is never replaced.
  bool force = false;
  /// If the input is a clip, its own rate replaces `frame_rate`.
  bool keeps_clip_rate = false;
};

/// Reports what a RenderJob did.
struct RenderReport {
  std::vector<std::string> outputs{};
  std::size_t triangles = 0;
  std::vector<std::string> methods{};
  /// The milliseconds that each frame took, from the scene to packed pixels. Framing and planning
  /// are not counted.
  std::vector<double> frame_ms{};
  /// The framing of the first frame, in the models' coordinates.
  Framing framing{};
  /// This counts all frames, whereas the lists of frames end after a million.
  std::size_t frame_count = 0;
  std::vector<Work> work{};
  /// The stamp of each frame, if the frames came from a host or a recording.
  std::vector<Stamp> stamps{};
  std::size_t points = 0;
  std::size_t lines = 0;
  /// The number of frames or bands that were kept from an earlier run.
  std::size_t skipped = 0;
  /// This is false if a job that has an end was stopped before it got there.
  bool is_complete = true;
  /// The folder of pieces that join() has yet to make into one file. It is empty if there is none.
  std::string pieces{};
  /// `steps_done` counts the frames or bands that this run has drawn or kept, and `steps` counts
  /// those of the whole job. `steps` is 0 if a host's frames have no end.
  std::size_t steps_done = 0;
  std::size_t steps = 0;
  /// The absolute paths of the files that were read, and of the files that they refer to.
  std::vector<std::string> inputs{};
  /// This is true if the steps are the bands of one picture, and false if they are frames.
  bool has_bands = false;
  /// The models' upward axis, such as "y" or "-z". It is never "auto".
  std::string up{};
  /// Tells the user which axis was judged from the shape, and how to change it if the evidence is
  /// weak. It is empty if the options or the format's convention gave the axis.
  std::string up_note{};
  std::size_t voxels = 0;
  std::size_t splats = 0;
  /// Says what the colours stand for, whether or not a legend is drawn.
  std::vector<Legend> legends{};
  /// The names of the glTF files' own cameras, which may be empty.
  std::vector<std::string> cameras{};
};

/// Throws OptionError for a bad option, before it loads anything unless the option names a part of
/// the scene. Throws Error for bad input or a failure.
RenderReport run(const RenderJob& job, const Warn& warn = {});

/// Joins the pieces that shards have left into a video or a picture, removes them, and returns the
/// file's name. `output` names either that file, which picks the job that ran last, or one job's
/// folder. `force` lets it replace a file that Epipole did not write. Throws Error, which names any
/// missing pieces.
std::string join(const std::string& output, bool force = false, const Warn& warn = {});

/// Describes all that `epipole repack` does.
struct RepackJob {
  /// A quilt, or a folder of views whose names run from left to right.
  std::string input{};
  Display display{};
  /// The degrees between the input's outermost views. A stereo pair is picked by this angle.
  double cone = 40;
  /// Says that the input's views run from right to left.
  bool reverse = false;
  /// The file to write, named in the same way as RenderJob::output. `force` lets a default or
  /// numbered name replace a file that Epipole did not write.
  std::string output{};
  bool force = false;
};

/// Returns the names of the files that were written. Throws OptionError or Error.
std::vector<std::string> run(const RepackJob& job, const Warn& warn = {});

/// Describes all that `epipole pitch-test` does.
struct PitchTestJob {
  /// `lpi` is the lenses an inch in the middle band, and `step` is added from one band to the next.
  double lpi = 60;
  double step = 0.1;
  double dpi = 600;
  /// The width of the print, in metres.
  double width = 0.18;
  std::string output = "pitch-test.png";
  /// Lets the default name replace a file that Epipole did not write.
  bool force = false;
};

/// Throws OptionError or Error.
void run(const PitchTestJob& job);

/// Describes all that `epipole advise` does.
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
