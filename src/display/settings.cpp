#include "display/settings.h"

#include <algorithm>
#include <cmath>

#include "base/fail.h"
#include "base/text.h"

namespace epipole {
namespace {

std::string key_of(std::string_view name) {
  std::string key = lower_case(trim(name));
  std::ranges::replace(key, '-', '_');
  return key;
}

std::string text_of(const Json& value) {
  return value.is_string() ? std::string(trim(value.get_ref<const std::string&>())) : value.dump();
}

std::optional<double> number_of(const Json& value) {
  if (value.is_boolean()) return value.get<bool>() ? 1 : 0;
  return value.is_number() ? value.get<double>() : parse_number(text_of(value));
}

std::string complaint(const std::string& key, std::string_view expected, const Json& value) {
  return fmt::format("'{}' must be {}, not {}", key, expected, text_of(value).substr(0, 60));
}

}  // namespace

void Settings::add(const Json& object) {
  std::set<std::string> seen;
  for (const auto& [name, value] : object.items()) {
    if (!seen.insert(key_of(name)).second) fail("'{}' is given twice", name);
    fields_[key_of(name)] = value;
  }
}

void Settings::add_overrides(const DisplaySettings& overrides) {
  for (const auto& [name, value] : overrides) {
    fields_[key_of(name)] = value;
    overridden_.insert(key_of(name));
    tolerated_.erase(key_of(name));
  }
}

const Json* Settings::find(const std::string& key) {
  asked_.insert(key_of(key));
  const auto found = fields_.find(key_of(key));
  if (found == fields_.end() || found->second.is_null()) return nullptr;
  const Json& value = found->second;
  const bool wrapped =
      value.is_object() && value.size() == 1 && key_of(value.begin().key()) == "value";
  return wrapped ? &value.front() : &value;
}

double Settings::number(const std::string& key, std::optional<double> fallback, double least,
                        double most) {
  const Json* value = find(key);
  if (value == nullptr) {
    if (!fallback) fail("'{}' is missing", key);
    return *fallback;
  }
  const auto result = number_of(*value);
  if (!result || *result < least || *result > most) {
    refuse(key, complaint(key, fmt::format("a number from {} to {}", least, most), *value));
  }
  return *result;
}

int Settings::integer(const std::string& key, std::optional<int> fallback, int least, int most) {
  const double value = number(key, fallback, least, most);
  if (value != std::floor(value)) refuse(key, complaint(key, "a whole number", value));
  return static_cast<int>(value);
}

bool Settings::flag(const std::string& key, bool fallback) {
  const Json* value = find(key);
  if (value == nullptr) return fallback;
  const std::string word = lower_case(text_of(*value));
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  const auto result = number_of(*value);
  if (!result) refuse(key, complaint(key, "true or false", *value));
  return *result >= 0.5;
}

std::string Settings::text(const std::string& key) {
  const Json* value = find(key);
  return value == nullptr ? "" : text_of(*value);
}

double Settings::length(const std::string& key, double fallback) {
  try {
    return find(key) == nullptr ? fallback : parse_length(text(key));
  } catch (const OptionError& error) {
    refuse(key, fmt::format("'{}': {}", key, error.what()));
  }
}

glm::ivec2 Settings::pair(const std::string& key, glm::ivec2 fallback) {
  const Json* value = find(key);
  if (value == nullptr) return fallback;
  const std::string written = value->is_array() && value->size() == 2
                                  ? text_of(value->front()) + "x" + text_of(value->back())
                                  : text_of(*value);
  const auto pieces = split(written, "xX");
  glm::ivec2 result{0};
  for (int i = 0; i < 2; ++i) {
    const double side = pieces.size() == 2 ? parse_number(pieces[i]).value_or(0) : 0;
    if (side < 1 || side != std::floor(side)) {
      refuse(key, complaint(key, "two positive whole numbers, such as 640x480", *value));
    }
    if (side > 1e6) fail("'{}' of {} is past the limits", key, written);
    result[i] = static_cast<int>(side);
  }
  return result;
}

std::size_t Settings::choice(const std::string& key, const std::vector<std::string>& names) {
  if (find(key) == nullptr) return 0;
  try {
    return find_name(key, text(key), names);
  } catch (const OptionError& error) {
    refuse(key, error.what());
  }
}

void Settings::tolerate_unread() {
  for (const auto& field : fields_) tolerated_.insert(field.first);
}

void Settings::check_all_read() const {
  for (const auto& field : fields_) {
    const std::string& key = field.first;
    if (asked_.contains(key) || tolerated_.contains(key)) continue;
    refuse(key, unknown_name("setting", key, {asked_.begin(), asked_.end()}));
  }
}

void Settings::refuse(const std::string& key, const std::string& message) const {
  if (overridden_.contains(key_of(key))) throw OptionError(message);
  throw Error(message);
}

}  // namespace epipole
