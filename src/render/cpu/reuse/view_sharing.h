#pragma once

#include <optional>

#include "render/cpu/reuse/key_views.h"
#include "render/cpu/reuse/reprojection_cache.h"
#include "render/cpu/shade/material_cache.h"

namespace epipole::cpu {

/// Offers the steps of drawing one row of pixels, which ViewSharing puts in order.
class RowSteps {
 public:
  RowSteps() = default;
  RowSteps(const RowSteps&) = delete;
  RowSteps& operator=(const RowSteps&) = delete;
  virtual ~RowSteps() = default;

  /// Finds what the runs show, and queues their fragments. A view's runs lie together.
  virtual void draw_runs(std::span<const Run> runs) = 0;
  /// Colours the queued fragments that are to be reprojected.
  virtual void flush_reprojected() = 0;
  /// Colours all queued fragments.
  virtual void flush_all() = 0;
  /// Returns the pixels of a view that have received any fragment in this row.
  [[nodiscard]] virtual Extent covered(int view) const = 0;
};

/// Lets the views of a line share shading. It does so in two lossy ways: the material cache reads a
/// surface's maps once for all views, and matt colours are reprojected from a few key views into
/// those between them. The rest of the renderer hands it every opaque batch, and need not know
/// which way is taken. Each thread has its own.
class ViewSharing {
 public:
  /// `key_views` is null if nothing is reprojected, and must otherwise last until the band is
  /// drawn. Views lie `stride` pixels apart in a row.
  void begin_line(const ViewLine& views, const KeyViews* key_views, int stride);
  /// Call it once the band's faces are gathered. Returns the cache for ShadingContext, or null.
  MaterialCache* begin_band(const Stage& stage, const Band& band, const Line& line);

  /// Draws the wanted runs of row `y`, with the key views first if there are any.
  void draw_row(int y, std::span<const Run> wanted, const SampleGrid& grid, RowSteps& steps);

  // The steps use the functions below while they draw a row.

  /// Returns whether the runs being drawn may reach beyond the wanted pixels.
  [[nodiscard]] bool draws_extra_pixels() const { return phase_ == Phase::key_views; }
  /// Returns whether this surface's fragments go to reproject() at present, and not to shade().
  [[nodiscard]] bool reprojects(const StagedSurface& surface) const {
    return phase_ == Phase::between && surface.reprojects;
  }
  /// Shades fragments of one surface, and keeps the colours of a key view.
  void shade(ShadingContext context, Fragments& fragments, Shades& shades);
  /// Colours fragments of any surfaces from the key views. The `misses` must still be shaded.
  void reproject(const SampleGrid& grid, const Fragments& fragments, Shades& shades,
                 ReprojectionCache::Misses& misses) const;

 private:
  enum class Phase : std::uint8_t { each_for_itself, key_views, between };

  const ViewLine* views_ = nullptr;
  const KeyViews* key_views_ = nullptr;
  int stride_ = 0;
  Phase phase_ = Phase::each_for_itself;
  /// These are the key views on either side of the views being drawn.
  std::array<ReprojectionCache::KeyView, 2> neighbours_{};
  MaterialCache materials_;
  ReprojectionCache colours_;
  std::vector<Run> key_runs_;
  std::vector<Run> between_runs_;
};

}  // namespace epipole::cpu
