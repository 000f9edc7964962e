#pragma once

#include <cstddef>

/// Input past these limits is refused with an Error, before its memory is taken.
namespace epipole::limits {

inline constexpr std::size_t file_bytes = 2'000'000'000;
inline constexpr std::size_t settings_file_bytes = 1'000'000;
inline constexpr int nesting = 64;  ///< This is how deeply JSON values may nest.

/// These limit one frame, and count a mesh once for each time that it is drawn.
inline constexpr std::size_t triangles = 100'000'000;
inline constexpr std::size_t vertices = 100'000'000;
inline constexpr std::size_t lines = 10'000'000;
inline constexpr std::size_t draws = 5'000'000;
inline constexpr std::size_t active_lights = 1024;
/// The most corners of one face in a mesh file. Its outline may cross itself as many times.
inline constexpr std::size_t face_corners = 100'000;

/// These limit one volume, and one capture of splats.
inline constexpr std::size_t voxels = 1'000'000'000;
inline constexpr std::size_t voxel_side = 16'384;
inline constexpr std::size_t transfer_points = 65'536;
inline constexpr std::size_t clip_planes = 16;
inline constexpr std::size_t splats = 30'000'000;

inline constexpr std::size_t texture_side = 16'384;
inline constexpr std::size_t model_texels = 2'000'000'000;

inline constexpr std::size_t view_side = 16'384;
inline constexpr std::size_t views = 65'536;
inline constexpr std::size_t picture_side = 65'500;
/// The most pixels in one packed picture, and in all views of one frame together.
inline constexpr std::size_t picture_pixels = 500'000'000;
/// The most pixels in a picture that a RenderJob writes band by band.
inline constexpr std::size_t banded_pixels = 4'000'000'000;
inline constexpr int anti_aliasing = 8;
/// The most see-through surfaces that the GPU renderer draws behind one another.
inline constexpr std::size_t gpu_layers = 256;

/// These limit the size of one message from a host, and of one request from a display.
inline constexpr std::size_t message_bytes = 16'000'000;
inline constexpr std::size_t request_bytes = 1024;
/// The most bytes in one mesh, texture or environment of a stream or a recording.
inline constexpr std::size_t resource_bytes = 2'000'000'000;
/// The default limit on all resources that a display holds for one stream or recording.
inline constexpr std::size_t stream_cache_bytes = 4'000'000'000;
/// The most lights in one streamed frame, added up over all of its sets of active lights.
inline constexpr std::size_t streamed_lights = 100'000;
inline constexpr std::size_t displays = 1024;  ///< A host serves at most this many at one time.

/// These limit a rule file: its inputs, its outputs and the terms of one variable; the points of
/// one term; and its rules.
inline constexpr std::size_t fuzzy_names = 100;
inline constexpr std::size_t fuzzy_points = 100;
inline constexpr std::size_t fuzzy_rules = 5000;

/// These count a frame's labels, its axes or legends, and the bytes of any one text.
inline constexpr std::size_t labels = 10'000;
inline constexpr std::size_t legends = 1000;
inline constexpr std::size_t text_bytes = 4000;
/// This counts the items of a scene, and the keys of its camera path.
inline constexpr std::size_t scene_items = 1000;

}  // namespace epipole::limits
