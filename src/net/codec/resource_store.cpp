#include "net/codec/resource_store.h"

#include <algorithm>

#include "epipole/limits.h"

namespace epipole::net {
namespace {

// This many bytes of unused resources are kept, for scenes that hide a thing and show it again.
constexpr std::size_t spare_bytes = 256'000'000;
// A small spare counts as this much, which bounds their number.
constexpr std::size_t min_spare_bytes = 64'000;

}  // namespace

std::set<Name> ResourceStore::known_needs(const Name& list) const {
  std::set<Name> needs{list};
  const auto draws = find<DrawList>(list);
  if (!draws) return needs;
  needs.insert(draws->meshes.begin(), draws->meshes.end());
  needs.insert(draws->eyes.begin(), draws->eyes.end());
  if (draws->environment) needs.insert(*draws->environment);
  for (const Name& name : draws->materials) {
    needs.insert(name);
    const auto material = find<NamedMaterial>(name);
    if (!material) continue;
    for (const auto& texture : material->textures) {
      if (texture) needs.insert(*texture);
    }
  }
  return needs;
}

std::vector<Name> ResourceStore::lacks(const Name& list) {
  ++clock_;
  std::vector<Name> lacking;
  std::size_t bytes = 0;
  for (const Name& name : known_needs(list)) {
    if (name.size == 0) fail("a resource has no bytes");
    check_limit(name.size, limits::resource_bytes, "bytes in one resource");
    bytes += name.size;
    if (const auto entry = entries_.find(name); entry != entries_.end()) {
      entry->second.last_needed = clock_;
    } else {
      lacking.push_back(name);
    }
  }
  check_limit(bytes, limit_, "bytes of resources for one frame");
  // Resources that are still to come may turn out to need ones that look spare.
  keep_spares(lacking.empty() ? std::min(spare_bytes, limit_ - bytes) : limit_ - bytes);
  return lacking;
}

void ResourceStore::keep_spares(std::size_t bytes) {
  std::vector<std::pair<std::uint64_t, Name>> spares;
  for (const auto& [name, entry] : entries_) {
    if (entry.last_needed != clock_) spares.emplace_back(entry.last_needed, name);
  }
  std::ranges::sort(spares, std::greater());
  for (const auto& [last_needed, name] : spares) {
    const std::size_t size = std::max<std::size_t>(name.size, min_spare_bytes);
    // An old list hardly ever comes back.
    const bool is_list =
        std::holds_alternative<std::shared_ptr<const DrawList>>(entries_.at(name).resource);
    if (is_list || size > bytes) {
      entries_.erase(name);
    } else {
      bytes -= size;
    }
  }
}

void ResourceStore::add(const Name& name, const std::string& bytes) {
  if (name_of(bytes) != name) fail("a resource's bytes do not match its name");
  entries_.emplace(name, Entry{decode_resource(bytes), clock_});
}

}  // namespace epipole::net
