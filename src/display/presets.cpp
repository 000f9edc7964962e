#include "display/presets.h"

#include <fmt/format.h>

#include "base/embedded.h"
#include "base/text.h"
#include "display/mounted_panel.h"
#include "epipole/display.h"

namespace epipole {
namespace {

const Json& presets() {
  static const Json list = parse_json_object(embedded_file("displays.json")).at("presets");
  return list;
}

}  // namespace

std::vector<DisplayPreset> display_presets() {
  std::vector<DisplayPreset> result;
  for (const Json& preset : presets()) {
    result.push_back({preset.at("name"), preset.at("description")});
  }
  return result;
}

Json preset_settings(std::string_view name) {
  std::vector<std::string> names;
  for (const Json& preset : presets()) names.push_back(preset.at("name"));
  // This name is no preset. It is listed so that it can be suggested for a mistyped name.
  if (lower_case(name) != mounted_panel) names.emplace_back(mounted_panel);
  return presets().at(find_name("display", name, names)).at("settings");
}

Json preset_of_panel(std::string_view serial, glm::ivec2 pixels) {
  Json match = Json::object();
  for (const Json& preset : presets()) {
    if (preset.value("panel", "") != fmt::format("{}x{}", pixels.x, pixels.y)) continue;
    const std::string prefix = preset.value("serial", "");
    const bool named = !prefix.empty() && lower_case(serial).starts_with(lower_case(prefix));
    if (named || match.empty()) match = preset.at("settings");
  }
  return match;
}

}  // namespace epipole
