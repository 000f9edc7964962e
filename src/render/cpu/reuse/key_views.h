#pragma once

#include "display/pixel_mask.h"
#include "render/cpu/raster/sample_line.h"

namespace epipole::cpu {

/// Returns whether a line's views may use reprojection or the material cache. Fewer than 16 views,
/// or a fan of over 55 degrees, would save little, and anti-aliasing finer than 2 is a request for
/// quality.
bool may_share(const ViewLine& line, const Style& style);

/// Chooses the few views of a dense line that are shaded in full. Their colours are reprojected
/// into the views between them; see reprojection_cache.h.
class KeyViews {
 public:
  /// Key views with others between them differ by at most this slope, which is about 6 degrees. A
  /// highlight on a reprojected surface lasts for two such gaps.
  static constexpr float widest_gap = 0.11F;

  /// Lists the views between one key view and the next.
  struct Gap {
    std::array<int, 2> key_views;
    std::vector<int> between;
  };

  KeyViews(const ViewLine& line, const Style& style);

  /// Returns the gaps in order of slope, or none if too few views would be reprojected.
  [[nodiscard]] std::span<const Gap> gaps() const { return gaps_; }

  /// Returns how many pixels to either side a colour may be reprojected.
  static int reach(int view_width) { return view_width / 20 + 2; }

  /// Gives each key view one run, which holds its own wanted pixels and all that the other views'
  /// wanted pixels may be reprojected from.
  void find_runs(std::span<const Run> wanted, int view_width, std::vector<Run>& runs) const;

 private:
  std::vector<Gap> gaps_;
};

/// Sets StagedSurface::reprojects, and returns whether it is true of any surface. Call it before
/// the geometry is staged.
bool choose_reprojected_surfaces(std::span<const ViewLine> lines, Stage& stage);

/// Returns the runs of one view. `runs` must be sorted by view.
std::span<const Run> runs_of(std::span<const Run> runs, int view);

/// Widens the dirty boxes to all pixels that may be reprojected from them.
PixelMask with_reprojected_pixels(PixelMask pixel_mask, const FocalPlane& focal_plane,
                                  glm::ivec2 view_size);

/// Widens the cull volume to all that the wanted pixels may be reprojected from.
CullVolume with_key_views(CullVolume cull_volume, const FocalPlane& focal_plane,
                          glm::ivec2 view_size);

}  // namespace epipole::cpu
