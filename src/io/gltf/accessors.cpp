#include "io/gltf/accessors.h"

#include <draco/compression/decode.h>

#include <cstring>

#include "base/text.h"
#include "epipole/limits.h"

namespace epipole::gltf {
namespace {

/// Says how an accessor's elements are stored.
struct Layout {
  int component_type;
  int width;
  bool normalised;
  std::size_t count;
  std::size_t offset;
  std::size_t stride;  // The stride is 0 if there are no gaps.
};

template <class Stored, class Number>
std::vector<Number> convert(std::string_view bytes, const Layout& layout) {
  const std::size_t size = sizeof(Stored) * layout.width;
  const std::size_t stride = layout.stride == 0 ? size : layout.stride;
  if (layout.count > 0 && (layout.offset > bytes.size() ||
                           (layout.count - 1) * stride + size > bytes.size() - layout.offset)) {
    fail("its {} elements run past the end of their buffer view", layout.count);
  }
  std::vector<Number> numbers(layout.count * layout.width);
  for (std::size_t i = 0; i < layout.count; ++i) {
    for (std::size_t k = 0; k < static_cast<std::size_t>(layout.width); ++k) {
      Stored value{};
      std::memcpy(&value, &bytes[layout.offset + i * stride + k * sizeof(Stored)], sizeof(Stored));
      // NOLINTNEXTLINE(bugprone-signed-char-misuse): glTF's BYTE is a signed number.
      numbers[i * layout.width + k] = static_cast<Number>(value);
    }
  }
  if constexpr (std::is_integral_v<Stored> && std::is_floating_point_v<Number>) {
    constexpr auto largest = static_cast<float>(std::numeric_limits<Stored>::max());
    for (std::size_t i = 0; layout.normalised && i < numbers.size(); ++i) {
      numbers[i] = std::max(numbers[i] / largest, -1.0F);
    }
  }
  return numbers;
}

template <class Number>
std::vector<Number> read(std::string_view bytes, const Layout& layout) {
  const int type = layout.component_type;
  if (type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE)
    return convert<std::uint8_t, Number>(bytes, layout);
  if (type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT)
    return convert<std::uint16_t, Number>(bytes, layout);
  if (type == TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT)
    return convert<std::uint32_t, Number>(bytes, layout);
  if constexpr (std::is_floating_point_v<Number>) {
    if (type == TINYGLTF_COMPONENT_TYPE_BYTE) return convert<std::int8_t, Number>(bytes, layout);
    if (type == TINYGLTF_COMPONENT_TYPE_SHORT) return convert<std::int16_t, Number>(bytes, layout);
    if (type == TINYGLTF_COMPONENT_TYPE_FLOAT) return convert<float, Number>(bytes, layout);
  }
  fail("component type {} is not allowed here", type);
}

int width_of(const tinygltf::Accessor& accessor) {
  return tinygltf::GetNumComponentsInType(accessor.type);
}

template <class Number>
void apply_sparse(Document& document, const tinygltf::Accessor& accessor, Layout layout,
                  std::vector<Number>& numbers) {
  const auto& sparse = accessor.sparse;
  layout.count = static_cast<std::size_t>(sparse.count);
  if (layout.count > accessor.count) fail("it has more sparse values than elements");
  layout.offset = static_cast<std::size_t>(sparse.values.byteOffset);
  layout.stride = 0;
  const auto values = read<Number>(document.view(sparse.values.bufferView), layout);
  const auto places = read<std::uint32_t>(document.view(sparse.indices.bufferView),
                                          {sparse.indices.componentType, 1, false, layout.count,
                                           static_cast<std::size_t>(sparse.indices.byteOffset), 0});
  const auto width = static_cast<std::size_t>(layout.width);
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (places[i] >= accessor.count) {
      fail("sparse index {} is out of range for {} elements", places[i], accessor.count);
    }
    std::copy_n(&values[i * width], width, &numbers[places[i] * width]);
  }
}

template <class Number>
std::vector<Number> read_accessor(Document& document, int index) {
  const tinygltf::Accessor& accessor = document.model().accessors[index];
  return within(fmt::format("accessor {}", index), [&] {
    Layout layout{accessor.componentType, width_of(accessor),  accessor.normalized,
                  accessor.count,         accessor.byteOffset, 0};
    std::vector<Number> numbers;
    if (accessor.bufferView < 0) {
      numbers.resize(layout.count * layout.width);
    } else {
      const std::string_view bytes = document.view(accessor.bufferView);
      layout.stride = document.model().bufferViews[accessor.bufferView].byteStride;
      numbers = read<Number>(bytes, layout);
    }
    if (accessor.sparse.isSparse) apply_sparse(document, accessor, layout, numbers);
    return numbers;
  });
}

}  // namespace

void Accessors::count_numbers(std::size_t elements, int width) {
  check_limit(elements, limits::vertices, "elements in an accessor");
  check_limit(numbers_ += elements * width, limits::file_bytes / 2, "numbers in accessors");
}

const Values& Accessors::values(int accessor) {
  if (const auto found = decoded_.find(accessor); found != decoded_.end()) return found->second;
  const tinygltf::Accessor& source = item(document_.model().accessors, accessor, "accessor");
  count_numbers(source.count, width_of(source));
  return decoded_[accessor] = {width_of(source), read_accessor<float>(document_, accessor)};
}

const Values& Accessors::values(int accessor, std::size_t count, int width, std::string_view name) {
  const Values& result = values(accessor);
  if (result.count() != count) fail("{} has {} elements, not {}", name, result.count(), count);
  if (result.width < width) fail("{} has {} components, not {}", name, result.width, width);
  return result;
}

std::vector<std::uint32_t> Accessors::indices(int accessor) {
  const tinygltf::Accessor& source = item(document_.model().accessors, accessor, "accessor");
  check_limit(source.count / 3, limits::triangles, "triangles");
  if (width_of(source) != 1) fail("the indices in accessor {} are not scalars", accessor);
  return read_accessor<std::uint32_t>(document_, accessor);
}

std::vector<std::uint32_t> Accessors::decode_draco(const tinygltf::Primitive& primitive) {
  const Json draco = extension(primitive.extensions, "KHR_draco_mesh_compression");
  const std::string_view bytes = document_.view(draco.at("bufferView"));
  for (const auto& [name, accessor] : primitive.attributes) {
    const std::size_t count = item(document_.model().accessors, accessor, "accessor").count;
    check_limit(count / (name == Document::indices_attribute ? 3 : 1), limits::vertices,
                "elements");
  }
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  const auto result = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!result.ok()) fail("its Draco data is damaged: {}", one_line(result.status().error_msg()));
  draco::Mesh& mesh = *result.value();

  for (const auto& [name, id] : draco.at("attributes").items()) {
    const auto accessor = primitive.attributes.find(name);
    if (accessor == primitive.attributes.end()) continue;
    const int slot = mesh.GetAttributeIdByUniqueId(id);
    if (slot < 0) fail("its Draco data lacks {}", name);
    draco::PointAttribute& attribute = *mesh.attribute(slot);
    attribute.set_normalized(document_.model().accessors[accessor->second].normalized);
    const int width = std::clamp<int>(attribute.num_components(), 1, 4);
    count_numbers(mesh.num_points(), width);
    Values& values = decoded_[accessor->second] = {width, {}};
    values.numbers.resize(std::size_t{mesh.num_points()} * width);
    for (std::uint32_t i = 0; i < mesh.num_points(); ++i) {
      attribute.ConvertValue(attribute.mapped_index(draco::PointIndex(i)),
                             static_cast<std::int8_t>(width),
                             &values.numbers[std::size_t{i} * width]);
    }
  }
  std::vector<std::uint32_t> indices;
  indices.reserve(std::size_t{3} * mesh.num_faces());
  for (std::uint32_t i = 0; i < mesh.num_faces(); ++i) {
    for (const auto& corner : mesh.face(draco::FaceIndex(i))) indices.push_back(corner.value());
  }
  return indices;
}

}  // namespace epipole::gltf
