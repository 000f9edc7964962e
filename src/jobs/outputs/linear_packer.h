#pragma once

#include "display/display_model.h"
#include "display/views.h"
#include "io/image/linear_picture.h"

namespace epipole {

/// Returns true if the display keeps each view whole, as a linear picture needs. Any other packing
/// mixes sRGB bytes.
bool keeps_views_whole(const DisplayModel& display);

/// Lays a display's views out as its packing does, but as linear colour with depth.
class LinearPacker final : public ViewSink {
 public:
  /// The display must keep its views whole, and must outlive the packer.
  explicit LinearPacker(const Display& display);

  [[nodiscard]] bool wants_depth() const override { return true; }
  [[nodiscard]] bool wants_linear() const override { return true; }
  void begin(const Rig& rig) override { rig_ = &rig; }
  void take(const ViewRow& row) override;

  [[nodiscard]] const std::vector<LinearPicture>& pictures() const { return pictures_; }

 private:
  const DisplayModel& display_;
  const Rig* rig_ = nullptr;
  std::vector<LinearPicture> pictures_;
};

}  // namespace epipole
