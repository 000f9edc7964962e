#pragma once

#include <memory>
#include <unordered_map>

namespace epipole {

/// Keeps data that is derived from immutable, shared resources, without keeping those alive.
template <class Resource, class Derived>
class DerivedCache {
 public:
  /// Returns a resource's data, which `derive(*resource)` makes the first time. The reference lasts
  /// until a sweep() after the resource's death.
  template <class Derive>
  Derived& get(const std::shared_ptr<const Resource>& resource, Derive derive) {
    const auto found = entries_.find(resource.get());
    // A dead resource's address may have gone to a new one.
    if (found != entries_.end() && !found->second.source.expired()) return found->second.derived;
    return entries_.insert_or_assign(resource.get(), Entry{resource, derive(*resource)})
        .first->second.derived;
  }

  /// Returns a resource's data, or null if none has been made.
  [[nodiscard]] const Derived* find(const std::shared_ptr<const Resource>& resource) const {
    const auto found = entries_.find(resource.get());
    return found == entries_.end() || found->second.source.expired() ? nullptr
                                                                     : &found->second.derived;
  }

  void sweep() {
    std::erase_if(entries_, [](const auto& entry) { return entry.second.source.expired(); });
  }

 private:
  struct Entry {
    std::weak_ptr<const Resource> source;
    Derived derived;
  };

  std::unordered_map<const Resource*, Entry> entries_;
};

}  // namespace epipole
