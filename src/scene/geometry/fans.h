#pragma once

#include <span>

#include "epipole/resources.h"

namespace epipole {

/// Numbers the distinct positions of a mesh from 0.
struct Places {
  explicit Places(const Mesh& mesh);

  std::vector<std::uint32_t> of_vertex;
  std::size_t count;
};

/// Lists the corners that stand on each place, whatever their other attributes.
class Fans {
 public:
  Fans(const Mesh& mesh, const Places& places);

  [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }
  /// Returns the corners on a place, as indices into the mesh's indices.
  [[nodiscard]] std::span<const std::uint32_t> operator[](std::size_t place) const {
    return std::span(corners_).subspan(starts_[place], starts_[place + 1] - starts_[place]);
  }

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> corners_;
};

}  // namespace epipole
