#pragma once

#include "render/cpu/resource_cache.h"
#include "render/gpu/cover.h"
#include "render/gpu/rasteriser.h"
#include "render/gpu/slicer.h"
#include "render/renderer.h"

namespace epipole::gpu {

/// Draws a frame into a sheet. Each mesh is submitted once for all views that share a window.
class ViewDrawer {
 public:
  explicit ViewDrawer(Context& context) : context_(context), uploads_(context) {}

  /// The sheet comes with its layout, which has cells.
  Effort draw(const Frame& frame, const Rig& rig, const Style& style, Sheet& sheet);

  [[nodiscard]] std::size_t upload_count() const { return uploads_.count(); }
  /// Of the last sheet, in one pass over its meshes.
  [[nodiscard]] std::size_t submission_count() const { return submissions_; }

 private:
  [[nodiscard]] glm::vec2 depth_range_of(const Frame& frame, const Window& window);
  /// Fills the stage, and the group's spread and parts.
  void cull(const Frame& frame, const Style& style, Group& group);
  void resolve(const Style& style, bool sliced, Sheet& sheet);

  Context& context_;
  cpu::ResourceCache cache_;
  cpu::Stage stage_;
  Uploads uploads_;
  Surfaces surfaces_{uploads_};
  std::size_t submissions_ = 0;

  Table cells_;
  Rasteriser rasteriser_{uploads_, surfaces_};
  std::optional<Slicer> slicer_;
  /// For the samples of each of those.
  std::array<std::optional<Cover>, 2> resolvers_;
};

}  // namespace epipole::gpu
