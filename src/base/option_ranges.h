#pragma once

// This file gives the range of each numeric option. The code that uses an option checks it against
// its range, and the table of options states the same range to users.

#include "base/fail.h"
#include "epipole/limits.h"

namespace epipole {

/// Holds the smallest and the largest value that an option may have.
struct OptionRange {
  double min;
  double max;
  /// This names the quantity in a message.
  const char* what;
};

inline void check_option(double value, const OptionRange& range) {
  check_option(value, range.min, range.max, range.what);
}

/// A job that writes files draws at most this many frames.
inline constexpr int max_frames = 1'000'000;

namespace ranges {

inline constexpr OptionRange timeout{0, 1e9, "the timeout"};
inline constexpr OptionRange frames{1, 1e9, "the number of frames"};
inline constexpr OptionRange render_frames{1, max_frames, "the number of frames"};
inline constexpr OptionRange noise_frames{8, 200, "the number of frames"};
inline constexpr OptionRange seconds{0.001, 1e9, "the number of seconds"};
inline constexpr OptionRange frame_rate{0.01, 1000, "the frame rate"};
inline constexpr OptionRange serve_rate{1, 1000, "the frame rate"};
inline constexpr OptionRange fps{0.001, 1e6, "the frame rate"};
inline constexpr OptionRange crease_angle{0, 180, "the crease angle"};
inline constexpr OptionRange point_radius{1e-20, 1e20, "the radius"};
inline constexpr OptionRange metallic{0, 1, "the metallic factor"};
inline constexpr OptionRange roughness{0, 1, "the roughness"};
inline constexpr OptionRange hdri_rotation{-3600, 3600, "the map's rotation"};
inline constexpr OptionRange time{0, 1e9, "the time"};
inline constexpr OptionRange view_angle{0.1, 170, "the view angle"};
inline constexpr OptionRange azimuth{-3600, 3600, "the azimuth"};
inline constexpr OptionRange elevation{-3600, 3600, "the elevation"};
inline constexpr OptionRange zoom{0.001, 1000, "the zoom"};
inline constexpr OptionRange focus{0, 1, "the focus"};
inline constexpr OptionRange depth{0, 100, "the depth"};
inline constexpr OptionRange anti_aliasing{1, limits::anti_aliasing, "anti-aliasing"};
inline constexpr OptionRange exposure{0, 1e6, "the exposure"};
inline constexpr OptionRange threads{0, 4096, "the number of threads"};
inline constexpr OptionRange input_cone{0.01, 170, "the input's cone"};
inline constexpr OptionRange dpi{36, 4800, "the dots an inch"};
inline constexpr OptionRange font_size{1, 500, "the font size"};
inline constexpr OptionRange triangles{4, limits::triangles, "the number of triangles"};
inline constexpr OptionRange lights{1, limits::active_lights, "the number of lights"};
inline constexpr OptionRange footage_angle{1, 150, "the view angle"};
inline constexpr OptionRange model_size{1e-4, 1000, "the size"};
inline constexpr OptionRange model_turn{-3600, 3600, "the turn"};
inline constexpr OptionRange light_azimuth{-3600, 3600, "the light's azimuth"};
inline constexpr OptionRange light_elevation{1, 90, "the light's elevation"};
inline constexpr OptionRange light_softness{0, 60, "the light's softness"};
inline constexpr OptionRange footage_exposure{0, 1000, "the exposure"};
inline constexpr OptionRange depth_scale{1e-9, 1, "the depth scale"};
inline constexpr OptionRange focal_length{20, 1e6, "the focal length"};
inline constexpr OptionRange blur{0, 30, "the blur"};
inline constexpr OptionRange shutter{0, 1, "the shutter"};
inline constexpr OptionRange fisheye_angle{30, 360, "the fisheye's angle"};
inline constexpr OptionRange probe_elevation{-90, 90, "the elevation"};
inline constexpr OptionRange place{1, 1e6, "the place"};
inline constexpr OptionRange null_probability{0.001, 0.999, "the null probability"};
inline constexpr OptionRange alpha{1e-9, 0.5, "the significance level"};
inline constexpr OptionRange margin{0.01, 5, "the margin"};
inline constexpr OptionRange participants{1, 1000, "the number of participants"};
inline constexpr OptionRange power{0.01, 0.99, "the power"};

}  // namespace ranges
}  // namespace epipole
