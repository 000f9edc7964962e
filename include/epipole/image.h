#pragma once

#include <cstddef>
#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <span>
#include <utility>
#include <vector>

namespace epipole {

/// Holds one pixel, with eight bits a channel and not premultiplied. Pictures and colour textures
/// hold sRGB values.
struct Rgba8 {
  std::uint8_t r = 0;
  std::uint8_t g = 0;
  std::uint8_t b = 0;
  std::uint8_t a = 255;

  bool operator==(const Rgba8&) const = default;
};

/// Stores a rectangle of pixels without gaps. Row 0 is the top one.
template <class Pixel>
class Raster {
 public:
  Raster() = default;
  /// `size` is (width, height), and neither may be negative.
  explicit Raster(glm::ivec2 size, Pixel fill = {})
      : size_(size),
        pixels_(static_cast<std::size_t>(size.x) * static_cast<std::size_t>(size.y), fill) {}
  ~Raster() = default;
  Raster(const Raster&) = default;
  Raster& operator=(const Raster&) = default;
  /// Moving leaves `other` with no size and no pixels.
  Raster(Raster&& other) noexcept { *this = std::move(other); }
  Raster& operator=(Raster&& other) noexcept {
    size_ = std::exchange(other.size_, glm::ivec2(0));
    pixels_ = std::exchange(other.pixels_, {});
    return *this;
  }

  [[nodiscard]] glm::ivec2 size() const { return size_; }
  [[nodiscard]] int width() const { return size_.x; }
  [[nodiscard]] int height() const { return size_.y; }
  [[nodiscard]] bool empty() const { return pixels_.empty(); }

  [[nodiscard]] std::span<Pixel> pixels() { return pixels_; }
  [[nodiscard]] std::span<const Pixel> pixels() const { return pixels_; }

  /// Coordinates are not checked.
  [[nodiscard]] Pixel* row(int y) { return pixels_.data() + std::ptrdiff_t{y} * size_.x; }
  [[nodiscard]] const Pixel* row(int y) const {
    return pixels_.data() + std::ptrdiff_t{y} * size_.x;
  }
  [[nodiscard]] Pixel& at(int x, int y) { return row(y)[x]; }
  [[nodiscard]] const Pixel& at(int x, int y) const { return row(y)[x]; }

  bool operator==(const Raster&) const = default;

 private:
  glm::ivec2 size_{0};
  std::vector<Pixel> pixels_;
};

using Image = Raster<Rgba8>;
/// An HdrImage holds linear RGB radiance.
using HdrImage = Raster<glm::vec3>;

}  // namespace epipole
