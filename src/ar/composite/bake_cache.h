#pragma once

#include <sodium.h>

#include <filesystem>
#include <span>

namespace epipole::ar {

/// Keeps baked numbers in a folder, under a hash of all that they depend on. A folder that cannot
/// be used only costs time. The sixteen newest entries stay.
class BakeCache {
 public:
  explicit BakeCache(std::filesystem::path folder);

  /// The values must have no padding.
  template <class Value>
  void depend_on(std::span<const Value> values) {
    crypto_generichash_update(&hash_, reinterpret_cast<const unsigned char*>(values.data()),
                              values.size_bytes());
  }

  /// Fills the numbers, and returns whether there was an undamaged entry of their size.
  [[nodiscard]] bool load(std::span<float> numbers) const;
  void store(std::span<const float> numbers) const;

 private:
  [[nodiscard]] std::filesystem::path path() const;

  crypto_generichash_state hash_{};
  std::filesystem::path folder_;
};

}  // namespace epipole::ar
