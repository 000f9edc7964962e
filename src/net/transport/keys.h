#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <vector>

namespace epipole::net {

/// A Curve25519 key.
using Key = std::array<std::uint8_t, 32>;

// Each throws Error, naming the file and the line.
Key read_secret_key(const std::filesystem::path& path);
Key read_public_key(const std::filesystem::path& path);
/// At least one.
std::vector<Key> read_public_keys(const std::filesystem::path& path);

Key public_key_of(const Key& secret);
std::string to_hex(const Key& key);

}  // namespace epipole::net
