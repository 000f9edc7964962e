#include "io/gltf/cameras.h"

#include <map>

#include "scene/geometry/bounds.h"

namespace epipole::gltf {
namespace {

Box bounds_of_parts(const ModelData& data) {
  std::map<std::size_t, Box> boxes;
  Box all;
  for (const ModelData::Part& part : data.parts) {
    const auto [own, is_new] = boxes.try_emplace(part.mesh);
    if (is_new) own->second = finite_bounds(data.meshes[part.mesh].positions);
    all.add(own->second.transformed(part.model_from_mesh));
  }
  return all.empty() ? Box{glm::dvec3(-1), glm::dvec3(1)} : all;
}

}  // namespace

std::vector<ModelCamera> read_cameras(const Document& document, const std::vector<int>& nodes,
                                      const std::vector<glm::dmat4>& model_from_nodes,
                                      const ModelData& data) {
  std::vector<ModelCamera> cameras;
  Box bounds;
  for (const int index : nodes) {
    const tinygltf::Node& node = document.model().nodes[index];
    if (!document.cameras().is_array() || node.camera < 0 ||
        node.camera >= std::ssize(document.cameras()))
      continue;
    if (bounds.empty()) bounds = bounds_of_parts(data);
    const Json& camera = document.cameras()[node.camera];
    // A faulty camera is left out, as the model is sound without it.
    const auto field = [&](const char* path) {
      return camera.contains(Json::json_pointer(path)) ? camera[Json::json_pointer(path)] : Json();
    };
    const Json angle = field("/perspective/yfov");
    const Json half_height = field("/orthographic/ymag");
    if (!angle.is_number() && !half_height.is_number()) continue;
    const glm::dmat4& place = model_from_nodes[index];
    const glm::dvec3 ahead = -glm::normalize(glm::dvec3(place[2]));
    const glm::dvec3 eye = place[3];
    const double distance =
        std::max(glm::dot(bounds.centre() - eye, ahead), 0.1 * glm::length(bounds.size()));
    Viewpoint viewpoint{eye, eye + ahead * distance, glm::normalize(glm::dvec3(place[1]))};
    if (angle.is_number()) {
      viewpoint.view_angle = std::clamp(glm::degrees(angle.get<double>()), 0.1, 170.0);
    } else {
      // A narrow view from far away stands for parallel rays.
      viewpoint.view_angle = 1;
      viewpoint.position =
          viewpoint.target - ahead * (std::abs(half_height.get<double>()) / tan_of_half(1));
    }
    if (glm::length(glm::cross(viewpoint.target - viewpoint.position, viewpoint.up)) > 0 &&
        is_finite(viewpoint.position))
      cameras.push_back(
          {field("/name").is_string() ? field("/name").get<std::string>() : node.name, viewpoint});
  }
  return cameras;
}

}  // namespace epipole::gltf
