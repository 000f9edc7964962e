#pragma once

#include <map>
#include <set>

#include "net/codec/resource_codec.h"

namespace epipole::net {

/// Keeps a display's decoded resources, within a limit on their bytes.
class ResourceStore {
 public:
  explicit ResourceStore(std::size_t limit) : limit_(limit) {}

  /// Returns the names that the draw list needs and the store lacks, and makes room for them. More
  /// may turn up once these are added, as a list names materials and those name textures. Throws
  /// Error past the limit.
  std::vector<Name> lacks(const Name& list);

  /// Throws Error unless the bytes are a valid resource of that name.
  void add(const Name& name, const std::string& bytes);

  /// Returns a resource, or null if the store lacks it. Throws Error if it is of another kind.
  template <class Resource>
  [[nodiscard]] std::shared_ptr<const Resource> find(const Name& name) const {
    const auto entry = entries_.find(name);
    if (entry == entries_.end()) return nullptr;
    const auto* resource = std::get_if<std::shared_ptr<const Resource>>(&entry->second.resource);
    if (resource == nullptr) fail("a resource is not of the kind that its place calls for");
    return *resource;
  }

 private:
  struct Entry {
    Decoded resource;
    std::uint64_t last_needed = 0;
  };

  [[nodiscard]] std::set<Name> known_needs(const Name& list) const;
  /// Keeps the most recently used spare resources that fit in `bytes`, and drops the other spares.
  void keep_spares(std::size_t bytes);

  std::size_t limit_;
  std::map<Name, Entry> entries_;
  std::uint64_t clock_ = 0;
};

}  // namespace epipole::net
