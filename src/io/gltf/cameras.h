#pragma once

#include "io/gltf/document.h"
#include "scene/model/model_data.h"

namespace epipole::gltf {

/// Returns a camera for each of `nodes` that has a usable one. glTF gives no distance of focus, so
/// that is found from the model's parts.
std::vector<ModelCamera> read_cameras(const Document& document, const std::vector<int>& nodes,
                                      const std::vector<glm::dmat4>& model_from_nodes,
                                      const ModelData& data);

}  // namespace epipole::gltf
