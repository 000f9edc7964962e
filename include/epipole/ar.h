#pragma once

// These jobs put virtual objects into camera footage. Link epipole::ar. Each job does all that one
// `epipole ar` command does, and throws OptionError or Error. See docs/using/ar.md. A job's `force`
// lets its default or numbered output replace a file that Epipole did not write.

#include <array>

#include "epipole/job.h"

namespace epipole::ar {

inline constexpr const char* usual_board = "charuco:5x7:0.035:0.026:5x5_100";

inline constexpr const char* light_card_name = "light-card";

/// Describes a marker board to write for printing.
struct MarkerJob {
  /// The board, as a description or the name of a board file. See docs/using/ar-markers.md.
  /// The name "light-card" asks for the card with the post alone.
  std::string marker = usual_board;
  /// The file to write, which is a .pdf, .svg or .png. A PDF has the light card as its second page.
  std::string output = "marker.pdf";
  /// The paper size: a4, letter, a3, or fit for a sheet of the board's own size.
  std::string paper = "a4";
  bool force = false;
};

/// Writes the board, and returns the width and height of the printed part in metres.
glm::dvec2 run(const MarkerJob& job);

/// Holds a camera's intrinsic parameters, in OpenCV's conventions.
struct CameraParameters {
  glm::ivec2 size{0};
  glm::dvec2 focal{0};
  glm::dvec2 centre{0};
  std::vector<double> distortion{};
};

/// Describes the calibration of a camera from views of a marker board.
struct CalibrationJob {
  /// The pictures or videos that show the board.
  std::vector<std::string> inputs{};
  std::string marker = usual_board;
  std::string output = "camera.yml";
  bool force = false;
};

/// Holds the calibrated camera, and says how well it fits the views.
struct CalibrationReport {
  CameraParameters camera{};
  std::size_t views = 0;
  /// The root mean square of the reprojection error, in pixels.
  double error = 0;
};

CalibrationReport run(const CalibrationJob& job, const Warn& warn = {});

enum class Probe : std::uint8_t { none, mirror_ball, fisheye };

/// Describes the merging of an exposure bracket into an HDR picture or an environment map.
struct MergeJob {
  /// The pictures of a bracket, or one HDR picture of a probe.
  std::vector<std::string> inputs{};
  /// The exposure times in seconds, separated by commas, or a text file that lists them. If this is
  /// empty, the times come from EXIF.
  std::string times{};
  bool aligns = true;
  /// The kind of light probe that the pictures show, if they are to become a latitude-longitude
  /// map.
  Probe probe = Probe::none;
  /// The probe's middle and radius, in pixels. By default it touches the picture's nearer edges.
  std::optional<glm::dvec3> circle{};
  /// The field of view across a fisheye's circle.
  double fisheye_degrees = 180;
  /// The degrees by which the camera looks above the horizon. By default a fisheye looks straight
  /// up, and a ball is seen level.
  std::optional<double> elevation{};
  /// The file to write, which is a .hdr or .exr.
  std::string output = "merged.hdr";
  bool force = false;
};

/// Describes the picture that a MergeJob made.
struct MergeReport {
  glm::ivec2 size{0};
  /// The exposure time of each picture.
  std::vector<double> seconds{};
  /// The fraction of the pixels that are clipped even in the darkest picture.
  double clipped = 0;
};

MergeReport run(const MergeJob& job, const Warn& warn = {});

/// Stands for one region of a latitude-longitude map as a single light.
struct MapLight {
  /// A unit vector towards the region's centre of energy.
  glm::dvec3 towards{0, 1, 0};
  /// The region's radiance, summed over solid angle. A Light's colour is this divided by pi.
  glm::dvec3 energy{0};
  /// The angular radius of a disc that is as spread out as the region's light.
  double radius_degrees = 0;
  /// This is true for a lamp or a sun, which is taken out before the rest of the map is cut up.
  bool is_dominant = false;
};

/// Turns a map into lights by median cut, and lists the dominant ones first. `count` is from 1 to
/// 1,024. Together the lights have all of the map's energy.
std::vector<MapLight> extract_lights(const HdrImage& map, int count);

/// Describes the extraction of lights from an environment map.
struct LightsJob {
  std::string map{};
  int count = 16;
  /// These name a JSON file for the lights, and a picture of where they sit. Either may be empty.
  std::string output{};
  std::string picture{};
};

/// Fills in the job's empty file names with the command's defaults. Unless `force` is set, the
/// names avoid the user's own files.
LightsJob with_default_names(LightsJob job, bool force = false);

std::vector<MapLight> run(const LightsJob& job, const Warn& warn = {});

/// Returns the text of the JSON file that a LightsJob writes.
std::string as_json(const std::vector<MapLight>& lights);

/// Describes a camera's noise at one brightness. The units are steps of 8-bit sRGB.
struct NoiseLevel {
  double brightness = 0;
  /// The covariance of the noise in red, green and blue.
  glm::dmat3 covariance{0};
};

/// Describes the measurement of a camera's noise.
struct NoiseJob {
  /// A video or a camera. The view must not move.
  std::string footage{};
  /// The most frames to read.
  int frames = 50;
  std::string output = "noise.json";
  bool force = false;
};

/// Measures the noise, and returns its levels in order from dark to bright.
std::vector<NoiseLevel> run(const NoiseJob& job);

/// Returns the text of the JSON file that a NoiseJob writes.
std::string as_json(const std::vector<NoiseLevel>& model);

enum class Shadows : std::uint8_t {
  /// All shadows are baked, with the softness of their lights.
  baked,
  /// The dominant light's shadow comes from a shadow map, and has a hard edge.
  live,
  /// The dominant light casts no shadow, and the shadows of the other lights are baked.
  soft,
  none,
};

/// Says where the model stands. Lengths are metres on the board.
struct Placement {
  bool true_scale = false;
  /// The length of the model's longest side. By default the model is fitted to the board.
  std::optional<double> size{};
  /// The offset from the board's middle: x is to the right, y up the sheet, and z out of it.
  glm::dvec3 position{0};
  /// The model's turn in degrees, counter-clockwise. At 0 it faces the bottom of the sheet. By
  /// default it faces the camera of the first frame.
  std::optional<double> turn{};
};

/// Describes one lamp that lights the model in place of an environment map. Angles are degrees.
struct Lamp {
  /// The azimuth is measured from behind the first frame's camera, towards its right.
  double azimuth = -70;
  double elevation = 50;
  /// The lamp's angular radius. The sun's is 0.3.
  double softness = 12;
  /// The part of the table's light that comes from the lamp, in each channel. By default the lamp
  /// gives what faces it a little more light than the room gives the table.
  std::optional<glm::vec3> share{};

  bool operator==(const Lamp&) const = default;
};

/// Points out a real object's shadow, which gives the lamp's direction. Places are pixels from the
/// top left of the first frame that shows the board. Give all of this or none, with either `foot`
/// or `height`.
struct TipAndShadow {
  std::optional<glm::dvec2> tip{};
  /// The tip's shadow, on the board's plane.
  std::optional<glm::dvec2> shadow{};
  /// The point of that plane just below the tip.
  std::optional<glm::dvec2> foot{};
  /// The tip's height above the plane, in metres.
  std::optional<double> height{};

  bool operator==(const TipAndShadow&) const = default;
};

/// Says which real things hide the model. See docs/using/ar.md.
struct Occluders {
  /// Looks for things that pass before the model, unless there is a mask or a depth map.
  bool are_detected = true;
  /// A picture, numbered pictures or a video, which is white where the model is hidden.
  std::string mask{};
  /// One depth map or numbered ones, as EXR in metres or as 16-bit PNG.
  std::string depth_map{};
  /// The metres in one step of such a PNG.
  double depth_scale = 0.001;
  /// A model of the real things, which hides the model and catches its shadow.
  std::string stand_in{};
};

/// Says how the model's own meshes and materials are changed.
struct Retouching {
  bool highlights = true;
  /// The model is simplified to about this many triangles.
  std::optional<int> triangles{};
  /// A picture of the real object. The colour textures are matched to its hue, saturation and
  /// value.
  std::string match{};
  /// Divides the model's colours by the light that it was scanned in, which is taken to be the
  /// scene's light.
  bool removes_lighting = false;
};

/// Says which of a camera's faults, such as noise and blur, are applied to the virtual pixels.
struct Imitation {
  /// The noise to add: "auto" for what the footage shows round the model, "none", or a file from a
  /// NoiseJob.
  std::string noise = "auto";
  /// The samples along each side of a pixel. At 1, pixels are not resampled smoothly either.
  int anti_aliasing = 3;
  /// The standard deviation of a Gaussian blur, in pixels. By default it is measured on the
  /// markers' edges.
  std::optional<double> blur{};
  /// The part of a frame's time for which the shutter is open; 0 gives no motion blur. By default
  /// it is measured on the markers' edges too.
  std::optional<double> shutter{};
  /// Multiplies the brightness of the light that is estimated from the footage.
  double exposure = 1;
  std::uint32_t seed = 0;
};

/// Describes the compositing of a model into footage.
struct CompositeJob {
  /// The model to draw. Its `hdri` lights it, with the map's middle towards the top of the sheet.
  SceneOptions scene{};
  /// A picture, a video, or a camera such as /dev/video0.
  std::string footage{};
  /// A board's description, a board file, or a marker's size alone. It may be empty only if `pose`
  /// is given.
  std::string marker{};
  /// A calibration file. Without one, the job calibrates from the footage. It starts from
  /// `view_angle`, which is the degrees across the picture's longer side.
  std::string camera{};
  std::optional<double> view_angle{};
  /// A fixed pose to use in place of markers. It is either OpenCV's rotation vector and translation
  /// of the board, or the camera's height and how many degrees it looks down.
  std::vector<double> pose{};
  /// Keeps the first pose that is found.
  bool locks_pose = false;
  bool paints_marker_out = false;

  Placement placement{};
  Retouching retouching{};
  std::optional<Lamp> lamp{};
  /// The number of lights that shade the model.
  int lights = 16;
  /// Makes shiny surfaces mirror the map. Otherwise they show only the lights' highlights.
  bool reflections = true;
  Shadows shadows = Shadows::baked;
  Imitation imitation{};

  /// The file to write: a picture, with %04d for several, or a .mp4, .mov, .webm or lossless .mkv.
  /// An empty name is made from the footage's name, and "none" writes nothing.
  std::string output{};
  /// The most frames to read.
  std::optional<int> frames{};
  /// A folder in which baked lighting is kept between runs. It may be empty.
  std::string cache{};
  /// Gets each finished frame, and the seconds into the footage at which it is due.
  std::function<void(const Image&, double)> on_picture{};
  /// Gets a line for each thing that had to be assumed.
  std::function<void(const std::string&)> on_assumption{};
  ShouldStop should_stop{};
  bool force = false;

  TipAndShadow tip{};
  Occluders occluders{};
  /// A name like `output`. The model, its shadow and its matte are also written, with "_model",
  /// "_shadow" and "_matte" before the extension. It may be empty.
  std::string passes{};
  RendererKind renderer = RendererKind::cpu;
};

/// Reports the tracking and the timing of one composited frame.
struct CompositeFrame {
  /// The board's pose, as OpenCV's rotation vector and translation. It is empty if the frame was
  /// passed through unchanged.
  std::optional<std::array<double, 6>> pose{};
  /// The root mean square of the reprojection error, in pixels.
  double error = 0;
  /// The time spent on tracking, drawing and compositing. Baking is not counted.
  double milliseconds = 0;
  /// This is true if no marker was seen, and the pose follows the rest of the picture or is the
  /// last one while the model fades.
  bool is_held = false;
};

/// Reports what a CompositeJob did.
struct CompositeReport {
  std::vector<std::string> outputs{};
  CameraParameters camera{};
  std::size_t triangles = 0;
  double baking_seconds = 0;
  bool baking_was_cached = false;
  std::size_t frame_count = 0;
  std::size_t lost_frames = 0;
  /// This has one entry for each frame, up to a million.
  std::vector<CompositeFrame> frames{};
  std::size_t held_frames = 0;
  /// The lamp that was given, measured or assumed. It is empty if a map lit the model.
  std::optional<Lamp> lamp{};
  /// A unit vector towards that lamp, in the board's coordinates.
  glm::dvec3 towards_lamp{0};
};

CompositeReport run(const CompositeJob& job, const Warn& warn = {});

}  // namespace epipole::ar
