#pragma once

// The outline of an FBX file, binary or text, for what assimp does not hand on.

#include <cstdint>
#include <string_view>
#include <vector>

namespace epipole::fbx {

struct Value {
  /// One of these two, as the file has it. Identifiers need all 64 bits.
  std::string_view text{};
  double number = 0;
  std::int64_t id = 0;
};

/// Its views lie in the file's bytes.
struct Record {
  std::string_view name{};
  /// Only the first few, and no arrays.
  std::vector<Value> values{};
  std::vector<Record> children{};

  /// These give an empty one for what is not there.
  [[nodiscard]] const Value& value(std::size_t index) const;
  [[nodiscard]] const Record& child(std::string_view child_name) const;
  /// An object's own value of a property, or null.
  [[nodiscard]] const Value* property(std::string_view property_name) const;
  [[nodiscard]] double number(std::string_view property_name, double fallback) const;
  /// An object's name without its class.
  [[nodiscard]] std::string_view object_name() const;
};

/// The top four levels. It stops at any damage, which assimp then reports.
Record read_records(std::string_view bytes);

}  // namespace epipole::fbx
