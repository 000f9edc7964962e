#include "viewer/session/history.h"

#include "base/address.h"
#include "platform/environment.h"
#include "platform/pending_file.h"
#include "scene/validate.h"

namespace epipole::viewer {
namespace {

constexpr int history_version = 1;
constexpr std::size_t max_recent = 10;

std::string key_of(const std::string& file) {
  std::error_code ignored;
  return std::filesystem::absolute(file, ignored).lexically_normal();
}

}  // namespace

History::History() : path_(state_folder().empty() ? "" : state_folder() + "/viewer.json") {
  read();
}

void History::read() {
  all_ = {{"version", history_version}, {"recent", Json::array()}, {"views", Json::object()}};
  try {
    const Json found = parse_json_object(read_file(path_));
    // A later release's file is left as it is.
    if (found.value("version", 0) > history_version) return path_.clear();
    all_["recent"] = found.at("recent").get<std::vector<std::string>>();
    all_["views"] = found.at("views").get<Json::object_t>();
  } catch (const std::exception&) {
    return;  // There is no file yet, or nothing in it can be saved.
  }
}

void History::change(const std::function<void(Json&)>& edit) {
  if (!path_.empty()) read();
  const Json before = all_;
  edit(all_);
  if (all_ == before || path_.empty()) return;
  try {
    std::filesystem::create_directories(folder_of(path_));
    write_file(path_, all_.dump(1, ' ', false, Json::error_handler_t::replace));
  } catch (const std::exception&) {
    path_.clear();
  }
}

std::vector<std::string> History::recent() const { return all_["recent"]; }

void History::note_opened(const std::string& file) {
  if (is_address(file) || !std::filesystem::path(file).has_extension()) return;
  change([&](Json& all) {
    std::vector<std::string> files = all["recent"];
    std::erase(files, key_of(file));
    files.insert(files.begin(), key_of(file));
    files.resize(std::min(files.size(), max_recent));
    all["recent"] = files;
  });
}

void History::remember_view(const Choices& choices) {
  Json view = Json::object();
  if (choices.scene.up != "auto") view["up"] = choices.scene.up;
  if (choices.home.depth) view["depth"] = *choices.home.depth;
  if (const auto& camera = choices.camera) {
    for (const glm::dvec3& vector : {camera->position, camera->target, camera->up})
      view["camera"].push_back({vector.x, vector.y, vector.z});
    view["view_angle"] = camera->view_angle;
  }
  const std::string key = key_of(choices.scene.inputs[0]);
  if (view == all_["views"].value(key, Json::object())) return;
  change([&](Json& all) {
    all["views"][key] = view;
    if (view.empty()) all["views"].erase(key);
  });
}

void History::recall_view(const std::string& file, Choices& choices) const try {
  const Json view = all_["views"].value(key_of(file), Json::object());
  choices.scene.up = view.value("up", choices.scene.up);
  if (view.contains("depth"))
    choices.home.depth = std::clamp(view["depth"].get<double>(), 0.0, 2.0);
  if (!view.contains("camera")) return;
  const auto vectors = view["camera"].get<std::array<std::array<double, 3>, 3>>();
  const auto vector = [&](int i) {
    return glm::dvec3(vectors[i][0], vectors[i][1], vectors[i][2]);
  };
  const Viewpoint camera{vector(0), vector(1), vector(2), view.at("view_angle")};
  validate(camera);
  choices.camera = camera;
} catch (const std::exception&) {
  return;  // An entry that has been spoilt by hand counts as none.
}

}  // namespace epipole::viewer
