#include "base/fail.h"
#include "base/file.h"
#include "base/text.h"
#include "io/importers.h"
#include "scene/demo.h"

namespace epipole {
namespace {

ModelData import_file(const std::filesystem::path& path, const Warn& warn) {
  const std::string extension = extension_of(path);
  if (extension == ".gltf" || extension == ".glb") return import_gltf(path, warn);
  if (extension == ".obj" || extension == ".ply" || extension == ".stl" || extension == ".fbx") {
    return import_with_assimp(path, warn);
  }
  if (std::error_code ignored; !path.has_parent_path() &&
                               path.string().find(':') != std::string::npos &&
                               !std::filesystem::exists(path, ignored))
    fail("no such file; a host's address begins with tcp://");
  check_regular_file(path);
  if (extension == ".json") fail("this is no model; a display's file goes after --display");
  fail("unknown kind of file; a model's name ends in .gltf, .glb, .obj, .ply, .stl or .fbx");
}

}  // namespace

Model load_model(Scene& scene, const std::string& input, const Warn& warn) {
  if (lower_case(input).starts_with("demo:")) return cache_model(scene, demo_scene(input), warn);
  // Warnings wait for success, so that a refusal is one line.
  std::vector<std::string> warnings;
  const Warn collect = [&](const std::string& message) { warnings.push_back(message); };
  Model model =
      within(input, [&] { return cache_model(scene, import_file(input, collect), collect); });
  for (const std::string& message : warnings) report(warn, "{}: {}", input, message);
  return model;
}

}  // namespace epipole
