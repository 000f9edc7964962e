#include "io/gltf/primitives.h"

#include <numeric>

#include "base/geometry.h"
#include "epipole/limits.h"

namespace epipole::gltf {
namespace {

// Strips are joined by repeated indices, which are no fault and give no triangle.
std::vector<std::uint32_t> to_list(const std::vector<std::uint32_t>& indices, bool fan) {
  std::vector<std::uint32_t> list;
  for (std::size_t i = 0; i + 2 < indices.size(); ++i) {
    const std::uint32_t a = indices[fan ? 0 : i + i % 2];
    const std::uint32_t b = indices[fan ? i + 1 : i + 1 - i % 2];
    const std::uint32_t c = indices[i + 2];
    if (a != b && b != c && c != a) list.insert(list.end(), {a, b, c});
  }
  return list;
}

}  // namespace

bool has_triangles(const tinygltf::Primitive& primitive) {
  if (primitive.mode < 0 || primitive.mode > TINYGLTF_MODE_TRIANGLE_FAN) {
    fail("{} is not a primitive mode", primitive.mode);
  }
  return primitive.mode >= TINYGLTF_MODE_TRIANGLES && primitive.attributes.contains("POSITION");
}

void PrimitiveReader::keep_used_vertices(std::vector<std::uint32_t>& indices) {
  places_.resize(std::max(places_.size(), vertex_count_));
  used_.clear();
  for (std::uint32_t& index : indices) {
    if (index >= vertex_count_)
      fail("index {} is out of range for {} vertices", index, vertex_count_);
    if (places_[index] == 0) {
      used_.push_back(index);
      places_[index] = static_cast<std::uint32_t>(used_.size());
    }
    index = places_[index] - 1;
  }
  for (const std::uint32_t vertex : used_) places_[vertex] = 0;
}

template <class Value>
std::vector<Value> PrimitiveReader::gather(const Attributes& attributes, const std::string& name,
                                           int least_width) {
  const auto found = attributes.find(name);
  if (found == attributes.end()) return {};
  const Values& values = accessors_.values(found->second, vertex_count_, least_width, name);
  std::vector<Value> result(used_.size());
  for (std::size_t i = 0; i < used_.size(); ++i) result[i] = Value(values.at(used_[i]));
  return result;
}

void PrimitiveReader::morph(const tinygltf::Primitive& primitive, const Pose& pose, Mesh& mesh) {
  for (std::size_t t = 0; t < std::min(primitive.targets.size(), pose.morph_weights.size()); ++t) {
    const auto weight = static_cast<float>(pose.morph_weights[t]);
    if (weight == 0) continue;
    const auto displace = [&](auto& values, const std::string& name) {
      const auto offsets = gather<glm::vec3>(primitive.targets[t], name, 3);
      for (std::size_t i = 0; i < std::min(offsets.size(), values.size()); ++i) {
        for (int k = 0; k < 3; ++k) values[i][k] += weight * offsets[i][k];
      }
    };
    displace(mesh.positions, "POSITION");
    displace(mesh.normals, "NORMAL");
    displace(mesh.tangents, "TANGENT");
  }
}

void PrimitiveReader::skin(const tinygltf::Primitive& primitive, const Pose& pose, Mesh& mesh) {
  std::vector<glm::dmat4> blends(used_.size(), glm::dmat4(0));
  for (int set = 0;; ++set) {
    const auto joints = gather<glm::vec4>(primitive.attributes, fmt::format("JOINTS_{}", set), 4);
    const auto weights = gather<glm::vec4>(primitive.attributes, fmt::format("WEIGHTS_{}", set), 4);
    if (joints.empty() || weights.empty()) break;
    for (std::size_t i = 0; i < blends.size(); ++i) {
      for (int k = 0; k < 4; ++k) {
        if (weights[i][k] == 0) continue;
        const int joint =
            joints[i][k] >= 0 && joints[i][k] < 1e9F ? static_cast<int>(joints[i][k]) : -1;
        blends[i] += item(pose.joints, joint, "joint") * double{weights[i][k]};
      }
    }
  }
  for (std::size_t i = 0; i < blends.size(); ++i) {
    if (blends[i][3][3] == 0) continue;
    const glm::dmat4 matrix = blends[i] / blends[i][3][3];
    mesh.positions[i] = transform_point(matrix, mesh.positions[i]);
    if (!mesh.normals.empty()) mesh.normals[i] = normal_matrix(matrix) * mesh.normals[i];
    if (mesh.tangents.empty()) continue;
    mesh.tangents[i] = {glm::mat3(matrix) * glm::vec3(mesh.tangents[i]), mesh.tangents[i].w};
  }
}

Mesh PrimitiveReader::read(const tinygltf::Primitive& primitive, const Pose& pose,
                           std::span<const int> uv_sets) {
  const Attributes& attributes = primitive.attributes;
  // The specification asks for flat faces where normals are missing.
  Mesh mesh{.crease_angle = 0};
  const bool draco = primitive.extensions.contains("KHR_draco_mesh_compression");
  if (draco) mesh.indices = accessors_.decode_draco(primitive);
  vertex_count_ = accessors_.values(attributes.at("POSITION")).count();
  if (!draco) {
    if (const auto indices = attributes.find(Document::indices_attribute);
        indices != attributes.end()) {
      mesh.indices = accessors_.indices(indices->second);
    } else {
      mesh.indices.resize(vertex_count_);
      std::iota(mesh.indices.begin(), mesh.indices.end(), 0);
    }
    if (primitive.mode != TINYGLTF_MODE_TRIANGLES) {
      mesh.indices = to_list(mesh.indices, primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN);
    }
  }
  if (mesh.indices.size() % 3 != 0)
    fail("{} corners do not make whole triangles", mesh.indices.size());
  check_limit(triangles_ += mesh.indices.size() / 3, limits::triangles, "triangles");
  keep_used_vertices(mesh.indices);

  mesh.positions = gather<glm::vec3>(attributes, "POSITION", 3);
  mesh.normals = gather<glm::vec3>(attributes, "NORMAL", 3);
  if (!mesh.normals.empty()) mesh.tangents = gather<glm::vec4>(attributes, "TANGENT", 4);
  mesh.colours = gather<glm::vec4>(attributes, "COLOR_0", 3);
  for (std::size_t i = 0; i < uv_sets.size(); ++i) {
    mesh.uvs[i] = gather<glm::vec2>(attributes, fmt::format("TEXCOORD_{}", uv_sets[i]), 2);
  }
  morph(primitive, pose, mesh);
  if (!pose.joints.empty()) skin(primitive, pose, mesh);
  return mesh;
}

}  // namespace epipole::gltf
