#pragma once

#include "render/common/renderer.h"
#include "render/common/resource_cache.h"
#include "render/gpu/gl/full_screen_pass.h"
#include "render/gpu/rasteriser.h"
#include "render/gpu/sky_baker.h"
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
    Slicer::Share share;
  };

  Drawn draw_atlas(const Frame& frame, const Rig& rig, const Style& style, ViewAtlas& atlas);
  /// Returns the groups of an atlas's cells, and uploads their table.
  std::vector<Group> groups_of(const Frame& frame, const Rig& rig, const Layout& layout);
  DrawDepths depth_drawer();
  [[nodiscard]] glm::vec2 depth_range_of(const Frame& frame, const FocalPlane& focal_plane);
  /// Fills the stage. Returns the group with its spread, and with the parts of the wanted draws.
  Group culled(const Frame& frame, const Style& style, Group group,
               const std::function<bool(const Draw&)>& is_wanted);
  void resolve(const Style& style, bool sliced, ViewAtlas& atlas);

  Context& context_;
  staging::ResourceCache cache_;
  staging::Stage stage_;
  Uploads uploads_;
  ShadowBaker shadows_{context_, depth_drawer()};
  std::optional<SkyBaker> skies_;
  Surfaces surfaces_{uploads_, shadows_};
  std::size_t submissions_ = 0;

  BufferTexture cells_;
  AtlasBackdrop backdrop_{uploads_, shadows_.ground()};
  Rasteriser rasteriser_{uploads_, surfaces_, backdrop_};
  std::optional<Slicer> slicer_;
  /// There is one for each kind of samples: whether they are sliced, and whether they are linear.
  std::map<std::pair<bool, bool>, std::optional<FullScreenPass>> resolvers_;
};

}  // namespace epipole::gpu
