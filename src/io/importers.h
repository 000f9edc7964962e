#pragma once

// These importers' errors and warnings give the place and the cause, without the model's name.

#include <filesystem>
#include <functional>
#include <variant>

#include "scene/geometry/up_axis.h"
#include "scene/model/cloud.h"

namespace epipole {

/// Returns true if the path has a table's extension.
bool names_a_table(const std::string& path);
bool names_lidar(const std::string& path);
/// Returns true for a mesh, lidar, a molecule, a volume or splats.
bool names_a_model(const std::string& path);

/// Loads inputs as load_models() does, but reads them all before it caches any, and joins no
/// tables. The direction of heights is what `choose_up` returns for their whole shape.
std::vector<Model> load_models_by_shape(Scene& scene, const std::vector<std::string>& inputs,
                                        const DataOptions& options,
                                        const std::function<glm::dvec3(const Shape&)>& choose_up,
                                        const Warn& warn);

/// `variant` is as in DataOptions.
ModelData import_gltf(const std::filesystem::path& path, const std::string& variant,
                      const Warn& warn);
ModelData import_fbx(const std::filesystem::path& path, const Warn& warn);
ModelData import_stl(const std::filesystem::path& path, const Warn& warn);

using MeshesOrCloud = std::variant<ModelData, Cloud>;

/// Returns a cloud if the file has no faces.
MeshesOrCloud import_ply(const std::filesystem::path& path, const DataOptions& options,
                         const Warn& warn);

/// Returns a cloud if the file has no faces, no lines, and no points with materials.
MeshesOrCloud import_obj(const std::filesystem::path& path, const DataOptions& options,
                         const Warn& warn);

}  // namespace epipole
