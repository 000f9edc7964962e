#include "jobs/inputs/scene_file.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/address.h"
#include "base/colour.h"
#include "base/option_ranges.h"
#include "base/text.h"
#include "jobs/inputs/scene_keywords.h"
#include "jobs/inputs/scene_setup.h"
#include "platform/file.h"
#include "scene/model/demo.h"
#include "scene/validate.h"

namespace epipole {
namespace {

using FieldReaders = std::map<std::string, std::function<void(const Json&)>>;
using OtherField = std::function<void(const std::string&, const Json&, std::vector<std::string>)>;

// Gives each field of an object to the reader of its name, or else to `other`.
void read_fields(const Json& object, const FieldReaders& readers, const OtherField& other = {}) {
  if (!object.is_object()) fail("it must be an object, in braces");
  std::vector<std::string> known;
  for (const auto& [name, reader] : readers) known.push_back(name);
  std::set<std::string> seen;
  for (const auto& field : object.items()) {
    const std::string name = keyword_for(field.key());
    if (!seen.insert(name).second) fail("{} is there twice", name);
    if (readers.contains(name)) {
      within(name, [&] { readers.at(name)(field.value()); });
    } else if (other) {
      other(name, field.value(), known);
    } else {
      fail("{}", unknown_name("field", name, known));
    }
  }
}

void read_list(const Json& list, const char* name, std::size_t limit,
               const std::function<void(const Json&)>& read) {
  if (list.is_null()) return;
  if (!list.is_array()) fail("{}: it must be a list, in square brackets", name);
  check_limit(list.size(), limit, name);
  for (std::size_t i = 0; i < list.size(); ++i)
    within(fmt::format("{}[{}]", name, i), [&] { read(list[i]); });
}

double number_in(const Json& value, double least = -1e12, double most = 1e12) {
  if (!value.is_number()) fail("it must be a number");
  check_range(value.get<double>(), least, most, "it");
  return value.get<double>();
}

glm::dvec3 vector_in(const Json& value) {
  if (!value.is_array() || value.size() != 3) fail("it must be three numbers, as in [0, 1.5, -2]");
  return {number_in(value[0]), number_in(value[1]), number_in(value[2])};
}

std::string text_in(const Json& value) {
  if (!value.is_string()) fail("it must be a text, in quotes");
  check_limit(value.get_ref<const std::string&>().size(), limits::text_bytes, "bytes in one text");
  return value;
}

Light light_in(const Json& object) {
  Light light;
  std::optional<LightKind> kind;
  const auto read_colour = [&](const Json& value) { light.colour = parse_colour(text_in(value)); };
  read_fields(
      object,
      {{"kind",
        [&](const Json& value) {
          kind = std::array{
              LightKind::directional, LightKind::point,
              LightKind::spot}[find_name("kind", text_in(value), {"directional", "point", "spot"})];
        }},
       {"color", read_colour},
       {"colour", read_colour},
       {"intensity",
        [&](const Json& value) { light.intensity = static_cast<float>(number_in(value, 0)); }},
       {"direction", [&](const Json& value) { light.direction = vector_in(value); }},
       {"position",
        [&](const Json& value) {
          light.position = vector_in(value);
          light.kind = LightKind::point;
        }},
       {"angle", [&](const Json& value) {
          light.outer_angle = static_cast<float>(number_in(value, 0.1, 90));
        }}});
  light.kind = kind.value_or(light.kind);
  light.inner_angle = 0.7F * light.outer_angle;
  validate(light);
  return light;
}

Label label_in(const Json& object) {
  Label label{.position = glm::dvec3(infinity)};
  read_fields(object,
              {{"text", [&](const Json& value) { label.text = text_in(value); }},
               {"position", [&](const Json& value) { label.position = vector_in(value); }}});
  if (label.text.empty() || !is_finite(label.position)) fail("it needs a text and a position");
  return label;
}

// A key keeps the angles and the subject of the one before, unless it has its own.
CameraKey key_in(const Json& object, const Composition& composition) {
  const bool is_first = composition.camera_path.empty();
  CameraKey key = is_first ? CameraKey{} : composition.camera_path.back();
  const double before = key.time;
  const auto look_at = [&](const Json& value) {
    key.focal_point = value.is_array() ? std::optional(vector_in(value)) : std::nullopt;
    key.item.clear();
    if (value.is_array()) return;
    std::vector<std::string> names{"all"};
    for (const SceneItem& item : composition.items) {
      if (!item.name.empty()) names.push_back(item.name);
      if (item.name == text_in(value)) key.item = item.name;
    }
    if (const std::size_t found = key.item.empty() ? find_name("item", text_in(value), names) : 0;
        found > 0)
      key.item = names[found];
  };
  read_fields(object,
              {{"time", [&](const Json& value) { key.time = number_in(value, 0, 1e6); }},
               {"azimuth", [&](const Json& value) { key.azimuth = number_in(value, -3600, 3600); }},
               {"elevation", [&](const Json& value) { key.elevation = number_in(value, -90, 90); }},
               {"zoom",
                [&](const Json& value) {
                  key.zoom = number_in(value, ranges::zoom.min, ranges::zoom.max);
                }},
               {"look_at", look_at}});
  if (!is_first && key.time < before + 1e-6)
    fail("its time must be later than that of the key before");
  return key;
}

/// Reads one scene file.
class SceneReader {
 public:
  SceneReader(const SceneOptions& scene, const RenderOptions& options) : keywords_(scene, options) {
    const std::string& path = *std::ranges::find_if(scene.inputs, names_a_scene);
    if (scene.inputs.size() > 1)
      fail<OptionError>("{}: a scene file is shown by itself; add the other inputs to its items",
                        path);
    folder_ = std::filesystem::path(path).parent_path();
    try {
      read(parse_json_object(read_file(path, 16'000'000)));
    } catch (const Error& error) {
      // Even a bad option is a fault of the file, and not of the command.
      fail("{}: {}", path, error.what());
    }
  }

  [[nodiscard]] const RenderOptions& options() const { return keywords_.options(); }

  Composition composition;

 private:
  void read(const Json& file) {
    if (const auto version = file.find("version"); version != file.end())
      check_version(within("version", [&] { return number_in(*version); }), 1);
    std::map<std::string, Json> lists;
    FieldReaders readers{{"version", [](const Json&) {}}, {"$schema", [](const Json&) {}}};
    for (const char* const name : {"items", "lights", "labels", "camera_path"})
      readers[name] = [&lists, name](const Json& value) { lists[name] = value; };
    read_fields(file, readers,
                [&](const std::string& name, const Json& value, std::vector<std::string> known) {
                  keywords_.set(name, value, folder_, /*is_of_item=*/false, std::move(known));
                });
    SceneOptions& scene = composition.scene = keywords_.scene();
    within("its options", [&] { validate(scene); });
    if (lists["items"].empty()) fail(R"(it needs items, as in "items": ["model.glb"])");
    read_list(lists["items"], "items", limits::scene_items,
              [&](const Json& item) { read_item(item, lists["items"].size() == 1); });
    read_list(lists["lights"], "lights", limits::active_lights,
              [&](const Json& light) { composition.lights.push_back(light_in(light)); });
    read_list(lists["labels"], "labels", limits::labels,
              [&](const Json& label) { scene.figure.labels.push_back(label_in(label)); });
    read_list(lists["camera_path"], "camera_path", limits::scene_items, [&](const Json& key) {
      composition.camera_path.push_back(key_in(key, composition));
    });
  }

  void read_item(const Json& given, bool is_alone) {
    SceneItem item;
    SceneOptions& options = keywords_.scene() = composition.scene;
    options.inputs.clear();
    if (!is_alone) options.up = "auto";
    const auto read_files = [&](const Json& value) {
      for (const Json& part : value.is_array() ? value : Json::array({value})) {
        const std::string name = text_in(part);
        if (name.empty() || is_address(name) || names_a_scene(name))
          fail("'{}' is not a model's file; a scene holds no hosts and no other scenes", name);
        options.inputs.push_back(names_a_demo(name) ? name : (folder_ / name).string());
      }
    };
    const auto read_rotation = [&](const Json& value) {
      item.rotation = value.is_array() ? vector_in(value)
                                       : glm::transpose(world_from_model(composition.scene.up))[1] *
                                             number_in(value);
    };
    read_fields(given.is_string() ? Json{{"file", given}} : given,
                {{"file", read_files},
                 {"name", [&](const Json& value) { item.name = text_in(value); }},
                 {"position", [&](const Json& value) { item.position = vector_in(value); }},
                 {"rotation", read_rotation},
                 {"scale", [&](const Json& value) { item.scale = number_in(value, 1e-12); }},
                 {"size", [&](const Json& value) { item.size = number_in(value, 1e-12); }}},
                [&](const std::string& name, const Json& value, std::vector<std::string> known) {
                  keywords_.set(name, value, folder_, /*is_of_item=*/true, std::move(known));
                });
    if (options.inputs.empty()) fail("it needs a file");
    validate(options);
    item.options = options;
    composition.items.push_back(std::move(item));
  }

  SceneKeywords keywords_;
  std::filesystem::path folder_;
};

}  // namespace

bool names_a_scene(const std::string& input) { return lower_case(input).ends_with(scene_ending); }

bool has_scene_file(const SceneOptions& scene) {
  return std::ranges::any_of(scene.inputs, names_a_scene);
}

Composition read_scene_file(const SceneOptions& scene) {
  return std::move(SceneReader(scene, {}).composition);
}

RenderOptions with_scene_file(const SceneOptions& scene, const RenderOptions& options) {
  return has_scene_file(scene) ? SceneReader(scene, options).options() : options;
}

void state_changes(const RenderOptions& files, const RenderOptions& users, SceneOptions& scene) {
  for (const std::string& name : SceneKeywords({}, files).names_unlike(SceneKeywords({}, users)))
    scene.stated_options.push_back(name);
}

void warn_of_drawing_options(const SceneOptions& scene, const Warn& warn) {
  const std::vector<std::string> names =
      SceneKeywords({}, with_scene_file(scene, {})).names_unlike(SceneKeywords({}, {}));
  if (!names.empty())
    report(warn, "{}: each display chooses these for itself, so they are unused: {}",
           scene.inputs[0], keyword_for(fmt::format("{}", fmt::join(names, ","))));
}

}  // namespace epipole
