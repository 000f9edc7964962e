#pragma once

// This header says how a renderer hands over its views, before any display packs them. It is
// provisional: it may change in a later release. See docs/programming/own-displays.md.

#include <glm/vec4.hpp>
#include <limits>
#include <span>

#include "epipole/image.h"
#include "epipole/rig.h"

namespace epipole {

/// The z of a pixel that shows only background.
inline constexpr float no_depth = -std::numeric_limits<float>::infinity();

/// Names the pixels from `first` up to `end` in one row of one view. The view is counted within its
/// line.
struct Run {
  int view = 0;
  int first = 0;
  int end = 0;
};

/// Holds one image row of the views of a line. Pixel x of view v is at `v * stride + x` in each
/// array. The pointers last only while a sink takes the row.
struct ViewRow {
  int line = 0;
  /// The rig's number for the line's first view.
  int first_view = 0;
  int view_count = 0;
  /// Rows count from the top.
  int y = 0;
  std::ptrdiff_t stride = 0;
  /// The colour is tone-mapped sRGB over the background. Where the background is transparent, alpha
  /// is coverage. It means nothing if the sink wants linear colour, or none.
  const Rgba8* colour = nullptr;
  /// The nearest surface's z in focal-plane coordinates. It is null unless the sink wants depth.
  const float* depth = nullptr;
  /// If there are any runs, only their pixels mean anything.
  std::span<const Run> runs{};
  /// Linear radiance, multiplied by alpha. It is null unless the sink wants it.
  const glm::vec4* linear = nullptr;
  /// A hint, which may be empty. Otherwise it has one run for each view from the first run's on,
  /// and all pixels outside that run have the colour `blank` and no depth.
  std::span<const Run> drawn{};
  Rgba8 blank{};

  [[nodiscard]] const Rgba8* colours_of(const Run& run) const { return colour + run.view * stride; }

  /// Calls visit(run) for all pixels that mean something, in views that are `width` wide.
  template <class Visit>
  void for_each_run(int width, Visit visit) const {
    for (const Run& run : runs) visit(run);
    for (int view = 0; runs.empty() && view < view_count; ++view) visit(Run{view, 0, width});
  }
};

/// Takes the rows of a rig's views while they are still in the processor's cache.
class ViewSink {
 public:
  ViewSink() = default;
  ViewSink(const ViewSink&) = delete;
  ViewSink& operator=(const ViewSink&) = delete;
  virtual ~ViewSink() = default;

  [[nodiscard]] virtual bool wants_depth() const { return false; }
  /// If it returns false, nothing is shaded.
  [[nodiscard]] virtual bool wants_colour() const { return true; }
  /// Asks for radiance before tone mapping and clipping, in place of sRGB. That is slower, and
  /// leaves out the depth methods that work on a finished picture.
  [[nodiscard]] virtual bool wants_linear() const { return false; }
  /// Returns true if the sink may get one row's views one by one, and from several threads at once.
  [[nodiscard]] virtual bool takes_views_apart() const { return false; }

  /// A pipeline calls this before a frame's rows. The rig lasts until the last of them.
  virtual void begin(const Rig& /*rig*/) {}
  /// Hints that a run is being drawn, so that its memory can be fetched meanwhile.
  virtual void expect(int /*line*/, int /*first_view*/, const Run& /*run*/, int /*y*/) {}
  /// Gets each wanted pixel once, in any order, and different rows from several threads at once.
  virtual void take(const ViewRow& row) = 0;
};

/// Points to the caller's own memory for one view, top row first. A null pointer asks for nothing.
struct ViewMemory {
  /// `colour` gets tone-mapped sRGB, and `linear` gets radiance multiplied by alpha. Give at most
  /// one of the two, and the same one for all views.
  Rgba8* colour = nullptr;
  glm::vec4* linear = nullptr;
  /// Gets each pixel's distance in metres, as FocalPlane::distance() gives it. The background is
  /// infinitely far away.
  float* distance = nullptr;
  /// The pixels from the start of one row to the next. A stride of 0 means the view's width.
  std::ptrdiff_t stride = 0;
};

/// Copies views into the caller's memory.
class MemorySink final : public ViewSink {
 public:
  /// There is one entry for each view of the rig. They must outlive the sink. Throws OptionError if
  /// they ask for both kinds of colour.
  explicit MemorySink(std::span<const ViewMemory> views);

  [[nodiscard]] bool wants_depth() const override;
  [[nodiscard]] bool wants_colour() const override;
  [[nodiscard]] bool wants_linear() const override;
  [[nodiscard]] bool takes_views_apart() const override { return true; }
  /// Throws OptionError if the entries do not fit the rig.
  void begin(const Rig& rig) override;
  void take(const ViewRow& row) override;

 private:
  std::span<const ViewMemory> views_;
  const Rig* rig_ = nullptr;
};

}  // namespace epipole
