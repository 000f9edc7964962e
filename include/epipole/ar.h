#pragma once

// Virtual objects in camera footage. Link epipole::ar. Each job is all that one `epipole ar`
// command does, and throws OptionError or Error. See docs/ar.md. A job's `force` lets its default
// or numbered output replace a file that Epipole did not write.

#include <array>

#include "epipole/job.h"

namespace epipole::ar {

inline constexpr const char* usual_board = "charuco:5x7:0.035:0.026:5x5_100";

struct MarkerJob {
  /// A description or a board file, as in docs/ar-markers.md.
  std::string marker = usual_board;
  /// A .pdf, .svg or .png.
  std::string output = "marker.pdf";
  /// a4, letter, a3, or fit for a sheet of the board's own size.
  std::string paper = "a4";
  bool force = false;
};

/// Returns the metres across and down the printed part.
glm::dvec2 run(const MarkerJob& job);

/// As OpenCV has them.
struct CameraParameters {
  glm::ivec2 size{0};
  glm::dvec2 focal{0};
  glm::dvec2 centre{0};
  std::vector<double> distortion{};
};

struct CalibrationJob {
  /// Pictures, or videos.
  std::vector<std::string> inputs{};
  std::string marker = usual_board;
  std::string output = "camera.yml";
  bool force = false;
};

struct CalibrationReport {
  CameraParameters camera{};
  std::size_t views = 0;
  /// The root mean square of the reprojection error, in pixels.
  double error = 0;
};

CalibrationReport run(const CalibrationJob& job, const Warn& warn = {});

enum class Probe : std::uint8_t { none, mirror_ball, fisheye };

struct MergeJob {
  /// The pictures of a bracket, or one HDR picture of a probe.
  std::vector<std::string> inputs{};
  /// Seconds, parted by commas, or a text file of them. If empty, they come from EXIF.
  std::string times{};
  bool aligns = true;
  /// What the pictures show, if they are to become a latitude-longitude map.
  Probe probe = Probe::none;
  /// The probe's middle and radius, in pixels. By default it touches the picture's nearer edges.
  std::optional<glm::dvec3> circle{};
  /// Across a fisheye's circle.
  double fisheye_degrees = 180;
  /// How far the camera looks above the horizon. By default a fisheye looks straight up, and a ball
  /// is seen level.
  std::optional<double> elevation{};
  /// A .hdr or .exr.
  std::string output = "merged.hdr";
  bool force = false;
};

struct MergeReport {
  glm::ivec2 size{0};
  /// For each picture.
  std::vector<double> seconds{};
  /// The part of the pixels that even the darkest picture clips.
  double clipped = 0;
};

MergeReport run(const MergeJob& job, const Warn& warn = {});

/// One part of a latitude-longitude map, as a light.
struct MapLight {
  /// A unit vector to the part's centre of energy.
  glm::dvec3 towards{0, 1, 0};
  /// Radiance, summed over solid angle. A Light's colour is this over pi.
  glm::dvec3 energy{0};
  /// Of a disc that is as spread out.
  double radius_degrees = 0;
  /// Whether it is a lamp or a sun, taken out before the rest was cut.
  bool is_dominant = false;
};

/// By median cut, dominant lights first. `count` is from 1 to 1,024. They have all of the map's
/// energy.
std::vector<MapLight> extract_lights(const HdrImage& map, int count);

struct LightsJob {
  std::string map{};
  int count = 16;
  /// A JSON file, and a picture of where they sit. Either may be empty.
  std::string output{};
  std::string picture{};
};

/// Gives the job's empty names the defaults of the command. Unless it is forced, these go round the
/// user's own files.
LightsJob with_default_names(LightsJob job, bool force = false);

std::vector<MapLight> run(const LightsJob& job, const Warn& warn = {});

/// The text of the job's JSON file.
std::string as_json(const std::vector<MapLight>& lights);

/// A camera's noise at one brightness. Units are steps of 8-bit sRGB.
struct NoiseLevel {
  double brightness = 0;
  /// Of red, green and blue.
  glm::dmat3 covariance{0};
};

struct NoiseJob {
  /// A video or a camera that stands still.
  std::string footage{};
  /// At most.
  int frames = 50;
  std::string output = "noise.json";
  bool force = false;
};

/// From dark to bright.
std::vector<NoiseLevel> run(const NoiseJob& job);

/// The text of the job's JSON file.
std::string as_json(const std::vector<NoiseLevel>& model);

enum class Shadows : std::uint8_t {
  /// All are baked, with the softness of their lights.
  baked,
  /// The dominant light's comes from a shadow map, and has a hard edge.
  live,
  /// Only the baked ones of the other lights.
  soft,
  none,
};

/// Where the model stands. Lengths are metres on the board.
struct Placement {
  bool true_scale = false;
  /// Of its longest side. By default it is fitted to the board.
  std::optional<double> size{};
  /// From the board's middle: to the right, up the sheet, and out of it.
  glm::dvec3 position{0};
  /// Degrees counter-clockwise. At 0 it faces the bottom of the sheet; by default, the first
  /// camera.
  std::optional<double> turn{};
};

/// Takes the place of a map. Angles are degrees.
struct Lamp {
  /// From behind the first camera, to its right.
  double azimuth = -70;
  double elevation = 50;
  /// Its radius. The sun's is 0.3.
  double softness = 12;

  bool operator==(const Lamp&) const = default;
};

/// What is done to the model's own meshes and materials.
struct Retouching {
  bool highlights = true;
  /// Simplifies it to about so many.
  std::optional<int> triangles{};
  /// A picture of the real object, whose hue, saturation and value the colour textures are matched
  /// to.
  std::string match{};
  /// Divides its colours by the light that they were scanned in, taken to be that of the scene.
  bool removes_lighting = false;
};

/// Which of a camera's faults the virtual pixels get.
struct Imitation {
  /// "auto" for what the first frame shows, "none", or a file from NoiseJob.
  std::string noise = "auto";
  /// As in RenderOptions. At 1, pixels are not resampled smoothly either.
  int anti_aliasing = 3;
  /// A Gaussian's deviation in pixels. By default it is measured on the markers' edges.
  std::optional<double> blur{};
  /// The part of a frame's time for which the shutter is open; 0 gives no motion blur. By default
  /// it is measured on the markers' edges too.
  std::optional<double> shutter{};
  /// Multiplies what the footage says of the light.
  double exposure = 1;
  std::uint32_t seed = 0;
};

struct CompositeJob {
  /// Its `hdri` lights the model, with the map's middle towards the top of the sheet.
  SceneOptions scene{};
  /// A picture, a video, or a camera such as /dev/video0.
  std::string footage{};
  /// As in MarkerJob, or a marker's size alone. Empty only with a `pose`.
  std::string marker{};
  /// A calibration file. Without one it calibrates from the footage, starting at `view_angle`:
  /// degrees across the longer side.
  std::string camera{};
  std::optional<double> view_angle{};
  /// In place of markers: OpenCV's rotation vector and translation of the board, or the camera's
  /// height and how many degrees it looks down.
  std::vector<double> pose{};
  /// Keeps the first pose that is found.
  bool locks_pose = false;
  bool paints_marker_out = false;

  Placement placement{};
  Retouching retouching{};
  std::optional<Lamp> lamp{};
  /// Those that shade the model.
  int lights = 16;
  /// Whether shiny surfaces mirror the map. If not, they have only the lights' highlights.
  bool reflections = true;
  Shadows shadows = Shadows::baked;
  Imitation imitation{};

  /// A picture, with %04d for several, or a .mp4, .mov, .webm or lossless .mkv. Empty takes the
  /// footage's name; "none" writes nothing.
  std::string output{};
  /// At most.
  std::optional<int> frames{};
  /// A folder in which to keep what is baked, or empty.
  std::string cache{};
  /// Gets each finished frame, and the seconds into the footage at which it is due.
  std::function<void(const Image&, double)> on_picture{};
  /// Gets a line for each thing that had to be assumed.
  std::function<void(const std::string&)> on_assumption{};
  ShouldStop should_stop{};
  bool force = false;
};

struct CompositeFrame {
  /// As in CompositeJob, or nothing if the frame has passed through.
  std::optional<std::array<double, 6>> pose{};
  /// The root mean square of the reprojection error, in pixels.
  double error = 0;
  /// Of tracking, drawing and compositing; not of baking.
  double milliseconds = 0;
};

struct CompositeReport {
  std::vector<std::string> outputs{};
  CameraParameters camera{};
  std::size_t triangles = 0;
  double baking_seconds = 0;
  bool baking_was_cached = false;
  std::size_t frame_count = 0;
  std::size_t lost_frames = 0;
  /// The list ends after a million.
  std::vector<CompositeFrame> frames{};
};

CompositeReport run(const CompositeJob& job, const Warn& warn = {});

}  // namespace epipole::ar
