#pragma once

#include "display/display_model.h"
#include "render/gpu/cover.h"
#include "render/gpu/sheet.h"

namespace epipole::gpu {

/// Runs a display's packing in a shader. It must give one picture.
class SheetPacker {
 public:
  /// `display` must outlive it.
  SheetPacker(Context& context, const DisplayModel& display);

  /// Fills a tile of the picture, in a texture that begins at `origin`. `window` and `range` are as
  /// for Packer::begin().
  void pack(const Sheet& sheet, const Window& window, const DepthRange& range, const Rect& tile,
            const Plane& target, glm::ivec2 origin);

 private:
  void describe(const TilePacking& packing);
  void describe(const SeparatePacking& /*packing*/) {}
  void describe(const PrintPacking& /*packing*/) {}
  void describe(const MixPacking& packing);
  void describe(const AlternatePacking& packing);
  void describe(const DepthPacking& packing);
  void describe(const HogelPacking& packing) { program_.set("grid", packing.rays); }
  void describe(const LenticularPacking& packing);

  const DisplayModel& display_;
  Cover program_;
  Table view_offsets_;
  Table view_table_;
};

}  // namespace epipole::gpu
