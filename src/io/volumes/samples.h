#pragma once

#include <string>
#include <string_view>

#include "epipole/error.h"
#include "epipole/media.h"

namespace epipole::volumes {

enum class SampleType : std::uint8_t {
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  float16,
  float32,
  float64
};

std::size_t size_of(SampleType type);

/// Finds a type by any of the names that C, NumPy, NRRD, MetaImage and VTK give it. Throws Error.
SampleType sample_type_of(std::string_view name);

/// Says how a file stores its voxels.
struct SampleLayout {
  /// These are as a header states them, and may be absurd.
  glm::dvec3 size{0};
  SampleType type = SampleType::uint8;
  bool is_big_endian = false;
  /// Each voxel has this many numbers in a row, of which the first is read.
  double components = 1;
  /// A value is a stored number times the slope, plus the intercept.
  double slope = 1;
  double intercept = 0;

  /// Throws Error if the size makes no volume, or is past the limits.
  [[nodiscard]] std::size_t voxel_count() const;
  [[nodiscard]] std::size_t byte_count() const {
    return voxel_count() * static_cast<std::size_t>(components) * size_of(type);
  }
};

/// Reads stored numbers, without rescaling them. `bytes` must hold `count` voxels.
void read_values(const char* bytes, const SampleLayout& layout, std::size_t count, double* values);

/// Makes a grid with unit axes. Whole numbers within a range of 65,535 stay exact, and others are
/// rounded to that many steps. Throws Error if there are too few bytes, or if all voxels are alike
/// and the grid may not be blank.
VoxelGrid grid_of(std::string_view bytes, const SampleLayout& layout, bool may_be_blank = false);

/// Does the same for numbers that are written as text.
VoxelGrid grid_of_text(std::string_view text, SampleLayout layout);

/// Returns all numbers in a header's field, whatever parts them. Throws Error unless there are at
/// least `least`.
std::vector<double> numbers_in(std::string_view text, std::size_t least, std::string_view name);

void warn_of_no_orientation(const Warn& warn);
/// Warns that only the first is shown, if a file has more than one volume.
void warn_of_further_volumes(double count, const Warn& warn);

}  // namespace epipole::volumes
