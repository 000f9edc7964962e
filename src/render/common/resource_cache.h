#pragma once

#include <optional>

#include "base/derived_cache.h"
#include "base/geometry.h"
#include "render/common/culling.h"
#include "render/shading/environment.h"
#include "render/shading/mip_maps.h"

namespace epipole::staging {

/// Keeps what the renderers derive from resources. Each item is made when it is first asked for.
class ResourceCache {
 public:
  const Box& bounds(const std::shared_ptr<const Mesh>& mesh);
  const std::vector<std::uint8_t>& patches(const std::shared_ptr<const Mesh>& mesh);
  const std::optional<Box>& opening(const std::shared_ptr<const Mesh>& mesh);
  const BoxTree& tree(const std::shared_ptr<const Mesh>& mesh);
  const MipMaps& mip_maps(const std::shared_ptr<const Texture>& texture, TexelKind kind);
  const FilteredEnvironment& filtered(const std::shared_ptr<const Environment>& environment);

  /// Frees what belongs to resources that no longer exist.
  void sweep();

 private:
  DerivedCache<Mesh, Box> bounds_;
  DerivedCache<Mesh, std::vector<std::uint8_t>> patches_;
  DerivedCache<Mesh, std::optional<Box>> openings_;
  DerivedCache<Mesh, BoxTree> trees_;
  std::array<DerivedCache<Texture, MipMaps>, 3> mip_maps_;
  DerivedCache<Environment, FilteredEnvironment> environments_;
};

}  // namespace epipole::staging
