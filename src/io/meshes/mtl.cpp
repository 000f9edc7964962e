#include "io/meshes/mtl.h"

#include <algorithm>
#include <array>

#include "base/fail.h"
#include "base/geometry.h"
#include "base/text.h"
#include "io/meshes/statements.h"
#include "platform/file.h"

namespace epipole {
namespace {

namespace fs = std::filesystem;

// Try a name whole first, as it may be like "Material #25".
std::string_view without_comment(std::string_view name) {
  return trim(name.substr(0, name.find(" #")));
}

// Removes up to `most` numbers from the start of `rest`.
std::vector<float> take_numbers(std::string_view& rest, std::size_t most) {
  std::vector<float> numbers;
  for (std::string_view after = rest; numbers.size() < most; rest = after) {
    const auto value = parse_coordinate(take_word(after));
    if (!value) break;
    numbers.push_back(static_cast<float>(*value));
  }
  return numbers;
}

// Returns where the options begin, if any follow a file's name, as Maya's do.
std::size_t options_start(std::string_view rest) {
  std::size_t start = rest.size();
  for (const char* option : {" -bm ", " -s ", " -o ", " -mm ", " -clamp ", " -imfchan "})
    start = std::min(start, rest.find(option));
  return start;
}

void take_options(std::string_view& rest, StatedMaterial::Map& map) {
  while (trim(rest).starts_with('-')) {
    const std::string option = lower_case(take_word(rest));
    const std::vector<float> numbers = take_numbers(rest, 3);
    for (int k = 0; k < std::min<int>(2, std::ssize(numbers)); ++k) {
      if (option == "-s") map.scale[k] = numbers[k];
      if (option == "-o") map.offset[k] = numbers[k];
    }
    if (numbers.empty() && lower_case(take_word(rest)) == "on" && option == "-clamp")
      map.wrap_u = map.wrap_v = Wrap::clamp;
  }
}

struct Folders {
  fs::path of_model;
  fs::path of_library;
};

// Each map is looked for at once, so that no output replaces it even if no face needs it.
StatedMaterial::Map mtl_map(std::string_view rest, const Folders& folders) {
  StatedMaterial::Map map;
  take_options(rest, map);
  std::string_view after = rest.substr(options_start(rest));
  map.file = trim(rest.substr(0, rest.size() - after.size()));
  take_options(after, map);
  if (map.file.empty()) return map;
  find_companion(folders.of_model, map.file);
  if (folders.of_library == folders.of_model) return map;
  std::error_code ignored;
  if (const fs::path found = find_companion(folders.of_library, map.file);
      fs::exists(found, ignored))
    map.file = fs::absolute(found, ignored);
  return map;
}

float mtl_number(std::string_view keyword, std::string_view rest) {
  const std::vector<float> numbers = take_numbers(rest, 1);
  if (numbers.empty()) fail("'{}' needs a number", keyword);
  return numbers[0];
}

glm::vec3 mtl_colour(std::string_view keyword, std::string_view rest) {
  const std::vector<float> numbers = take_numbers(rest, 3);
  if (numbers.size() == 1) return glm::vec3(numbers[0]);
  if (numbers.size() != 3) fail("'{}' needs one or three numbers", keyword);
  return {numbers[0], numbers[1], numbers[2]};
}

// Returns false if the keyword is unknown.
bool set_property(const std::string& keyword, std::string_view rest, const Folders& folders,
                  StatedMaterial& material) {
  using Stated = StatedMaterial;
  static const std::map<std::string, glm::vec3 Stated::*> colours{
      {"ka", &Stated::ambient}, {"ks", &Stated::specular}, {"ke", &Stated::emissive}};
  static const std::map<std::string, Stated::Map Stated::*> maps{
      {"map_kd", &Stated::diffuse_map},  {"map_ks", &Stated::specular_map},
      {"map_ke", &Stated::emissive_map}, {"map_d", &Stated::opacity_map},
      {"map_bump", &Stated::bump_map},   {"bump", &Stated::bump_map},
      {"norm", &Stated::normal_map},     {"map_kn", &Stated::normal_map}};
  const bool is_map = keyword.starts_with("map_") || maps.contains(keyword) || keyword == "disp" ||
                      keyword == "decal" || keyword == "refl";
  const Stated::Map map = is_map ? mtl_map(rest, folders) : Stated::Map{};
  if (maps.contains(keyword)) {
    material.*maps.at(keyword) = map;
  } else if (colours.contains(keyword)) {
    material.*colours.at(keyword) = mtl_colour(keyword, rest);
  } else if (keyword == "kd") {
    material.diffuse = mtl_colour(keyword, rest);
  } else if (keyword == "ns") {
    material.shininess = mtl_number(keyword, rest);
  } else if (keyword == "pm" || keyword == "pr") {
    (keyword == "pm" ? material.metallic : material.roughness) = mtl_number(keyword, rest);
  } else if (keyword == "map_pm" || keyword == "map_pr") {
    fail("maps of metal and roughness are read only from glTF");
  } else if (keyword == "d") {
    material.opacity = mtl_number(keyword, rest);
  } else if (keyword == "tr") {
    // Exporters disagree on the sense of Tr, and many write 1 for what is opaque.
    const float opacity = 1 - mtl_number(keyword, rest);
    material.opacity = opacity > 0 ? opacity : 1;
  } else {
    return false;
  }
  return true;
}

// Some libraries count colours to 255. In others only a glow, or a highlight, passes 1, and the
// latter not by much.
void rescale_bytes(std::map<std::string, StatedMaterial>& materials) {
  const auto passes = [](const glm::vec3& colour, float most) {
    return std::max({colour.r, colour.g, colour.b}) > most;
  };
  if (std::ranges::none_of(materials, [&](const auto& entry) {
        return passes(entry.second.diffuse, 16) || passes(entry.second.specular, 16);
      }))
    return;
  for (auto& [name, own] : materials) {
    for (glm::vec3* colour : {&own.diffuse, &own.ambient, &own.specular, &own.emissive})
      *colour /= passes(*colour, 1) ? 255.0F : 1.0F;
  }
}

// Blender writes its Principled material: linear colours, and Ns as 1000 (1 - roughness)^2.
void read_as_blender(StatedMaterial& material) {
  material.is_linear = true;
  if (!material.roughness && material.specular_map.file.empty())
    material.roughness = 1 - std::sqrt(std::clamp(material.shininess / 1000, 0.0F, 1.0F));
  // Its specular level of 0.5 is the usual reflectance.
  material.specular_weight = 2 * material.specular.g;
}

// The format multiplies a map by its colour, but exporters leave black or their default grey there:
// 0.4 in trimesh, 0.588 in 3ds Max, 0.6 in assimp, 0.753 in MeshLab, and 0.64 or 0.8 in Blender.
void drop_default_factors(StatedMaterial& material) {
  const auto is_colour = [&](float grey) {
    return glm::distance(material.diffuse, glm::vec3(grey)) < 0.005F;
  };
  if (!material.diffuse_map.file.empty() &&
      std::ranges::any_of(std::array{0.0F, 0.4F, 0.588F, 0.6F, 0.64F, 0.753F, 0.8F}, is_colour))
    material.diffuse = glm::vec3(1);
  if (!material.emissive_map.file.empty() && material.emissive == glm::vec3(0))
    material.emissive = glm::vec3(1);
}

// Reads an MTL file into `materials`, and returns the last material's name.
std::string read_mtl(std::string bytes, const Folders& folders,
                     std::map<std::string, StatedMaterial>& materials, const Warn& on_first_fault) {
  std::string name;
  bool has_opacity = false;
  StatedMaterial nameless;
  StatedMaterial* material = &nameless;
  const auto read = [&](const std::string& keyword, std::string_view rest) {
    if (keyword == "newmtl") {
      name = rest;
      material = &(materials[name] = {.is_phong = true});
      has_opacity = false;
    }
    // Exporters disagree on the sense of Tr, so d has the last word.
    if (keyword == "tr" && has_opacity) return;
    has_opacity |= keyword == "d";
    if (set_property(keyword, without_comment(rest), folders, *material) && material == &nameless)
      fail("'{}' comes before any 'newmtl'", keyword);
  };
  const std::string text = plain_lines(std::move(bytes));
  bool has_fault = false;
  for (std::size_t at = 0, lines = 0; at < text.size(); ++lines) {
    const std::size_t start = std::exchange(at, text.find('\n', at) + 1);
    try {
      for_each_statement(std::string_view(text).substr(start, at - start), read, lines);
    } catch (const Error& error) {
      if (material == &nameless) throw;
      if (!std::exchange(has_fault, true)) on_first_fault(error.what());
    }
  }
  rescale_bytes(materials);
  for (auto& [key, own] : materials) {
    if (lower_case(trim(text).substr(0, 9)) == "# blender") read_as_blender(own);
    drop_default_factors(own);
  }
  return name;
}

}  // namespace

void MaterialLibrary::add(std::string_view names) {
  std::error_code ignored;
  const auto found = [&](std::string_view name) {
    return find_companion(model_.parent_path(), std::string(name));
  };
  const auto exists = [&](std::string_view name) {
    return fs::is_regular_file(found(name), ignored);
  };
  if (!exists(names)) names = without_comment(names);
  // One name may have spaces in it, or spaces may separate several names.
  if (exists(names)) {
    add_file(found(names), names);
  } else if (const auto words = split(names, " \t"); std::ranges::any_of(words, exists)) {
    for (const std::string_view word : words) {
      if (!word.empty()) add_file(found(word), word);
    }
  } else {
    // Renaming a model and its library leaves the old name inside.
    const fs::path namesake = fs::path(model_).replace_extension(".mtl");
    add_file(fs::exists(namesake, ignored) ? namesake : found(names), names);
  }
}

void MaterialLibrary::add_file(const std::filesystem::path& file, std::string_view name) {
  const auto [entry, is_new] = files_.try_emplace(file);
  std::optional<std::string>& last = entry->second;
  try {
    std::map<std::string, StatedMaterial> own;
    const Warn on_fault = [&](const std::string& cause) {
      report(warn_, "lines of '{}' are left out, the first being {}", name, cause);
    };
    if (std::error_code ignored; !fs::exists(file, ignored)) check_utf8(name);
    if (is_new)
      last = read_mtl(read_file(file), {model_.parent_path(), file.parent_path()}, own, on_fault);
    for (auto& [key, material] : own) materials_[key] = std::move(material);
  } catch (const Error& error) {
    report(warn_, "the materials in '{}' are left out: {}", name, error.what());
  }
  if (last && !last->empty()) latest_ = *last;
}

StatedMaterial MaterialLibrary::find(const std::string& name) const {
  // assimp's exporter gives this name to parts that have no material.
  if (name.empty() || name == "DefaultMaterial")
    return {.diffuse_map = materials_.contains(name) ? materials_.at(name).diffuse_map
                                                     : StatedMaterial::Map{}};
  if (materials_.contains(name)) return materials_.at(name);
  if (const std::string bare(without_comment(name)); materials_.contains(bare))
    return materials_.at(bare);
  if (!files_.empty() && std::ranges::all_of(files_, [](auto& file) { return !!file.second; }))
    report(warn_, "the material '{}' is in no library, and is drawn grey", name);
  return {.is_phong = true};
}

}  // namespace epipole
