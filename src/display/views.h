#pragma once

#include <vector>

#include "display/drawn_runs.h"

namespace epipole {

/// Starts to bring pixels that will soon be written into the cache.
template <class Pixel>
void prefetch(std::span<Pixel> pixels) {
  for (std::size_t x = 0; x < pixels.size(); x += 64 / sizeof(Pixel))
    __builtin_prefetch(&pixels[x], 1, 2);
}

/// Converts a pixel's z as ViewMemory::distance wants it.
inline float distance_of(float z, const FocalPlane& focal_plane) {
  return z == no_depth ? -no_depth : static_cast<float>(focal_plane.distance(z));
}

/// This sink keeps every view whole.
class ViewImages final : public ViewSink {
 public:
  enum class Keeps : std::uint8_t { colour, depth, both };

  ViewImages(glm::ivec2 size, int count, Keeps keeps);

  [[nodiscard]] bool wants_depth() const override { return !depths.empty(); }
  [[nodiscard]] bool wants_colour() const override { return !colours.empty(); }
  void expect(int line, int first_view, const Run& run, int y) override;
  void take(const ViewRow& row) override;

  std::vector<Image> colours;
  std::vector<Raster<float>> depths;
  /// Whatever else changes the background of those must tell this.
  DrawnRuns drawn;
};

}  // namespace epipole
