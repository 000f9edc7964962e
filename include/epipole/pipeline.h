#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <string>
#include "epipole/cues.h"
#include "epipole/display.h"
#include "epipole/scene.h"

namespace epipole {

class FramePipeline;

/// Adjusts the camera. Each field replaces what the scene's own camera, or automatic framing, would
/// give. Lengths are metres and angles are degrees.
struct CameraOptions {
  std::optional<glm::dvec3> position{};
  /// The middle of the picture, on the focal plane.
  std::optional<glm::dvec3> target{};
  std::optional<glm::dvec3> up{};
  std::optional<double> view_angle{};
  /// The azimuth moves the camera to the right about its target, and the elevation moves it
  /// upwards. With automatic framing they count from +z.
  std::optional<double> azimuth{};
  std::optional<double> elevation{};
  /// A zoom above 1 enlarges the scene.
  double zoom = 1;
  bool orthographic = false;
  /// Places the focal plane, from 0 at the nearest visible surface to 1 at the farthest.
  std::optional<double> focus{};
  /// The spread of the eyes: 1 is the display's true depth, and 0 is flat. By default it is the
  /// most, up to 1, that the display shows cleanly.
  std::optional<double> depth{};
  /// Leaves room for the scene at every turn that render() may be given.
  bool turntable = false;
  /// Makes room for the few points or faces that lie far from the rest. By default they are left
  /// outside the picture, with a warning.
  bool frames_outliers = false;

  bool operator==(const CameraOptions&) const = default;
};

enum class Lighting : std::uint8_t {
  /// Uses the scene's environment, or else the studio's. Uses the scene's lights, dimmed if they
  /// would burn the picture out, or else the studio's key light.
  automatic,
  /// Uses only the built-in studio lighting.
  studio,
  /// Uses only the scene's own lights and environment, exactly as given.
  scene,
};

enum class RendererKind : std::uint8_t {
  cpu,
  /// Draws with OpenGL 3.3. See docs/internals/gpu.md.
  gpu,
};

/// Turns the renderer's accelerations on or off. See docs/using/accelerations.md.
struct Accelerations {
  /// Leaves out what no view can see. The picture is the same.
  bool culling = true;
  /// Draws again only where something has changed since the last frame. The picture is the same.
  bool reuse = true;
  /// Simplifies meshes by a small part of a pixel. By default it is on with a frame rate only,
  /// as simplifying takes longer than drawing one frame.
  std::optional<bool> levels_of_detail{};
  /// Shares textures and matt colours between the many views of a quilt or grid. Only the CPU
  /// renderer does so. Fine detail comes out a little sharper or softer.
  bool sharing = true;
};

/// Says what stands behind the scene in place of one plain colour. The environment comes before the
/// picture, and the picture before the gradient.
struct BackdropOptions {
  /// Makes a gradient from RenderOptions::background at the top to this linear colour.
  std::optional<glm::vec3> bottom_colour{};
  /// This picture fills each view, and is cropped to its shape. It may be null.
  std::shared_ptr<const Image> picture{};
  /// The file that the picture was read from, if any. Like an input, it is never replaced.
  std::string picture_file{};
  /// Shows the environment that lights the scene.
  bool shows_environment = false;
  /// Blurs the environment or the picture.
  bool is_blurred = false;

  bool operator==(const BackdropOptions&) const = default;
};

/// Says how a Pipeline frames, lights and draws a scene.
struct RenderOptions {
  /// Edges are as smooth as with this many samples along each side of a pixel; 1 is off.
  int anti_aliasing = 2;
  /// The background's colour, which is linear and is shown exactly. An alpha of 0 makes it
  /// transparent, and any other alpha makes it opaque.
  glm::vec4 background{0.032F, 0.036F, 0.044F, 1};
  Lighting lighting = Lighting::automatic;
  /// Multiplies all light.
  float exposure = 1;
  bool tone_mapping = true;
  CameraOptions camera{};
  CueOptions cues{};
  /// The most threads to use; 0 uses all cores. The pictures are the same for any number.
  int threads = 0;
  Accelerations accelerations{};
  RendererKind renderer = RendererKind::cpu;
  /// Makes the GPU draw each hogel in two passes of its own, in place of one pass for each
  /// direction.
  bool double_frustum = false;
  BackdropOptions backdrop{};
};

/// Counts the work that one frame took.
struct Work {
  /// The triangles that were left after culling and simplifying, including those of props.
  std::size_t triangles = 0;
  /// The pixels that were drawn in all views. Pixels kept from the frame before are not counted.
  std::size_t pixels = 0;
  /// The draws that were left out, lowest priority first, to keep the frame rate.
  std::size_t dropped_draws = 0;
};

/// Holds the camera and the depth that framing chose.
struct Framing {
  /// The viewpoint's target is on the focal plane.
  Viewpoint viewpoint{};
  /// The spread of the eyes: 1 is the display's true depth, and 0 is flat.
  double depth = 1;
  /// The most pixels that a visible point moves from one view to the next.
  double parallax = 0;
};

/// Draws frames for one display. One thread at a time may use it.
///
///     Pipeline pipeline(Display("lkg-portrait"));
///     write_image("gear_qs8x6a0.75.png", pipeline.render(frame).front());
///
/// Framing, depth and depth cues are fitted to the first frame and then kept, so that motion is
/// steady. A viewpoint or view volume in the frames is always followed. With a frame rate, the cues
/// are chosen once more when the draws first change, and draws are left out by priority for as long
/// as frames take too long.
class Pipeline {
 public:
  /// Throws OptionError, or Error for a bad rule file or method table, or if the GPU renderer finds
  /// no usable OpenGL.
  explicit Pipeline(const Display& display, const RenderOptions& options = {}, Warn warn = {});
  ~Pipeline();
  Pipeline(Pipeline&&) noexcept;
  Pipeline& operator=(Pipeline&&) noexcept;
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;

  /// Gives the display's pictures, which last until the next call. `turn` is how many degrees the
  /// scene is turned about its upright axis, counter-clockwise from above. Throws Error.
  const std::vector<Image>& render(const Frame& frame, double turn = 0);

  /// Returns the depth methods that render() uses, and why. If this is the first frame, it chooses
  /// them. The advice lasts until they are chosen again, and is empty until a frame has draws.
  const Advice& advise(const Frame& frame);

  /// Makes the next frame choose its framing and depth cues afresh.
  void reframe();

  /// These return the framing and the work of the last frame.
  [[nodiscard]] Framing framing() const;
  [[nodiscard]] Work work() const;

  /// This is for the library's own use. It checks the frame, and gives the steps that can draw it.
  FramePipeline& steps_for(const Frame& frame);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace epipole
