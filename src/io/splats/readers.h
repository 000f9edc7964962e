#pragma once

// Each of these reads one format of Gaussian splats, in the file's own axes. Errors give the cause
// without the file's name.

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <glm/glm.hpp>

#include "epipole/error.h"
#include "epipole/media.h"

namespace epipole::splats {

/// Returns whether the start of a PLY file declares splats, plain or compressed.
bool declares_splats(std::string_view start);

Splats read_ply(std::string_view bytes, const Warn& warn);
/// The format of .splat files has no name of its own.
Splats read_plain(std::string_view bytes);
/// The bytes of an older version must already be unpacked by gzip.
Splats read_spz(std::string_view bytes);
/// `path` is a .sog archive, or the meta.json of loose files.
Splats read_sog(const std::filesystem::path& path);

/// Makes room for that many splats. Throws Error past the limit.
Splats splats_of(std::size_t count, int degree);

/// Returns the colour that the first, constant harmonic gives.
inline glm::vec3 colour_of_harmonic(const glm::vec3& coefficients) {
  return 0.5F + 0.28209479F * coefficients;
}

inline std::int16_t stored_harmonic(float coefficient) {
  const float scaled = coefficient * Splats::harmonic_unit;
  return static_cast<std::int16_t>(
      std::isnan(scaled) ? 0
                         : std::clamp(scaled + std::copysign(0.5F, scaled), -32767.0F, 32767.0F));
}

/// Returns a unit quaternion, given all its parts but the largest, which is at that index.
glm::vec4 with_largest(const glm::vec3& others, unsigned index);

/// Takes a quaternion that has w first.
inline glm::vec4 with_w_last(const glm::vec4& parts) {
  return {parts[1], parts[2], parts[3], parts[0]};
}

}  // namespace epipole::splats
