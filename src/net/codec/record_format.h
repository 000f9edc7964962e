#pragma once

// This header gives the layout of a recording. See docs/programming/wire.md.

#include <array>

#include "net/codec/wire.h"

namespace epipole::net {

inline constexpr std::uint32_t recording_version = 1;

/// Begins a recording's file.
struct FileHeader {
  /// The line ends in the magic reveal a file that was transferred as text.
  std::array<char, 12> magic{'E', 'P', 'I', 'P', 'O', 'L', 'E', 'R', 'E', 'C', '\r', '\n'};
  std::uint32_t version = recording_version;
};

enum class RecordKind : std::uint64_t { invalid = 0, resource = 1, frame = 2, end = 3 };

/// Begins one record. `name.size` bytes follow it.
struct RecordHeader {
  RecordKind kind{};
  Name name;
};

static_assert(sizeof(FileHeader) == 16 && sizeof(RecordHeader) == 32);

}  // namespace epipole::net
