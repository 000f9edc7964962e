// This file writes scene files.

#include "base/fail.h"
#include "base/text.h"
#include "epipole/inputs.h"
#include "io/outputs.h"
#include "jobs/inputs/composed_scene.h"
#include "jobs/inputs/input_source.h"
#include "jobs/inputs/scene_keywords.h"
#include "scene/model/demo.h"

namespace epipole {
namespace {

namespace fs = std::filesystem;

std::string input_from(const fs::path& folder, const std::string& input) {
  return names_a_demo(input) ? input : path_from(folder, input);
}

// Returns a valid scene file's object, or one of its items, with paths that count from `to`.
Json rebased(const Json& object, const fs::path& from, const fs::path& to) {
  const auto rebase = [&](const std::string& name) {
    return input_from(to, names_a_demo(name) ? name : (from / name).string());
  };
  if (object.is_string()) return rebase(object);
  Json result = Json::object();
  for (const auto& field : object.items()) {
    const std::string keyword = keyword_for(field.key());
    Json& value = result[keyword] = field.value();
    if (holds_path(keyword, value) || (keyword == "file" && value.is_string()))
      value = rebase(value);
    if ((keyword != "items" && keyword != "file") || !value.is_array()) continue;
    for (Json& part : value) part = rebased(part, from, to);
  }
  return result;
}

Json items_of(const SceneOptions& scene, const fs::path& folder) {
  Json items = Json::array();
  if (scene.inputs.empty()) return items;
  for (const SceneItem& item : composition_of(scene).items) {
    Json& own = items.emplace_back(Json::object());
    for (const std::string& input : item.options.inputs)
      own["file"].push_back(input_from(folder, input));
    if (own["file"].size() == 1) own["file"] = Json(own["file"][0]);
    if (!item.name.empty()) own["name"] = item.name;
    if (scene.up != "auto") own["up"] = scene.up;
  }
  return items;
}

}  // namespace

void save_scene(const std::string& path, const SceneOptions& scene, const RenderOptions& options) {
  if (!names_a_scene(path))
    fail<OptionError>("{}: a scene's name must end in {}", path, scene_ending);
  if (has_host(scene))
    fail<OptionError>("a scene file cannot hold a host; 'epipole record' keeps its frames");
  if (scene.inputs.empty() && scene.frames.empty()) fail<OptionError>("there is nothing to save");
  validate(scene);
  const fs::path folder = folder_of(path);
  Json file = Json::object();
  if (has_scene_file(scene)) {
    read_scene_file(scene);
    file =
        rebased(parse_json_object(read_file(scene.inputs[0])), folder_of(scene.inputs[0]), folder);
  } else {
    file["items"] = items_of(scene, folder);
  }
  // The user's options prevail over those of the items too.
  const Json users = SceneKeywords(scene, options).users_options(folder);
  for (const auto& option : users.items()) {
    for (Json& item : file["items"]) {
      if (item.is_object() && option.key() != "up" && option.key() != "time")
        item.erase(option.key());
    }
    file[option.key()] = option.value();
    if (option.value().is_null()) file.erase(option.key());
  }
  if (options.camera.position) file.erase("camera_path");
  file["version"] = 1;

  const std::string recording = fs::path(path).replace_extension(recording_extension);
  if (!scene.frames.empty())
    file["items"].push_back(
        {{"file", fs::path(recording).filename()}, {"up", stated_up_axis(scene)}});
  std::string text;
  try {
    text = file.dump(2) + '\n';
  } catch (const Json::exception&) {
    fail("{}: a scene file holds only UTF-8, which some name or text is not", path);
  }
  Outputs outputs;
  outputs.claim(path, Naming::typed);
  if (!scene.frames.empty()) {
    outputs.claim(recording, Naming::typed);
    Recorder(recording).add(merged(scene.frames), 0);
  }
  outputs.write(path, Naming::typed, text);
}

}  // namespace epipole
