#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <vector>

namespace epipole::net {

/// A Key holds the bytes of a Curve25519 key.
using Key = std::array<std::uint8_t, 32>;

// Each of these throws an Error that names the file and the line.
Key read_secret_key(const std::filesystem::path& path);
Key read_public_key(const std::filesystem::path& path);
/// The file must hold at least one key.
std::vector<Key> read_public_keys(const std::filesystem::path& path);

Key public_key_of(const Key& secret);
std::string to_hex(const Key& key);

}  // namespace epipole::net
