#pragma once

#include <sodium.h>

#include <filesystem>
#include <span>
#include <vector>

namespace epipole::ar {

/// Keeps baked numbers in a folder, under a hash of all that they depend on. A folder that cannot
/// be used only costs time. The sixteen newest entries stay.
class BakeCache {
 public:
  /// With an empty folder, nothing is kept.
  explicit BakeCache(std::filesystem::path folder);

  /// The values must have no padding.
  template <class Value>
  void depend_on(std::span<const Value> values) {
    crypto_generichash_update(&hash_, reinterpret_cast<const unsigned char*>(values.data()),
                              values.size_bytes());
  }

  /// Fills the parts, and returns whether there was an undamaged entry of their size.
  [[nodiscard]] bool load(const std::vector<std::span<float>>& parts) const;
  void store(const std::vector<std::span<float>>& parts) const;

 private:
  [[nodiscard]] std::filesystem::path path() const;

  crypto_generichash_state hash_{};
  std::filesystem::path folder_;
};

}  // namespace epipole::ar
