#pragma once

// These functions find the depth or the second eye that a camera has put in a JPEG file.

#include <optional>
#include <string>
#include <string_view>

namespace epipole {

/// Holds the depth picture of Google's camera, in which black is near.
struct GoogleDepth {
  /// The bytes of a PNG or JPEG file.
  std::string picture{};
  /// If the levels are linear in distance, this is the far distance over the near one. It is 0 if
  /// they are linear in its inverse.
  double far_over_near = 0;
};

/// Returns nothing if the file has no such depth. Throws Error if that is cut short.
std::optional<GoogleDepth> google_depth_in(std::string_view jpeg);

/// Returns the JPEG of the right eye in an MPO file, or nothing if the file is no stereo pair.
/// Throws Error if it is cut short.
std::optional<std::string_view> right_eye_in(std::string_view jpeg);

}  // namespace epipole
