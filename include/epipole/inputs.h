#pragma once

// Frames from files, recordings, hosts and arrays, set up as the jobs set them up. This header is
// provisional: it may change in a later release. Link epipole::render.

#include <span>

#include "epipole/frame_loop.h"
#include "epipole/job.h"

namespace epipole {

/// Opens the inputs for the frame loop. Animations play and recordings repeat. The source waits up
/// to a tenth of a second for a host's next frame. Throws OptionError or Error, as its frame_at()
/// may.
std::unique_ptr<Source> open_source(const SceneOptions& scene, Warn warn = {});

/// Whether the job reads a host or a recording.
bool reads_stream(const RenderJob& job);

// The functions below take `up` as SceneOptions does. It is the upward axis of the coordinates that
// their frames are in, and they throw OptionError for an unknown one.

struct LoadedFrame {
  Frame frame{};
  /// The files that it was read from, and those that they refer to, by their absolute paths.
  std::vector<std::string> files{};
};

/// Loads models in one pose, and stands them upright. Throws Error too.
LoadedFrame load_still(const SceneOptions& scene, const std::string& up = "y",
                       const Warn& warn = {});

/// One mesh, cloud or set of lines, as a program has it. Each attribute is empty, or has one value
/// for each position.
struct Arrays {
  Primitive primitive = Primitive::points;
  /// They keep their precision even far from the origin.
  std::span<const glm::dvec3> positions{};
  /// There are three for each triangle, and two for each line or for each edge between points.
  std::vector<std::uint32_t> indices{};
  /// They are sRGB, from 0 to `colour_scale`. With 0, that is 1, 255 or 65,535, whichever fits.
  std::vector<glm::vec3> colours{};
  float colour_scale = 0;
  /// They go through the colour map, where there are no colours.
  std::vector<double> values{};
  std::vector<glm::vec3> normals{};
  std::vector<float> radii{};
  DataOptions options{};
  /// One colour for all, written as on the command line.
  std::optional<std::string> colour{};
  std::optional<float> metallic{};
  std::optional<float> roughness{};
  float opacity = 1;
};

/// Throws OptionError for any fault in the arrays.
Frame frame_of_arrays(Arrays arrays, const std::string& up = "y", const Warn& warn = {});

/// Makes one frame of several, turned so that y is up. A frame with no lights takes those of the
/// first that has some.
Frame combine(std::vector<Frame> frames, const std::string& up = "y");

}  // namespace epipole
