#pragma once

#include "display/display_model.h"
#include "render/gpu/gl/full_screen_pass.h"
#include "render/gpu/view_atlas.h"

namespace epipole::gpu {

/// Runs a display's packing in a shader.
class AtlasPacker {
 public:
  static bool can_pack(const Packing& packing);

  /// can_pack() must accept the display's packing, and `display` must outlive the packer.
  AtlasPacker(Context& context, const DisplayModel& display);

  /// Fills a tile of the picture, in a texture that begins at `origin`. `focal_plane` and `range`
  /// are as for Packer::set_depth_range().
  void pack(const ViewAtlas& atlas, const FocalPlane& focal_plane, const DepthRange& range,
            const Rect& tile, const Texture2d& target, glm::ivec2 origin);

 private:
  void describe(const TilePacking& packing);
  void describe(const SeparatePacking& /*packing*/) {}
  void describe(const PrintPacking& /*packing*/) {}
  void describe(const TablePacking& /*packing*/) {}
  void describe(const MixPacking& packing);
  void describe(const AlternatePacking& packing);
  void describe(const DepthPacking& packing);
  void describe(const HogelPacking& packing) { program_.set("grid", packing.rays); }
  void describe(const LenticularPacking& packing);

  const DisplayModel& display_;
  FullScreenPass program_;
  BufferTexture view_offsets_;
  BufferTexture view_table_;
};

}  // namespace epipole::gpu
