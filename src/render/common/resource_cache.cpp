#include "render/common/resource_cache.h"

#include "render/common/enclosure.h"
#include "render/common/patches.h"
#include "scene/geometry/bounds.h"

namespace epipole::staging {

const Box& ResourceCache::bounds(const std::shared_ptr<const Mesh>& mesh) {
  return bounds_.get(mesh, bounds_of);
}

const std::optional<Box>& ResourceCache::opening(const std::shared_ptr<const Mesh>& mesh) {
  return openings_.get(mesh,
                       [&](const Mesh& source) { return find_opening(source, bounds(mesh)); });
}

const BoxTree& ResourceCache::tree(const std::shared_ptr<const Mesh>& mesh) {
  return trees_.get(mesh, [](const Mesh& source) { return BoxTree(source); });
}

const std::vector<std::uint8_t>& ResourceCache::patches(const std::shared_ptr<const Mesh>& mesh) {
  return patches_.get(mesh, find_patches);
}

const MipMaps& ResourceCache::mip_maps(const std::shared_ptr<const Texture>& texture,
                                       TexelKind kind) {
  return mip_maps_[static_cast<std::size_t>(kind)].get(
      texture, [&](const Texture& source) { return make_mip_maps(source, kind); });
}

const FilteredEnvironment& ResourceCache::filtered(
    const std::shared_ptr<const Environment>& environment) {
  return environments_.get(
      environment, [](const Environment& source) { return filter_environment(source.map); });
}

void ResourceCache::sweep() {
  bounds_.sweep();
  patches_.sweep();
  openings_.sweep();
  trees_.sweep();
  for (auto& cache : mip_maps_) cache.sweep();
  environments_.sweep();
}

}  // namespace epipole::staging
