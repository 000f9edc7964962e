#include "jobs/inputs/scene_keywords.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "platform/file.h"

namespace epipole {
namespace {

bool is_for_inputs(const Option& option) {
  return option.member.starts_with("scene.") && option.group != "Figure" &&
         option.group != "Layout";
}

// A scene knows nothing of the display, the machine or any host.
bool suits_scene(const Option& option) {
  return option.positional.empty() && option.group != "Options" && option.group != "Display" &&
         option.group != "Accelerations" && option.group != "From a host" &&
         option.name != "renderer" && option.name != "threads" && option.name != "double-frustum";
}

OptionValue option_value_of(const Json& value) {
  const auto are_all = [&](bool (Json::*test)() const noexcept) {
    return std::ranges::all_of(value, test);
  };
  if (value.is_boolean()) return value.get<bool>();
  if (value.is_number()) return value.get<double>();
  if (value.is_string()) return value.get<std::string>();
  if (value.is_array() && are_all(&Json::is_string)) return value.get<std::vector<std::string>>();
  if (value.is_array() && are_all(&Json::is_number)) return value.get<std::vector<double>>();
  if (!value.is_object() || !are_all(&Json::is_number))
    fail("it must be a number, a text, true or false, or a list of numbers or of texts");
  std::map<std::string, std::string> fields;
  for (const auto& [name, part] : value.items()) fields[name] = part.dump();
  return fields;
}

Json json_of(const Option& option, const std::vector<std::string>& texts) {
  if (texts.empty()) return nullptr;
  if (option.type == OptionType::flag) return texts[0] == "true";
  if (option.repeats && option.type != OptionType::list) return texts;
  if (option.type == OptionType::integer || option.type == OptionType::number)
    return Json::parse(texts[0]);
  return option.type == OptionType::numbers ? Json::parse("[" + texts[0] + "]") : Json(texts[0]);
}

}  // namespace

std::string identity_of(SceneOptions item) {
  std::string identity;
  for (const Option& option : options_of(item)) {
    for (const std::string& text : option.get()) identity += text + '\0';
    identity += '\n';
  }
  return identity;
}

std::string keyword_for(std::string_view name) {
  std::string keyword = lower_case(trim(name));
  std::ranges::replace_if(
      keyword, [](char letter) { return letter == '-' || letter == ' '; }, '_');
  return keyword;
}

std::string path_from(const std::filesystem::path& folder, const std::filesystem::path& file) {
  std::error_code ignored;
  // A link keeps its own name, which may be what says its format.
  return (std::filesystem::proximate(std::filesystem::absolute(folder_of(file), ignored),
                                     std::filesystem::absolute(folder, ignored), ignored) /
          file.filename())
      .lexically_normal();
}

bool holds_path(const std::string& keyword, const Json& value) {
  constexpr std::array keywords{"hdri",  "transfer",     "depth_map",
                                "rules", "method_table", "background"};
  const std::string extension = value.is_string() ? extension_of(value.get<std::string>()) : "";
  return std::ranges::count(keywords, keyword) > 0 && extension.size() > 1 && extension[1] >= 'a' &&
         extension[1] <= 'z';
}

SceneKeywords::SceneKeywords(const SceneOptions& scene, const RenderOptions& options)
    : table_(options_of(arguments_)) {
  std::erase_if(table_, std::not_fn(suits_scene));
  std::vector<std::vector<std::string>> defaults;
  defaults.reserve(table_.size());
  for (const Option& option : table_) defaults.push_back(option.get());
  arguments_.job.scene = scene;
  arguments_.job.options = options;
  for (std::size_t i = 0; i < table_.size(); ++i) {
    // A file's angles and zoom would move the camera on from the user's position.
    const bool is_replaced = options.camera.position &&
                             (table_[i].name.starts_with("camera-") || table_[i].name == "focus") &&
                             table_[i].name != "camera-index" && table_[i].type != OptionType::flag;
    if (table_[i].get() == defaults[i] && !is_replaced &&
        std::ranges::count(scene.stated_options, table_[i].name) == 0)
      continue;
    users_.push_back(table_[i].name);
    if (table_[i].name == "time") set_time_ = table_[i].set;
    table_[i].set = [](const std::string&) {};
  }
}

void SceneKeywords::set(const std::string& keyword, const Json& value,
                        const std::filesystem::path& folder, bool is_of_item,
                        std::vector<std::string> own_fields) {
  if (value.is_null()) return;
  OptionTable table;
  for (const Option& option : table_) {
    if (is_of_item && !is_for_inputs(option)) continue;
    table.push_back(option);
    // The user's time is that of the scene's clock, which an item with its own does not follow.
    if (is_of_item && option.name == "time" && set_time_) table.back().set = set_time_;
    own_fields.push_back(keyword_for(option.name));
  }
  try {
    const OptionValue own = holds_path(keyword, value)
                                ? (folder / value.get<std::string>()).string()
                                : within(keyword, [&] { return option_value_of(value); });
    if (std::string error; set_keywords(table, {{keyword, own}}, error)) return;
  } catch (const OptionError& error) {
    fail("{}", with_keywords(std::string(error.what()), table));
  }
  const std::string message = unknown_name("field", keyword, own_fields);
  fail("{}", message.substr(0, message.rfind(" (known: ")));
}

std::vector<std::string> SceneKeywords::names_unlike(const SceneKeywords& other) const {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < table_.size(); ++i) {
    if (table_[i].get() != other.table_[i].get()) names.push_back(table_[i].name);
  }
  return names;
}

Json SceneKeywords::users_options(const std::filesystem::path& folder) const {
  Json options = Json::object();
  for (const Option& option : table_) {
    if (std::ranges::count(users_, option.name) == 0) continue;
    const std::string keyword = keyword_for(option.name);
    const Json value = json_of(option, option.get());
    options[keyword] =
        holds_path(keyword, value) ? Json(path_from(folder, value.get<std::string>())) : value;
  }
  return options;
}

}  // namespace epipole
