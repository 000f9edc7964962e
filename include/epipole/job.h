#pragma once

#include <optional>
#include <string>
#include <vector>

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
  /// The models' upward axis: "x", "y" or "z", with an optional sign. Camera options are in the
  /// models' coordinates too.
  std::string up = "y";
  /// A latitude-longitude HDR or EXR file to light the scene, and its turn in degrees.
  std::string hdri{};
  float hdri_rotation = 0;
  /// These replace the factor in every material. The colour is linear.
  std::optional<glm::vec3> colour{};
  std::optional<float> metallic{};
  std::optional<float> roughness{};
  Access access{};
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
  /// A host's frames need no number: each then replaces the one before.
  std::string output{};
  /// Goes on until the recording ends or it is told to stop. `frames` is then only for one turn.
  bool all_frames = false;
  ShouldStop should_stop{};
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
};

/// Throws OptionError before it loads anything, and Error for bad input or a failure.
RenderReport run(const RenderJob& job, const Warn& warn = {});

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
