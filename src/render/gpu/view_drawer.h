#pragma once

#include "render/common/renderer.h"
#include "render/common/resource_cache.h"
#include "render/gpu/gl/full_screen_pass.h"
#include "render/gpu/rasteriser.h"
#include "render/gpu/slicer.h"

namespace epipole::gpu {

/// Draws a frame into a view atlas. Each mesh is submitted once for all views that share a focal
/// plane.
class ViewDrawer {
 public:
  explicit ViewDrawer(Context& context) : context_(context), uploads_(context) {}

  /// Draws into `atlas`, whose layout must be set and must have at least one cell.
  DrawStats draw(const Frame& frame, const Rig& rig, const Style& style, ViewAtlas& atlas);

  /// Returns how many submissions one pass over the meshes of the last atlas took.
  [[nodiscard]] std::size_t submission_count() const { return submissions_; }

 private:
  /// Says what drawing an atlas took.
  struct Drawn {
    DrawStats stats;
    bool sliced;
  };

  Drawn draw_atlas(const Frame& frame, const Rig& rig, const Style& style, ViewAtlas& atlas);
  void draw_shadow_map(const std::shared_ptr<const DepthView>& view);
  [[nodiscard]] glm::vec2 depth_range_of(const Frame& frame, const FocalPlane& focal_plane);
  /// Fills the stage, and the group's spread and parts.
  void cull(const Frame& frame, const Style& style, Group& group);
  void resolve(const Style& style, bool sliced, ViewAtlas& atlas);

  Context& context_;
  staging::ResourceCache cache_;
  staging::Stage stage_;
  Uploads uploads_;
  /// This atlas holds the depths of that view.
  ViewAtlas shadow_map_;
  std::weak_ptr<const DepthView> shadow_view_;
  Surfaces surfaces_{uploads_, shadow_map_.depths};
  std::size_t submissions_ = 0;

  BufferTexture cells_;
  AtlasBackdrop backdrop_{context_, uploads_};
  Rasteriser rasteriser_{uploads_, surfaces_, backdrop_};
  std::optional<Slicer> slicer_;
  /// There is one for each kind of samples: whether they are sliced, and whether they are linear.
  std::map<std::pair<bool, bool>, std::optional<FullScreenPass>> resolvers_;
};

}  // namespace epipole::gpu
