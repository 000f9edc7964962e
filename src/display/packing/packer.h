#pragma once

#include "display/display_model.h"
#include "display/packing/view_strip.h"

namespace epipole {

/// Runs a display's packing on the CPU, and keeps its pictures from frame to frame.
/// Rows go straight into the picture, except under lenses, which resample whole views.
class Packer final : public ViewSink {
 public:
  /// `display` must outlive the packer.
  explicit Packer(const DisplayModel& display);

  /// Sets the range that a depth picture's greys span. Call it before a frame's rows.
  void set_depth_range(const FocalPlane& focal_plane, const DepthRange& range);
  [[nodiscard]] bool wants_depth() const override;
  [[nodiscard]] bool takes_views_apart() const override;
  void expect(int line, int first_view, const Run& run, int y) override;
  void take(const ViewRow& row) override;
  /// Completes the pictures after a frame's rows. They last until the next frame begins.
  const std::vector<Image>& finish();

 private:
  /// Holds some pixels of a picture, and the column of the view that feeds the first of them.
  struct Stretch {
    int first = 0;
    std::span<Rgba8> pixels{};
  };

  /// Returns the part of a run that lies in the region. Its row begins at `start` in the whole
  /// picture.
  Stretch place(const Run& run, glm::ivec2 start, int picture = 0);
  void copy(const ViewRow& row, const Run& run, glm::ivec2 corner, int picture);

  void pack(const TilePacking& packing, const ViewRow& row);
  void pack(const SeparatePacking& packing, const ViewRow& row);
  void pack(const MixPacking& packing, const ViewRow& row);
  void pack(const AlternatePacking& packing, const ViewRow& row);
  void pack(const DepthPacking& packing, const ViewRow& row);
  void pack(const HogelPacking& packing, const ViewRow& row);
  void pack(const LenticularPacking& packing, const ViewRow& row);
  void pack(const PrintPacking& packing, const ViewRow& row);
  void pack(const TablePacking& packing, const ViewRow& row);
  void look_up(const TablePacking::Table& table);

  const DisplayModel& display_;
  Rect region_;
  std::vector<Image> pictures_;
  /// This is used only where whole views are copied.
  DrawnRuns drawn_;
  /// The views are held whole in one of these if a pixel needs several.
  ViewStrip strip_;
  std::optional<ViewImages> views_;
  FocalPlane focal_plane_;
  DepthRange range_;
};

}  // namespace epipole
