#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <string_view>

#include "base/fail.h"

namespace epipole {

/// Reads a number that is stored at that offset. Throws Error if the bytes end before it does.
template <class Number>
Number number_at(std::string_view bytes, std::size_t offset, bool is_big_endian = false) {
  static_assert(std::endian::native == std::endian::little);
  std::array<char, sizeof(Number)> own{};
  if (bytes.size() < own.size() || offset > bytes.size() - own.size())
    fail("the file is cut short");
  std::copy_n(&bytes[offset], own.size(), own.begin());
  if (is_big_endian) std::ranges::reverse(own);
  return std::bit_cast<Number>(own);
}

}  // namespace epipole
