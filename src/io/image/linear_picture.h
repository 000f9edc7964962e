#pragma once

#include <filesystem>
#include <glm/vec4.hpp>
#include <string>

#include "epipole/image.h"

namespace epipole {

/// Holds a picture before tone mapping, with its depth.
struct LinearPicture {
  /// Linear radiance with sRGB's primaries, multiplied by alpha.
  Raster<glm::vec4> colour;
  /// Each pixel's distance in metres, as FocalPlane::distance() gives it. The background is
  /// infinitely far away.
  Raster<float> distance;
};

/// Writes OpenEXR, with R, G, B and A as halves and Z as floats. A frame that may be resumed states
/// its job. Errors name the file.
void write_exr(const std::filesystem::path& path, const LinearPicture& picture,
               const std::string& job_id = "");

}  // namespace epipole
