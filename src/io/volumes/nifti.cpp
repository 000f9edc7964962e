#include <glm/gtc/quaternion.hpp>
#include <map>

#include "io/binary.h"
#include "io/volumes/readers.h"
#include "io/volumes/samples.h"

namespace epipole::volumes {
namespace {

/// Reads the header of either version of NIfTI. The second has the same fields, wider and
/// elsewhere.
class NiftiHeader {
 public:
  explicit NiftiHeader(std::string_view bytes) : bytes_(bytes) {
    for (const bool is_big : {false, true}) {
      const auto size = number_at<std::int32_t>(bytes, 0, is_big);
      if (size != 348 && size != 540) continue;
      is_big_endian = is_big;
      is_wide_ = size == 540;
      if (bytes.size() >= 348 && bytes.substr(is_wide_ ? 4 : 344, 2) == "n+") return;
    }
    fail("this is not a NIfTI file with its voxels in it");
  }

  /// Each takes the field's offset in the two versions, and an index within the field.
  [[nodiscard]] double real(std::size_t first, std::size_t second, std::size_t i = 0) const {
    return is_wide_ ? at<double>(second + 8 * i) : at<float>(first + 4 * i);
  }
  [[nodiscard]] double code(std::size_t first, std::size_t second) const {
    return is_wide_ ? at<std::int32_t>(second) : at<std::int16_t>(first);
  }
  [[nodiscard]] double side(std::size_t i) const {
    return is_wide_ ? at<std::int64_t>(16 + 8 * i) : at<std::int16_t>(40 + 2 * i);
  }
  [[nodiscard]] int type() const { return static_cast<int>(at<std::int16_t>(is_wide_ ? 12 : 70)); }
  [[nodiscard]] int unit() const {
    return static_cast<int>(is_wide_ ? at<std::int32_t>(500) : at<std::uint8_t>(123)) & 7;
  }
  [[nodiscard]] double data_offset() const {
    return is_wide_ ? std::max(at<std::int64_t>(168), 544.0) : std::max(352.0, at<float>(108));
  }

  bool is_big_endian = false;

 private:
  template <class Number>
  [[nodiscard]] double at(std::size_t offset) const {
    return static_cast<double>(number_at<Number>(bytes_, offset, is_big_endian));
  }

  std::string_view bytes_;
  bool is_wide_ = false;
};

// Returns the matrix from indices to right, anterior and superior.
glm::dmat4x3 affine_of(const NiftiHeader& header, const Warn& warn) {
  glm::dmat4x3 affine(1);
  if (header.code(254, 348) > 0) {
    for (int i = 0; i < 12; ++i) affine[i % 4][i / 4] = header.real(280, 400, i);
    return affine;
  }
  if (header.code(252, 344) > 0) {
    const glm::dvec3 part(header.real(256, 352, 0), header.real(256, 352, 1),
                          header.real(256, 352, 2));
    affine = glm::mat3_cast(
        glm::normalize(glm::dquat(std::sqrt(std::max(1 - glm::dot(part, part), 0.0)), part)));
    if (header.real(76, 104) < 0) affine[2] = -affine[2];
    for (int k = 0; k < 3; ++k) affine[3][k] = header.real(268, 376, k);
  } else {
    warn_of_no_orientation(warn);
  }
  for (int k = 0; k < 3; ++k) {
    const double spacing = std::abs(header.real(76, 104, k + 1));
    affine[k] *= spacing > 0 ? spacing : 1;
  }
  return affine;
}

}  // namespace

Scan read_nifti(std::string_view bytes, const Warn& warn) {
  const NiftiHeader header(bytes);
  using enum SampleType;
  const std::map<int, SampleType> types{{2, uint8},    {4, int16},    {8, int32},    {16, float32},
                                        {64, float64}, {256, int8},   {512, uint16}, {768, uint32},
                                        {1024, int64}, {1280, uint64}};
  if (!types.contains(header.type()))
    fail("its voxels are colours or complex numbers, which are not read");
  SampleLayout layout{{header.side(1), header.side(2), header.side(0) < 3 ? 1 : header.side(3)},
                      types.at(header.type()),
                      header.is_big_endian};
  if (const double slope = header.real(112, 176); std::isfinite(slope) && slope != 0) {
    layout.slope = slope;
    layout.intercept = std::isfinite(header.real(116, 184)) ? header.real(116, 184) : 0;
  }
  double count = 1;
  for (int i = 4; i <= std::min(header.side(0), 7.0); ++i) count *= std::max(header.side(i), 1.0);
  warn_of_further_volumes(count, warn);
  Scan scan;
  scan.channels.push_back(grid_of(
      bytes.substr(static_cast<std::size_t>(std::min(header.data_offset(), 1.0 * bytes.size()))),
      layout));
  const double millimetres = header.unit() == 1 ? 1000 : header.unit() == 3 ? 0.001 : 1;
  const glm::dmat4x3 affine =
      glm::dmat3(-1, 0, 0, 0, -1, 0, 0, 0, 1) * millimetres * affine_of(header, warn);
  scan.channels[0].axes = glm::dmat3(affine);
  scan.origin = affine[3];
  return scan;
}

}  // namespace epipole::volumes
