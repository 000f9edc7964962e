#include "cues/method_table.h"

#include "base/embedded.h"
#include "base/fail.h"
#include "base/json.h"
#include "base/text.h"
#include "epipole/cues.h"
#include "platform/file.h"

namespace epipole {
namespace cues {
namespace {

double unit_number(const Json& value, std::string_view name) {
  if (!value.is_number()) fail("{} must be a number from 0 to 1", name);
  check_option(value.get<double>(), 0, 1, name);
  return value;
}

const Json& object(const Json& value, std::string_view name) {
  if (!value.is_object()) fail("{} must be an object", name);
  return value;
}

MethodSet read_set(const Json& names) {
  MethodSet set;
  for (const std::string& name : names.get<std::vector<std::string>>())
    set.set(find_name("method", name, method_names()));
  return set;
}

void read_traits(const Json& fields, MethodTraits& traits) {
  for (const auto& [key, value] : object(fields, "a method").items()) {
    const std::size_t field = find_name(
        "field", key, {"description", "provides", "helpers", "covered_by", "group", "strength"});
    if (field == 0) traits.description = value;
    if (field == 2) traits.helpers = read_set(value);
    if (field == 3) traits.covered_by = read_set(value);
    if (field == 4) traits.group = value;
    if (field == 5) traits.strength = unit_number(value, key);
    if (field != 1) continue;
    for (const auto& [cue, amount] : object(value, key).items())
      traits.provides[find_name("cue", cue, cue_names())] = unit_number(amount, cue);
  }
}

void read_into(std::string_view text, MethodTable& table) {
  const Json file = parse_json_object(text);
  try {
    for (const auto& [key, value] : file.items()) {
      const std::size_t field = find_name("field", key, {"version", "threshold", "methods"});
      if (field == 0 && !(value.is_number() && value >= 1))
        fail("'version' must be a number from 1");
      if (field == 0) check_version(value.get<double>(), 1);
      if (field == 1) table.threshold = unit_number(value, key);
      if (field != 2) continue;
      for (const auto& method : object(value, key).items()) {
        MethodTraits& traits = table.methods[find_name("method", method.key(), method_names())];
        within(method.key(), [&] { read_traits(method.value(), traits); });
      }
    }
  } catch (const Json::exception& error) {
    fail("{}", describe(error));
  } catch (const OptionError& error) {
    throw Error(error.what());  // The fault lies in the file, and not in an option.
  }
  // Selection tries every subset of the helpers, and takes each to stand by itself.
  MethodSet helpers;
  for (const MethodTraits& traits : table.methods) helpers |= traits.helpers;
  check_limit(helpers.count(), 6, "methods that are helpers");
  for (std::size_t i = 0; i < method_count; ++i) {
    if (helpers[i] && table.methods[i].helpers.any())
      fail("the helper {} cannot have helpers itself", method_names()[i]);
  }
}

}  // namespace

MethodTable read_method_table(const std::string& path) {
  MethodTable table;
  read_into(embedded_file("methods.json"), table);
  if (!path.empty())
    within(path, [&] { read_into(read_file(path, limits::settings_file_bytes), table); });
  return table;
}

}  // namespace cues

std::vector<MethodDescription> depth_methods() {
  const cues::MethodTable table = cues::read_method_table("");
  std::vector<MethodDescription> list;
  for (std::size_t i = 0; i < cues::method_count; ++i) {
    const cues::MethodTraits& traits = table.methods[i];
    list.push_back({cues::method_names()[i], traits.description, {}});
    for (std::size_t cue = 0; cue < cues::cue_count; ++cue) {
      if (traits.provides[cue] > 0)
        list.back().provides[cues::cue_names()[cue]] = traits.provides[cue];
    }
  }
  return list;
}

}  // namespace epipole
