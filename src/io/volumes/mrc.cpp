#include <map>

#include "io/binary.h"
#include "io/volumes/readers.h"
#include "io/volumes/samples.h"

namespace epipole::volumes {
namespace {

// Returns a crystal cell's edges as unit vectors. The first is x, and the second has no z.
glm::dmat3 edges_of_cell(glm::dvec3 degrees) {
  if (!glm::all(glm::greaterThan(degrees, glm::dvec3(1)))) return glm::dmat3(1);
  const glm::dvec3 cosines = glm::cos(glm::radians(degrees));
  const double sine = std::sin(glm::radians(degrees.z));
  const double lean = (cosines.x - cosines.y * cosines.z) / sine;
  return {1,         0,    0,
          cosines.z, sine, 0,
          cosines.y, lean, std::sqrt(1 - cosines.y * cosines.y - lean * lean)};
}

}  // namespace

Scan read_mrc(std::string_view bytes) {
  constexpr std::size_t header_bytes = 1024;
  if (bytes.size() < header_bytes) fail("it is too short to be an MRC or CCP4 map");
  // Old files have no machine stamp, but the number of the first axis is always small.
  const bool is_big = number_at<std::uint32_t>(bytes, 64) > 3;
  const auto whole = [&](std::size_t word) {
    return number_at<std::int32_t>(bytes, 4 * word, is_big);
  };
  const auto wholes = [&](std::size_t word) {
    return glm::dvec3(whole(word), whole(word + 1), whole(word + 2));
  };
  const auto reals = [&](std::size_t word) {
    glm::dvec3 values;
    for (int k = 0; k < 3; ++k) values[k] = number_at<float>(bytes, 4 * (word + k), is_big);
    return values;
  };
  const std::array order{whole(16), whole(17), whole(18)};
  if (!std::ranges::is_permutation(order, std::array{1, 2, 3}))
    fail("this is not an MRC or CCP4 map");
  using enum SampleType;
  // IMOD's bytes are unsigned unless it says otherwise.
  constexpr int imod_stamp = 1146047817;
  const SampleType byte = whole(38) == imod_stamp && (whole(39) & 1) == 0 ? uint8 : int8;
  const std::map<int, SampleType> types{
      {0, byte}, {1, int16}, {2, float32}, {6, uint16}, {12, float16}};
  if (!types.contains(whole(3))) fail("maps of mode {} are not read", whole(3));

  Scan scan{.origin = reals(49), .kind = ScanKind::density_map};
  scan.channels.push_back(grid_of(
      bytes.substr(std::min(header_bytes + static_cast<std::uint32_t>(whole(23)), bytes.size())),
      {wholes(0), types.at(whole(3)), is_big}));
  const glm::dmat3 edges = edges_of_cell(reals(13));
  const glm::dvec3 spacing = reals(10) / glm::max(wholes(7), 1.0);
  glm::mat3& axes = scan.channels[0].axes;
  for (int k = 0; k < 3; ++k)
    axes[k] = edges[order[k] - 1] * (spacing[order[k] - 1] > 0 ? spacing[order[k] - 1] : 1);
  if (scan.origin == glm::dvec3(0)) scan.origin = glm::dmat3(axes) * wholes(4);
  return scan;
}

}  // namespace epipole::volumes
