#pragma once

#include <limits>
#include <span>
#include <vector>

#include "epipole/image.h"

namespace epipole {

/// The depth of a pixel that shows only background.
inline constexpr float no_depth = -std::numeric_limits<float>::infinity();

/// The pixels from `first` up to `end`, in one row of one view, counted within its line.
struct Run {
  int view = 0;
  int first = 0;
  int end = 0;
};

/// One image row of all views of a line. The pointers last only while a sink takes it.
struct ViewRow {
  int line = 0;
  int first_view = 0;
  int view_count = 0;
  int y = 0;
  /// Pixels from one view's row to the next one's.
  std::ptrdiff_t stride = 0;
  /// sRGB over the background. Alpha is coverage where the background is transparent.
  const Rgba8* colour = nullptr;
  /// The nearest surface's z in window coordinates; null unless the sink wants depth.
  const float* depth = nullptr;
  /// If there are any, only these pixels mean anything.
  std::span<const Run> runs{};

  [[nodiscard]] const Rgba8* colours_of(const Run& run) const { return colour + run.view * stride; }

  template <class Visit>
  void for_each_run(int width, Visit visit) const {
    for (const Run& run : runs) visit(run);
    for (int view = 0; runs.empty() && view < view_count; ++view) visit(Run{view, 0, width});
  }
};

/// Starts to bring pixels that will soon be written into the cache.
template <class Pixel>
void prefetch(std::span<Pixel> pixels) {
  for (std::size_t x = 0; x < pixels.size(); x += 64 / sizeof(Pixel))
    __builtin_prefetch(&pixels[x], 1, 2);
}

/// Where a renderer delivers its rows while they are still in cache.
class ViewSink {
 public:
  ViewSink() = default;
  ViewSink(const ViewSink&) = delete;
  ViewSink& operator=(const ViewSink&) = delete;
  virtual ~ViewSink() = default;

  [[nodiscard]] virtual bool wants_depth() const = 0;
  /// If not, nothing is shaded and the rows' colours mean nothing.
  [[nodiscard]] virtual bool wants_colour() const { return true; }
  /// Whether it may get one row's views one by one, and from several threads at once.
  [[nodiscard]] virtual bool takes_views_apart() const { return false; }
  /// A hint that a run is being drawn, so that its memory can be fetched meanwhile.
  virtual void expect(int /*line*/, int /*first_view*/, const Run& /*run*/, int /*y*/) {}
  /// Gets each wanted pixel once, in any order, and different rows from several threads at once.
  virtual void take(const ViewRow& row) = 0;
};

/// A sink that keeps every view whole.
class Views final : public ViewSink {
 public:
  Views(glm::ivec2 size, int count, bool with_depth, bool with_colour = true);

  [[nodiscard]] bool wants_depth() const override { return !depths.empty(); }
  [[nodiscard]] bool wants_colour() const override { return !colours.empty(); }
  void expect(int line, int first_view, const Run& run, int y) override;
  void take(const ViewRow& row) override;

  std::vector<Image> colours;
  std::vector<Raster<float>> depths;
};

}  // namespace epipole
