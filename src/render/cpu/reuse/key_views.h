#pragma once

#include "display/pixel_mask.h"
#include "render/cpu/raster/sample_line.h"

namespace epipole::cpu {

/// Whether a line's views may lend, or share cells. Under 16 views, or a fan over 55 degrees, would
/// save little, and anti-aliasing finer than 2 asks for the best.
bool may_share(const ViewLine& line, const Style& style);

/// The few views of a dense line that are shaded in full. The views between two of them borrow
/// their colours; see reprojection_cache.h.
class KeyViews {
 public:
  /// In slope, so about 6 degrees. A highlight on a surface that may lend lasts for two of these.
  static constexpr float widest_gap = 0.11F;

  /// The views between one key view and the next.
  struct Gap {
    std::array<int, 2> key_views;
    std::vector<int> between;
  };

  KeyViews(const ViewLine& line, const Style& style);

  /// By slope. Empty if too few views would borrow.
  [[nodiscard]] std::span<const Gap> gaps() const { return gaps_; }

  /// How many pixels to either side of itself a pixel may borrow from.
  static int reach(int view_width) { return view_width / 20 + 2; }

  /// Gives each key view one run, which holds its own of `wanted` and all that those may borrow.
  void find_runs(std::span<const Run> wanted, int view_width, std::vector<Run>& runs) const;

 private:
  std::vector<Gap> gaps_;
};

/// Sets StagedSurface::lends, before the geometry is staged. Returns whether any does.
bool choose_reprojected_surfaces(std::span<const ViewLine> lines, Stage& stage);

/// Those of one view, among runs that are sorted by view.
std::span<const Run> runs_of(std::span<const Run> runs, int view);

/// Widens the dirty boxes to all pixels that may borrow from them.
PixelMask with_reprojected_pixels(PixelMask pixel_mask, const FocalPlane& focal_plane,
                                  glm::ivec2 view_size);

/// Widens it to all that the wanted pixels may borrow from.
CullVolume with_key_views(CullVolume cull_volume, const FocalPlane& focal_plane,
                          glm::ivec2 view_size);

}  // namespace epipole::cpu
