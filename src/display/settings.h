#pragma once

#include <glm/vec2.hpp>
#include <optional>
#include <set>

#include "base/json.h"
#include "epipole/display.h"

namespace epipole {

/// Holds the fields that describe one display, with names in any letter case. Reading a field
/// checks it. A bad one throws Error, or OptionError if it was an override.
class Settings {
 public:
  /// Adds the object's fields, which replace any earlier ones of the same names.
  void add(const Json& object);
  void add_overrides(const DisplaySettings& overrides);

  [[nodiscard]] Json all() const { return fields_; }

  /// Returns a field, or null if it is absent. A panel's {"value": ...} wrapper is removed.
  const Json* find(const std::string& key);

  /// Without `fallback`, the field must be present.
  double number(const std::string& key, std::optional<double> fallback, double least, double most);
  int integer(const std::string& key, std::optional<int> fallback, int least, int most);
  bool flag(const std::string& key, bool fallback = false);
  std::string text(const std::string& key);
  /// Reads a length in metres, from a number of them or from text such as "60cm".
  double length(const std::string& key, double fallback);
  /// Reads a pair that is written as "640x480" or [640, 480].
  glm::ivec2 pair(const std::string& key, glm::ivec2 fallback);
  /// Returns the index of the field's value among `names`, or 0 if the field is absent.
  std::size_t choice(const std::string& key, const std::vector<std::string>& names);

  /// Lets the fields added so far go unread, as a vendor's file has some that mean nothing to us.
  void tolerate_unread();
  /// Refuses a field that nothing has read, since it is most likely mistyped.
  void check_all_read() const;

  [[noreturn]] void refuse(const std::string& key, const std::string& message) const;

 private:
  std::map<std::string, Json> fields_;
  std::set<std::string> overridden_;
  std::set<std::string> tolerated_;
  std::set<std::string> asked_;
};

}  // namespace epipole
