#include <zstd.h>

#include <numbers>

#include "base/parallel.h"
#include "epipole/limits.h"
#include "io/binary.h"
#include "io/splats/readers.h"

namespace epipole::splats {
namespace {

// Version 4 has a table of each array's packed and unpacked size, and then the packed arrays.
std::string unpack_arrays(std::string_view bytes, std::size_t wanted) {
  const std::size_t count = number_at<std::uint8_t>(bytes, 15);
  const std::size_t table = number_at<std::uint32_t>(bytes, 16);
  // Positions are noise to a compressor, so a real file is never this much smaller.
  if (wanted / 1000 > bytes.size()) fail("it is cut short: its header promises {} bytes", wanted);
  check_limit(wanted, limits::file_bytes, "unpacked bytes");
  std::string arrays;
  for (std::size_t i = 0, at = table + 16 * count; i < count; ++i) {
    const std::string_view packed =
        bytes.substr(std::min(at, bytes.size()), number_at<std::uint64_t>(bytes, table + 16 * i));
    const auto size = number_at<std::uint64_t>(bytes, table + 16 * i + 8);
    if (size > wanted - arrays.size()) fail("its arrays are larger than its header says");
    arrays.resize(arrays.size() + size);
    if (ZSTD_decompress(&arrays[arrays.size() - size], size, packed.data(), packed.size()) != size)
      fail("its compressed data is damaged or cut short");
    at += packed.size();
  }
  return arrays;
}

glm::vec4 rotation_at(std::string_view bytes, std::size_t i, bool has_three_bytes) {
  if (has_three_bytes)
    return with_largest(glm::vec3(number_at<glm::u8vec3>(bytes, 3 * i)) / 127.5F - 1.0F, 3);
  const auto bits = number_at<std::uint32_t>(bytes, 4 * i);
  const glm::uvec3 parts = glm::uvec3(bits) >> glm::uvec3(20, 10, 0);
  return with_largest(glm::vec3(parts & 511U) * (1.0F - glm::vec3(parts & 512U) / 256.0F) /
                          (511 * std::numbers::sqrt2_v<float>),
                      bits >> 30U);
}

}  // namespace

Splats read_spz(std::string_view bytes) {
  if (!bytes.starts_with("NGSP")) fail("this is not an SPZ file");
  const auto version = number_at<std::uint32_t>(bytes, 4);
  if (version < 2 || version > 4) fail("version {} of SPZ is not read, but only 2 to 4", version);
  const std::size_t count = number_at<std::uint32_t>(bytes, 8);
  const auto facts = number_at<glm::u8vec4>(bytes, 12);
  check_range(facts[0], 0, 4, "the degree of its harmonics");
  const std::size_t given = std::size_t{3} * facts[0] * (facts[0] + 2);
  // The arrays hold positions, opacities, colours, scales, rotations and harmonics.
  const std::array<std::size_t, 6> widths{9, 1, 3, 3, version == 2 ? 3U : 4U, given};
  const std::size_t wanted = count * (16 + widths[4] + given);
  const std::string unpacked = version == 4 ? unpack_arrays(bytes, wanted) : "";
  std::string_view rest = version == 4 ? unpacked : bytes.substr(16);
  if (rest.size() < wanted)
    fail("it is cut short: its header promises {} bytes of splats, but it has {}", wanted,
         rest.size());
  std::array<std::string_view, 6> arrays;
  for (std::size_t k = 0; k < arrays.size(); ++k)
    arrays[k] = std::exchange(rest, rest.substr(count * widths[k]));

  Splats splats = splats_of(count, std::min<int>(facts[0], 3));
  splats.is_anti_aliased = (facts[2] & 1U) != 0;
  const std::size_t stride = 3 * splats.coefficient_count();
  const float unit = std::ldexp(1.0F, -facts[1]);
  parallel_rows(static_cast<int>(count), [&](int number) {
    const auto i = static_cast<std::size_t>(number);
    const auto three = [&](std::size_t k) {
      return glm::vec3(number_at<glm::u8vec3>(arrays[k], 3 * i));
    };
    Splat& splat = splats.items[i];
    splat = {{},
             static_cast<float>(number_at<std::uint8_t>(arrays[1], i)) / 255,
             rotation_at(arrays[4], i, version == 2),
             glm::exp(three(3) / 16.0F - 10.0F),
             colour_of_harmonic((three(2) / 255.0F - 0.5F) / 0.15F)};
    for (int k = 0; k < 3; ++k) {
      const std::size_t at = 9 * i + 3UL * k;
      splat.position[k] =
          unit * static_cast<float>(number_at<std::uint16_t>(arrays[0], at) +
                                    65536 * number_at<std::int8_t>(arrays[0], at + 2));
    }
    for (std::size_t k = 0; k < stride; ++k)
      splats.harmonics[i * stride + k] = stored_harmonic(
          static_cast<float>(number_at<std::uint8_t>(arrays[5], i * given + k)) / 128 - 1);
  });
  return splats;
}

}  // namespace epipole::splats
