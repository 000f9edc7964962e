#include "ar/composite/bake_cache.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>

#include "epipole/error.h"
#include "platform/file.h"
#include "platform/pending_file.h"

namespace epipole::ar {
namespace {

namespace fs = std::filesystem;
using Digest = std::array<unsigned char, 16>;

// Returns the checksum that follows the numbers in a cache file.
std::string checksum_of(std::string_view bytes) {
  std::string sum(sizeof(Digest), '\0');
  crypto_generichash(reinterpret_cast<unsigned char*>(sum.data()), sum.size(),
                     reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), nullptr,
                     0);
  return sum;
}

}  // namespace

BakeCache::BakeCache(fs::path folder) : folder_(std::move(folder)) {
  crypto_generichash_init(&hash_, nullptr, 0, sizeof(Digest));
  // Raise this version whenever baking gives different numbers.
  constexpr std::array version{2};
  depend_on<int>(version);
}

fs::path BakeCache::path() const {
  crypto_generichash_state copy = hash_;
  Digest digest{};
  crypto_generichash_final(&copy, digest.data(), digest.size());
  return folder_ / fmt::format("{:02x}.bake", fmt::join(digest, ""));
}

bool BakeCache::load(std::span<float> numbers) const try {
  const std::size_t size = numbers.size_bytes();
  const std::string bytes = read_file(path());
  if (bytes.size() < size || bytes.substr(size) != checksum_of({bytes.data(), size})) return false;
  std::copy_n(bytes.data(), size, reinterpret_cast<char*>(numbers.data()));
  return true;
} catch (const Error&) {
  return false;
}

void BakeCache::store(std::span<const float> numbers) const try {
  const std::string bytes(reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes());
  fs::create_directories(folder_);
  write_file(path(), bytes + checksum_of(bytes));
  std::multimap<fs::file_time_type, fs::path> entries;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_)) {
    if (entry.path().extension() == ".bake") entries.emplace(entry.last_write_time(), entry.path());
  }
  while (entries.size() > 16) fs::remove(entries.extract(entries.begin()).mapped());
} catch (const std::runtime_error&) {
  return;
}

}  // namespace epipole::ar
