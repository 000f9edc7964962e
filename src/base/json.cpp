#include "base/json.h"

#include "base/fail.h"
#include "base/text.h"
#include "epipole/limits.h"

namespace epipole {
namespace {

// Copying and printing a value recurse, so depth must be bounded before either happens.
void check_depth(const Json& value, int depth) {
  if (!value.is_structured()) return;
  if (depth > limits::nesting) fail("JSON is nested past the limit of {}", limits::nesting);
  for (const Json& child : value) check_depth(child, depth + 1);
}

}  // namespace

Json parse_json_object(std::string_view text) {
  refuse_utf16(text);
  try {
    Json value = Json::parse(text, nullptr, true, true);
    if (!value.is_object()) fail("expected a JSON object, found {}", value.type_name());
    check_depth(value, 1);
    return value;
  } catch (const Json::exception& error) {
    if (std::string_view(error.what()).find("ill-formed UTF-8") != std::string_view::npos) {
      for (const std::string_view line : split(text, "\n")) check_utf8(line);
    }
    fail("bad JSON: {}", describe(error));
  }
}

std::string describe(const Json::exception& error) {
  const std::string_view message = error.what();
  return one_line(message.substr(message.find(']') + 1, 240));
}

}  // namespace epipole
