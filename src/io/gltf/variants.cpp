#include "io/gltf/variants.h"

#include <algorithm>

#include "base/text.h"

namespace epipole::gltf {

std::optional<int> find_variant(const tinygltf::Model& model, const std::string& wanted) {
  const Json variants =
      extension(model.extensions, "KHR_materials_variants").value("variants", Json::array());
  if (wanted.empty() || variants.empty()) return std::nullopt;
  std::vector<std::string> names;
  for (const Json& variant : variants) names.push_back(one_line(variant.value("name", "")));
  for (int i = 0; i < std::ssize(names); ++i) {
    if (lower_case(names[i]) == lower_case(trim(wanted))) return i;
  }
  for (int i = 0; i < std::ssize(names); ++i) {
    if (std::to_string(i) == trim(wanted)) return i;
  }
  throw OptionError(unknown_name("variant", wanted, names));
}

int material_of(const tinygltf::Primitive& primitive, std::optional<int> variant) {
  if (!variant) return primitive.material;
  const Json mappings =
      extension(primitive.extensions, "KHR_materials_variants").value("mappings", Json::array());
  for (const Json& mapping : mappings) {
    if (std::ranges::count(mapping.value("variants", std::vector<int>{}), *variant) > 0)
      return mapping.at("material");
  }
  return primitive.material;
}

}  // namespace epipole::gltf
