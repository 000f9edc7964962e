#pragma once

#include <array>
#include <glm/vec2.hpp>
#include <string_view>

namespace epipole {

/// Returns whether a square is part of a number that is written from (0, 0) on. Each digit or point
/// takes 3 by 5 squares, and a gap of one.
inline bool is_inked(std::string_view number, glm::ivec2 square) {
  // Each octal figure is a row, from the top.
  constexpr std::array<unsigned, 10> glyphs{075557, 026227, 071747, 071717, 055711,
                                            074717, 074757, 071111, 075757, 075717};
  if (square.y < 0 || square.y >= 5 || square.x < 0 || square.x / 4 >= std::ssize(number) ||
      square.x % 4 == 3)
    return false;
  const char sign = number[square.x / 4];
  return ((sign == '.' ? 2 : glyphs[sign - '0']) >> (14 - 3 * square.y - square.x % 4) & 1) != 0;
}

}  // namespace epipole
