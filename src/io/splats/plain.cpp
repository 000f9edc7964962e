#include "epipole/limits.h"
#include "io/binary.h"
#include "io/splats/readers.h"

namespace epipole::splats {

Splats splats_of(std::size_t count, int degree) {
  check_limit(count, limits::splats, "splats");
  if (count == 0) fail("it has no splats");
  Splats splats{std::vector<Splat>(count), degree};
  splats.harmonics.resize(3 * splats.coefficient_count() * count);
  return splats;
}

glm::vec4 with_largest(const glm::vec3& others, unsigned index) {
  glm::vec4 parts(std::sqrt(std::max(1 - glm::dot(others, others), 0.0F)));
  for (int k = 0; k < 3; ++k) parts[k + (std::cmp_less(k, index) ? 0 : 1)] = others[k];
  return parts;
}

Splats read_plain(std::string_view bytes) {
  constexpr std::size_t record = 32;
  if (bytes.size() % record != 0)
    fail("it is cut short, or no .splat file: its length is not a multiple of 32 bytes");
  Splats splats = splats_of(bytes.size() / record, 0);
  std::size_t odd = 0;
  for (std::size_t i = 0; i < splats.items.size(); ++i) {
    const glm::vec4 colour = glm::vec4(number_at<glm::u8vec4>(bytes, record * i + 24)) / 255.0F;
    const glm::vec4 turn =
        glm::vec4(number_at<glm::u8vec4>(bytes, record * i + 28)) / 128.0F - 1.0F;
    splats.items[i] = {number_at<glm::vec3>(bytes, record * i), colour.a, with_w_last(turn),
                       number_at<glm::vec3>(bytes, record * i + 12), colour};
    odd += std::abs(glm::length(turn) - 1) > 0.1F ? 1 : 0;
  }
  // There is no header to tell another kind of file by.
  if (odd > splats.items.size() / 4)
    fail("this is not a .splat file, as its rotations make no sense");
  return splats;
}

}  // namespace epipole::splats
