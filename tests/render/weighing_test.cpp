#include "render/effects/convolution.h"

#include "support/support.h"

namespace epipole::test {
namespace {

TEST(Weighing, RowsOfAnyWidthGetTheirSumsAndNothingPastThem) {
  Random random(3);
  std::vector<float> values(300);
  for (float& value : values) value = static_cast<float>(random.whole(-99, 99));
  const std::array<const float*, 3> rows{&values[0], &values[101], &values[202]};
  for_each_simd_target([&] {
    for (std::size_t width = 0; width < 90; ++width) {
      std::vector<float> sums(100, 0.1F);
      convolve_rows(rows, std::array{2.0F, -3.0F, 0.5F}, std::span(sums).first(width));
      for (std::size_t x = 0; x < sums.size(); ++x)
        ASSERT_EQ(sums[x], x < width ? 2 * rows[0][x] - 3 * rows[1][x] + rows[2][x] / 2 : 0.1F);
    }
  });
}

}  // namespace
}  // namespace epipole::test
