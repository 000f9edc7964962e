#include "epipole/display.h"

#include <filesystem>

#include "base/address.h"
#include "base/fail.h"
#include "base/text.h"
#include "display/kinds/kinds.h"
#include "display/mounted_panel.h"
#include "display/presets.h"
#include "display/region.h"
#include "platform/file.h"

namespace epipole {
namespace {

constexpr int file_version = 1;

// Reads the host's fields. The paths of key files are relative to `folder`.
HostLink read_host(Settings& settings, const std::filesystem::path& folder) {
  const auto file = [&](const std::string& key) {
    return settings.text(key).empty() ? std::filesystem::path() : folder / settings.text(key);
  };
  HostLink link{settings.text("host"), {file("key"), file("host_key")}};
  if (settings.find("timeout") != nullptr)
    link.access.timeout = settings.number("timeout", 0, 0, 1e9);
  try {
    if (!link.address.empty()) link.address = Address(link.address).text();
  } catch (const OptionError& error) {
    settings.refuse("host", fmt::format("'host': {}", error.what()));
  }
  return link;
}

DisplayModel make_model(Settings& settings, const std::filesystem::path& folder) {
  const std::map<std::string, DisplayModel (*)(Settings&)> kinds{{"monitor", make_monitor},
                                                                 {"rgbd", make_rgbd},
                                                                 {"anaglyph", make_anaglyph},
                                                                 {"stereo-pair", make_stereo_pair},
                                                                 {"interleaved", make_interleaved},
                                                                 {"headset", make_headset},
                                                                 {"quilt", make_quilt},
                                                                 {"panel", make_panel},
                                                                 {"lenticular", make_lenticular},
                                                                 {"grid", make_grid},
                                                                 {"hogel", make_hogel},
                                                                 {"print", make_print},
                                                                 {"volume", make_volume}};
  std::vector<std::string> names;
  names.reserve(kinds.size());
  for (const auto& kind : kinds) names.push_back(kind.first);
  DisplayModel display = kinds.at(names[settings.choice("kind", names)])(settings);

  display.viewing_distance =
      settings.number("viewing_distance", display.viewing_distance, 0.01, 1000);
  display.picture_height = settings.number("picture_height", display.picture_height, 0.001, 1000);
  if (auto* lenses = std::get_if<LenticularPacking>(&display.packing)) {
    const double shift = settings.number("center_shift", 0, -1, 1);
    for (glm::dvec3& phases : lenses->cell_phases) phases -= shift;
  }
  display.needs_hevc = settings.flag("hevc");
  display.wiggles = settings.flag("wiggle");
  if (settings.flag("separate") || display.wiggles) {
    if (display.view_count() == 1) settings.refuse("separate", "one view cannot be separated");
    display.packing = SeparatePacking{};
    display.picture_size = display.view_size;
    display.name_suffix.clear();
    display.pixels_in_metre = 0;
  }
  display.region = read_region(settings, display.picture_size);
  if (display.region) display.name_suffix.clear();
  if (display.region && display.volume) settings.refuse("region", "a volume cannot have a region");
  display.host = read_host(settings, folder);
  display.follows_window = settings.find("size") == nullptr && !display.region &&
                           display.picture_size == display.view_size;
  settings.check_all_read();

  check_limits(display);
  return display;
}

Settings read_display_file(const std::filesystem::path& path) {
  const Json file = parse_json_object(read_file(path, limits::settings_file_bytes));
  Settings own;
  own.add(file);
  Settings settings;
  if (own.find("preset") != nullptr) {
    try {
      settings.add(preset_settings(own.text("preset")));
    } catch (const OptionError& error) {
      throw Error(error.what());  // The fault lies in the file, and not in an option.
    }
  }
  settings.add(file);
  if (own.find("preset") == nullptr && own.find("kind") == nullptr) {
    if (own.find("pitch") != nullptr || own.find("slope") != nullptr) {
      settings.add({{"kind", "panel"}});
      settings.tolerate_unread();
      return settings;
    }
    if (own.find("host") == nullptr)
      fail("a display file needs a 'preset' or a 'kind', and a calibration needs a 'pitch'");
    settings.add(preset_settings("monitor"));
    settings.add(file);
  }
  check_version(settings.integer("version", file_version, 1, 1'000'000), file_version);
  settings.find("preset");
  settings.find("description");
  return settings;
}

bool names_a_file(const std::filesystem::path& name) {
  std::error_code ignored;
  if (name.has_parent_path() || extension_of(name) == ".json") return true;
  for (const DisplayPreset& preset : display_presets()) {
    if (preset.name == lower_case(name.string())) return false;
  }
  return std::filesystem::is_regular_file(name, ignored);
}

}  // namespace

Display::Display(const std::string& name_or_file, const DisplaySettings& settings) {
  const std::string source = lower_case(name_or_file) == mounted_panel
                                 ? find_mounted_calibration().string()
                                 : name_or_file;
  Settings fields;
  const bool from_file = names_a_file(source);
  if (!from_file) fields.add(preset_settings(source));
  within(source, [&] {
    if (from_file) fields = read_display_file(source);
    fields.add_overrides(settings);
    DisplayModel model = make_model(fields, std::filesystem::path(source).parent_path());
    model.name = name_or_file;
    model.settings = settings;
    model.definition = fields.all().dump(-1, ' ', false, Json::error_handler_t::replace);
    if (from_file) model.file = source;
    model_ = std::make_shared<DisplayModel>(std::move(model));
  });
}

int Display::view_count() const { return model_->view_count(); }
glm::ivec2 Display::view_size() const { return model_->view_size; }
glm::ivec2 Display::picture_size() const { return model_->drawn_part().size(); }
std::string Display::name_suffix() const { return model_->name_suffix; }

int Display::picture_count() const {
  if (model_->volume) return model_->volume->slices;
  return std::holds_alternative<SeparatePacking>(model_->packing) ? view_count() : 1;
}

bool Display::needs_exact_pixels() const { return model_->needs_exact_pixels(); }

}  // namespace epipole
