#pragma once

// These functions make frames from files, recordings, hosts and arrays, in the way that the jobs
// do. This header is provisional: it may change in a later release. Link epipole::render.

#include <span>

#include "epipole/frame_loop.h"
#include "epipole/job.h"

namespace epipole {

/// Opens the inputs for the frame loop. Animations play and recordings repeat. The source waits up
/// to a tenth of a second for a host's next frame. Throws OptionError or Error, as its frame_at()
/// may.
std::unique_ptr<Source> open_source(const SceneOptions& scene, Warn warn = {});

/// Returns true if the job reads a host or a recording.
bool reads_stream(const RenderJob& job);

// The functions below take `up` as SceneOptions does. It is the upward axis of the coordinates that
// their frames are in, and they throw OptionError for an unknown one.

/// Holds a frame together with the files that it came from.
struct LoadedFrame {
  Frame frame{};
  /// The absolute paths of the files that were read, and of the files that they refer to.
  std::vector<std::string> files{};
};

/// Loads models in one pose, and stands them upright. Throws OptionError or Error.
LoadedFrame load_still(const SceneOptions& scene, const std::string& up = "y",
                       const Warn& warn = {});

/// Holds one mesh, point cloud or set of lines as a program's own arrays. Each attribute is empty,
/// or has one value for each position.
struct Arrays {
  Primitive primitive = Primitive::points;
  /// The positions keep their precision even far from the origin.
  std::span<const glm::dvec3> positions{};
  /// There are three indices for each triangle, and two for each line or edge between points.
  std::vector<std::uint32_t> indices{};
  /// The colours are sRGB, from 0 to `colour_scale`. A scale of 0 means 1, 255 or 65,535, whichever
  /// fits the colours.
  std::vector<glm::vec3> colours{};
  float colour_scale = 0;
  /// If there are no colours, these values are coloured through the colour map.
  std::vector<double> values{};
  std::vector<glm::vec3> normals{};
  std::vector<float> radii{};
  DataOptions options{};
  /// One colour for everything, written as on the command line.
  std::optional<std::string> colour{};
  std::optional<float> metallic{};
  std::optional<float> roughness{};
  float opacity = 1;
  /// If the values have a title, they get a colour bar.
  std::string legend_title{};
};

/// Makes a frame that draws the arrays. Throws OptionError for any fault in them.
Frame frame_of_arrays(Arrays arrays, const std::string& up = "y", const Warn& warn = {});

/// Makes a frame of a photo, which is to be drawn by itself. `nearness` covers the whole photo at
/// any resolution. It rises in step with one over the distance, and is NaN where it is not known.
/// Throws OptionError if either is empty.
Frame frame_of_photo(Image colours, Raster<float> nearness, const std::string& up = "y");

/// Holds a volume as a program's own array.
struct VoxelArray {
  glm::ivec3 size{0};
  /// The numbers, with the first index running fastest, and their type, such as "int16" or
  /// "float32".
  std::string_view bytes{};
  std::string type = "uint8";
  /// Takes a voxel's indices to its place.
  glm::dmat4 affine{1};
  MediaOptions options{};
};

/// These make a frame of a volume, with the look that a file would get, and one of splats. They
/// throw OptionError for any fault.
Frame frame_of_volume(const VoxelArray& array, const Warn& warn = {});
Frame frame_of_splats(Splats splats);

/// Moves a frame's draws and annotations. Throws OptionError if a result is not finite.
Frame moved(Frame frame, const glm::dmat4& matrix);

/// Writes a NAME.scene.json that gives the same pictures as these options. It refers to the inputs'
/// files, and keeps any frames in a NAME.scene.eprec beside it. Throws OptionError or Error.
void save_scene(const std::string& path, const SceneOptions& scene,
                const RenderOptions& options = {});

/// Makes one frame of several, turned so that y is up. A frame with no lights takes those of the
/// first that has some.
Frame combine(std::vector<Frame> frames, const std::string& up = "y");

}  // namespace epipole
