#include "study/run/frozen.h"

#include <fmt/ranges.h>

#include <set>

#include "base/fail.h"
#include "base/text.h"
#include "epipole/version.h"
#include "io/provenance.h"
#include "platform/file.h"
#include "study/design/drawing_version.h"

namespace epipole::study {
namespace {

namespace fs = std::filesystem;

constexpr int file_version = 1;
constexpr const char* record_name = "plan.json";

// A protocol is identified by its fields, and by the sizes of its files.
Json identity_of(const Protocol& protocol) {
  Json identity = protocol.fields;
  for (const std::string& file : protocol.files()) {
    Json& sizes = identity["the file " + fs::path(file).filename().string()];
    sizes.push_back(state_of(file).second);
  }
  identity.erase("description");
  return identity;
}

std::set<std::string> differences(const Json& before, const Json& now) {
  std::set<std::string> names;
  for (const Json& change : Json::diff(before, now))
    names.emplace(split(change.at("path").get_ref<const std::string&>(), "/").at(1));
  return names;
}

}  // namespace

Frozen::Frozen(const fs::path& results, const Protocol& protocol, bool has_answers)
    : folder_(fs::path(results).replace_extension(".frozen")) {
  const std::string path = folder_ / record_name;
  const Json identity = identity_of(protocol);
  std::error_code error;
  if (has_answers && !fs::exists(path, error))
    fail(
        "{} is missing, so the conditions of {} cannot be repeated; put it back, or name a new "
        "file with -o",
        path, results.string());
  if (fs::exists(path, error)) {
    within(path, [&] {
      record_ = parse_json_object(read_file(path, 10 * limits::settings_file_bytes));
      if (!record_["version"].is_number() || !record_["protocol"].is_object() ||
          !record_["decisions"].is_object() ||
          !std::ranges::all_of(record_["decisions"], &Json::is_string) ||
          (record_.contains("drawn_by") && !record_["drawn_by"].is_string()))
        fail("it is damaged");
      check_version(record_["version"].get<double>(), file_version);
    });
    const std::set<std::string> changed = differences(record_["protocol"], identity);
    if ((has_answers || record_["used"] == true) && !changed.empty())
      fail(
          "the protocol differs from the one that {} began with, in {}; undo that, or name a new "
          "file with -o",
          results.string(), fmt::join(changed, ", "));
    if (!changed.empty()) {
      for (const fs::path& footage : files_in(file(""))) {
        if (is_own_file(footage)) fs::remove(footage, error);
      }
      record_ = {};
    }
  }
  if (record_.is_null()) {
    record_ = {{"version", file_version},
               {"drawn_by", version()},
               {"protocol", identity},
               {"decisions", Json::object()}};
  }
  fs::create_directories(is_about_realism(protocol.kind) ? fs::path(file("")) : folder_, error);
  if (!has_answers) save();
}

void Frozen::save() const {
  const std::string path = folder_ / record_name;
  within(path,
         [&] { write_file(path, record_.dump(2, ' ', false, Json::error_handler_t::replace)); });
}

std::string Frozen::drawn_by() const { return record_.value("drawn_by", unnamed_version); }

void Frozen::mark_as_used() {
  if (std::exchange(record_["used"], true) != true) save();
}

std::string Frozen::decision(const std::string& key, const std::function<std::string()>& decide) {
  if (!record_["decisions"].contains(key)) {
    const std::string value = decide();
    record_["decisions"][key] = value;
    save();
  }
  return record_["decisions"][key];
}

}  // namespace epipole::study
