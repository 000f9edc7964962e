#pragma once

#include <glm/glm.hpp>

#include "io/gltf/document.h"

namespace epipole::gltf {

/// Holds an accessor's elements, with normalised integers already scaled.
struct Values {
  int width = 1;  ///< Each element has this many numbers.
  std::vector<float> numbers;

  [[nodiscard]] std::size_t count() const { return numbers.size() / width; }

  /// Missing components are those of (0, 0, 0, 1).
  [[nodiscard]] glm::vec4 at(std::size_t index) const {
    glm::vec4 value(0, 0, 0, 1);
    for (int k = 0; k < std::min(width, 4); ++k) value[k] = numbers[index * width + k];
    return value;
  }
};

/// Reads accessors: interleaved, sparse, quantized, or within a Draco primitive.
class Accessors {
 public:
  explicit Accessors(Document& document) : document_(document) {}

  /// Returns an accessor's values. They are decoded once, however many primitives share them.
  const Values& values(int accessor);
  /// Returns the values too, but throws Error unless there are `count` elements of at least `width`
  /// numbers.
  const Values& values(int accessor, std::size_t count, int width, std::string_view name);
  std::vector<std::uint32_t> indices(int accessor);

  /// Decodes a primitive's Draco data into its attributes' accessors. Returns its triangle list.
  std::vector<std::uint32_t> decode_draco(const tinygltf::Primitive& primitive);

 private:
  void count_numbers(std::size_t elements, int width);

  Document& document_;
  std::map<int, Values> decoded_;
  std::size_t numbers_ = 0;
};

}  // namespace epipole::gltf
