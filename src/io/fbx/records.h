#pragma once

// This header reads the outline of a binary or text FBX file, for what assimp does not hand on.

#include <cstdint>
#include <string_view>
#include <vector>

namespace epipole::fbx {

/// Holds one value of a record.
struct Value {
  /// A value is text or a number, as the file has it. Identifiers need all 64 bits of `id`.
  std::string_view text{};
  double number = 0;
  std::int64_t id = 0;
};

/// Holds one record and those within it. Its string views point into the file's bytes.
struct Record {
  std::string_view name{};
  /// Only the first few values are kept, and no arrays.
  std::vector<Value> values{};
  std::vector<Record> children{};

  /// These return an empty value or record for one that is not there.
  [[nodiscard]] const Value& value(std::size_t index) const;
  [[nodiscard]] const Record& child(std::string_view child_name) const;
  /// Returns an object's own value of a property, or null if it has none.
  [[nodiscard]] const Value* property(std::string_view property_name) const;
  [[nodiscard]] double number(std::string_view property_name, double fallback) const;
  /// Returns an object's name without its class.
  [[nodiscard]] std::string_view object_name() const;
};

/// Reads the top four levels of records. It stops at any damage, which assimp then reports.
Record read_records(std::string_view bytes);

}  // namespace epipole::fbx
