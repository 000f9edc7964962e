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

std::vector<std::uint32_t> to_lines(const std::vector<std::uint32_t>& path, bool loop) {
  std::vector<std::uint32_t> list;
  for (std::size_t i = 0; i + (loop ? 0 : 1) < path.size(); ++i) {
    if (const std::uint32_t next = path[(i + 1) % path.size()]; next != path[i])
      list.insert(list.end(), {path[i], next});
  }
  return list;
}

}  // namespace

bool is_drawn(const tinygltf::Primitive& primitive) {
  if (primitive.mode < 0 || primitive.mode > TINYGLTF_MODE_TRIANGLE_FAN) {
    fail("{} is not a primitive mode", primitive.mode);
  }
  return primitive.attributes.contains("POSITION");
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
                                           int min_width) {
  const auto found = attributes.find(name);
  if (found == attributes.end()) return {};
  const Values& values = accessors_.values(found->second, vertex_count_, min_width, name);
  std::vector<Value> result(used_.size());
  for (std::size_t i = 0; i < used_.size(); ++i) result[i] = Value(values.at(used_[i]));
  return result;
}

void PrimitiveReader::read_bending(const tinygltf::Primitive& primitive, const Bending& bending,
                                   Deformable& result) {
  result.targets.resize(primitive.targets.size());
  for (std::size_t t = 0; t < primitive.targets.size(); ++t) {
    const std::vector<double>* weights = bending.morph_weights;
    if (weights != nullptr && (t >= weights->size() || (*weights)[t] == 0)) continue;
    check_limit(offsets_ += used_.size(), limits::vertices, "vertices of morph targets");
    const Attributes& target = primitive.targets[t];
    result.targets[t] = {gather<glm::vec3>(target, "POSITION", 3),
                         gather<glm::vec3>(target, "NORMAL", 3),
                         gather<glm::vec3>(target, "TANGENT", 3)};
  }
  for (int set = 0; bending.has_skin; ++set) {
    Deformable::Influences influences{
        gather<glm::vec4>(primitive.attributes, fmt::format("JOINTS_{}", set), 4),
        gather<glm::vec4>(primitive.attributes, fmt::format("WEIGHTS_{}", set), 4)};
    if (influences.joints.empty() || influences.weights.empty()) break;
    result.influences.push_back(std::move(influences));
  }
}

Deformable PrimitiveReader::read(const tinygltf::Primitive& primitive, const Bending& bending,
                                 std::span<const int> uv_sets) {
  const Attributes& attributes = primitive.attributes;
  // The specification asks for flat faces where normals are missing.
  Deformable result{{.crease_angle = 0}};
  Mesh& mesh = result.mesh;
  if (primitive.mode < TINYGLTF_MODE_TRIANGLES)
    mesh.primitive = primitive.mode == TINYGLTF_MODE_POINTS ? Primitive::points : Primitive::lines;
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
    if (primitive.mode == TINYGLTF_MODE_LINE_LOOP || primitive.mode == TINYGLTF_MODE_LINE_STRIP)
      mesh.indices = to_lines(mesh.indices, primitive.mode == TINYGLTF_MODE_LINE_LOOP);
    if (primitive.mode > TINYGLTF_MODE_TRIANGLES) {
      mesh.indices = to_list(mesh.indices, primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN);
    }
  }
  if (mesh.primitive == Primitive::triangles && mesh.indices.size() % 3 != 0)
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
  read_bending(primitive, bending, result);
  return result;
}

}  // namespace epipole::gltf
