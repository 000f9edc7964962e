#include "study/design/protocol.h"

#include <fmt/ranges.h>

#include <set>

#include "base/embedded.h"
#include "base/geometry.h"
#include "base/text.h"
#include "cues/planner.h"
#include "display/display_model.h"
#include "io/video/video_reader.h"
#include "jobs/inputs/scene_setup.h"
#include "jobs/inputs/up_choice.h"
#include "platform/file.h"
#include "scene/model/demo.h"
#include "study/design/footage_conditions.h"
#include "study/design/staircase.h"

namespace epipole::study {
namespace {

constexpr int file_version = 1;
const std::vector<std::string> preset_names{"depth-estimation", "rating", "real-or-virtual",
                                            "side-by-side", "depth-threshold"};

std::string preset_text(const std::string& name) {
  return std::string(embedded_file("studies/" + name + ".json"));
}

std::string read_name(Fields& fields, std::set<std::string>& taken) {
  std::string name = fields.text("name");
  if (name.empty() || name != one_line(name)) fail("'name' must be one line of text");
  if (!taken.insert(lower_case(name)).second) fail("the name '{}' is used twice", name);
  return name;
}

std::string read_cues(Fields& fields, const std::string& key, const Protocol& protocol) {
  std::string cues = fields.text(key);
  if (cues.empty()) fail("'{}' is missing: none, all, auto, random or a list of methods", key);
  fields.checked(key, [&] { return cues::Planner({.methods = cues, .fps = protocol.fps}); });
  return cues;
}

void read_display(Fields& fields, Protocol& protocol) {
  protocol.screen_width = fields.length("screen_width", 0.53);
  protocol.viewing_distance = fields.length("viewing_distance", 0.6);
  const double eyes = fields.length("eye_separation", 0.063);
  if (eyes > 0.2) fields.refuse("eye_separation", "'eye_separation' is over 20 cm; write 63mm");

  std::string name = fields.find("display") == nullptr ? "monitor" : fields.text("display");
  if (extension_of(name) == ".json") name = fields.file("display");
  DisplaySettings settings;
  if (fields.find("size") != nullptr) settings["size"] = fields.text("size");
  protocol.display = fields.checked("display", [&] {
    const Display plain(name, settings);
    const DisplayModel& model = plain.model();
    if (plain.picture_count() > 1 || model.region || model.headset != HeadsetSize::no_headset)
      fail("a study needs a display that fills a screen, which {} does not", name);
    if (is_about_realism(protocol.kind) && plain.picture_size() != plain.view_size())
      fail("footage is flat, and {} would not show it; use monitor", name);
    settings["viewing_distance"] = fmt::format("{}", protocol.viewing_distance);
    if (model.view_count() == 2 && model.first_person) {
      settings["cone"] =
          fmt::format("{}", glm::degrees(2 * std::atan(eyes / 2 / protocol.viewing_distance)));
    }
    return Display(name, settings);
  });
  protocol.renderer = static_cast<RendererKind>(fields.choice("renderer", {"cpu", "gpu"}));
}

Block read_block(Fields& fields, Kind kind) {
  Block block{.question = fields.prose("question")};
  if (block.question.empty()) fail("'question' is missing");
  if (is_about_realism(kind)) return block;
  block.task = fields.find("task") == nullptr ? "positions" : lower_case(fields.text("task"));
  fields.checked("task", [&] { return cues::Planner({.tasks = {{block.task, 1}}}); });
  if (kind != Kind::rating) return block;
  const std::string scene = lower_case(fields.text("scene"));
  if (scene.empty()) fail("'scene' is missing: objects, shapes, or model files");
  if (scene == "objects" || scene == "shapes") {
    block.built_in = scene;
    return block;
  }
  block.scene.inputs = fields.files("scene");
  block.scene.hdri = fields.file("hdri");
  if (fields.find("up") != nullptr) block.scene.up = fields.text("up");
  fields.checked("up", [&] { validate(block.scene); });
  // Stimuli must not depend on a judgement that a later release may make otherwise.
  block.scene.up = stated_up_axis(block.scene);
  return block;
}

void read_conditions(Fields& fields, Protocol& protocol) {
  const bool has_footage = is_about_realism(protocol.kind);
  const Json* common = has_footage ? fields.find("composite") : nullptr;
  std::set<std::string> names;
  fields.for_each("conditions", 100, [&](Fields& own) {
    Condition& condition = protocol.conditions.emplace_back(Condition{read_name(own, names)});
    if (has_footage) {
      read_footage(own, common, protocol.kind, condition);
    } else {
      condition.cues = read_cues(own, "cues", protocol);
    }
    if (own.find("expected") != nullptr)
      condition.expected = own.number("expected", {}, 0, has_footage ? 1 : protocol.range);
  });
  if (protocol.conditions.empty()) fail("'conditions' is missing or empty");
  if (!has_footage) return;
  fields.for_each("examples", 100, [&](Fields& own) {
    read_footage(own, common, protocol.kind, protocol.examples.emplace_back());
  });
  for (const Condition& condition : protocol.conditions) {
    const auto viewpoints = [](const Condition& one) {
      return std::max(one.real.size(), one.virtual_views.size());
    };
    if (protocol.kind == Kind::real_or_virtual &&
        viewpoints(condition) != viewpoints(protocol.conditions[0]))
      fail("'{}' and '{}' differ in their number of viewpoints, which would give them away",
           protocol.conditions[0].name, condition.name);
  }
}

void read_levels(Fields& fields, Protocol& protocol) {
  protocol.seconds = fields.number("seconds", 0, 0, 600);
  Levels& levels = protocol.levels;
  const Json* const list = fields.find("levels");
  if (list == nullptr) {
    levels = {.start = fields.number("start", protocol.range / 4, min_level * protocol.range,
                                     protocol.range),
              .step = fields.number("step", 1.3, 1.01, 10),
              .down = fields.integer("down", 3, 2, 6)};
    return;
  }
  for (const Json& level : *list) {
    if (!level.is_number() || level <= 0 || level > protocol.range)
      fields.refuse(
          "levels",
          fmt::format("'levels' must be a list of numbers above 0, and up to {}", protocol.range));
    levels.constant.push_back(level);
  }
  if (levels.constant.size() < 2 || protocol.repetitions % levels.constant.size() != 0)
    fields.refuse(
        "levels",
        "there must be several 'levels', and 'repetitions' must be a multiple of their number");
}

Protocol read_fields(Fields& fields, const std::string& usual_name) {
  check_version(fields.integer("version", file_version, 1, 1'000'000), file_version);
  fields.find("description");
  if (fields.find("kind") == nullptr) fail("'kind' is missing: {}", fmt::join(kind_names(), ", "));
  Protocol protocol{
      .name = fields.find("name") == nullptr ? usual_name : one_line(fields.text("name")),
      .kind = static_cast<Kind>(fields.choice("kind", kind_names())),
      .instructions = fields.prose("instructions"),
      .seed = static_cast<std::uint32_t>(fields.integer("seed", 1, 0, 1'000'000'000)),
      .repetitions = fields.integer("repetitions", 1, 1, 100),
      .practice = fields.integer("practice", 0, 0, 100)};
  read_display(fields, protocol);
  if (is_about_realism(protocol.kind)) {
    protocol.seconds = fields.number("seconds", 4, 0.01, 600);
    protocol.is_live = fields.flag("live");
  } else {
    protocol.fps = fields.number("fps", 20, 0.1, 1000);
    protocol.range = fields.integer("range", protocol.kind == Kind::rating ? 100 : 50, 1, 10'000);
  }
  if (protocol.kind == Kind::threshold) read_levels(fields, protocol);
  protocol.blank = fields.number("blank", 0.5, 0, 60);
  protocol.spread = fields.number("expected_spread", 0.5, 0, 10);
  if (protocol.kind == Kind::rating) {
    protocol.reference = read_cues(fields, "reference", protocol);
    std::set<std::string> names;
    fields.for_each("blocks", 10, [&](Fields& own) {
      protocol.blocks.emplace_back(read_block(own, protocol.kind)).name = read_name(own, names);
    });
    if (protocol.blocks.empty()) fail("'blocks' is missing or empty");
  } else {
    protocol.blocks = {read_block(fields, protocol.kind)};
  }
  read_conditions(fields, protocol);
  fields.check_all_read();
  protocol.is_live |= std::ranges::any_of(protocol.files(), names_a_camera);
  return protocol;
}

}  // namespace

const std::vector<std::string>& kind_names() {
  static const std::vector<std::string> names{"depth", "rating", "real-or-virtual", "side-by-side",
                                              "threshold"};
  return names;
}

const std::string& name_of(Kind kind) { return kind_names().at(static_cast<std::size_t>(kind)); }

std::vector<Preset> presets() {
  std::vector<Preset> list;
  for (const std::string& name : preset_names) {
    const std::string text = preset_text(name);
    list.push_back({name, parse_json_object(text).at("description"), text});
  }
  return list;
}

std::vector<std::string> Protocol::files() const {
  std::set<std::string> names;
  const auto add_scene = [&](const SceneOptions& scene) {
    names.insert(scene.inputs.begin(), scene.inputs.end());
    names.insert(scene.hdri);
  };
  for (const Block& block : blocks) add_scene(block.scene);
  for (const std::vector<Condition>* list : {&conditions, &examples}) {
    for (const Condition& condition : *list) {
      names.insert(condition.real.begin(), condition.real.end());
      names.insert(condition.virtual_views.begin(), condition.virtual_views.end());
      if (!condition.composite) continue;
      add_scene(condition.composite->scene);
      names.insert({condition.composite->camera, condition.composite->retouching.match});
    }
  }
  std::erase_if(names, [](const std::string& file) { return file.empty() || names_a_demo(file); });
  return {names.begin(), names.end()};
}

Protocol read_protocol(const ProtocolOptions& options) {
  const std::filesystem::path path = options.source;
  std::error_code ignored;
  const bool is_file = path.has_parent_path() || path.has_extension() ||
                       std::filesystem::is_regular_file(path, ignored);
  const std::string preset =
      is_file ? "" : preset_names[find_name("protocol", options.source, preset_names)];
  return within(options.source, [&] {
    const Json object = parse_json_object(is_file ? read_file(path, limits::settings_file_bytes)
                                                  : preset_text(preset));
    Fields fields(object, options.folder.empty() ? path.parent_path()
                                                 : std::filesystem::path(options.folder));
    fields.add_overrides(options.settings);
    // A setting that is a number or a list means what it would in a file.
    for (const auto& [key, text] : options.settings) {
      if (const Json value = Json::parse(text, nullptr, false); !value.is_discarded())
        fields.add(parse_json_object(Json{{key, value}}.dump()));
    }
    Protocol protocol = read_fields(fields, is_file ? path.stem().string() : preset);
    protocol.fields = fields.all();
    return protocol;
  });
}

void check_files(const Protocol& protocol) {
  std::vector<std::string> missing = protocol.files();
  std::erase_if(missing, [](const std::string& name) {
    std::error_code ignored;
    return std::filesystem::exists(name, ignored);
  });
  if (missing.empty()) return;
  fail("{}: these stimuli are not there: {}; --stimuli names their folder", protocol.name,
       fmt::join(missing, ", "));
}

}  // namespace epipole::study
