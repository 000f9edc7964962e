#include <cstring>
#include <map>
#include <numbers>

#include "base/parallel.h"
#include "base/text.h"
#include "io/binary.h"
#include "io/ply/reader.h"
#include "io/splats/readers.h"

namespace epipole::splats {
namespace {

/// Gives quick access to the numbers of one element, which has no lists.
class Records {
 public:
  /// Names where in a record a number lies.
  struct Field {
    std::size_t offset;
    ply::Type type;
  };

  /// Removes the element's records from `bytes`, which are little-endian.
  Records(const ply::Element& element, std::string_view& bytes) : count(element.count) {
    for (const ply::Property& property : element.properties) {
      if (property.length_type && count > 0)
        fail("its {} elements have lists, which splats do not", element.name);
      fields_[property.name] = {std::exchange(stride_, stride_ + property.type.size),
                                property.type};
    }
    if (count * stride_ > bytes.size())
      fail("it is cut short: its header promises {} bytes of {} elements, but it has {}",
           count * stride_, element.name, bytes.size());
    bytes_ = bytes.substr(0, count * stride_);
    bytes.remove_prefix(bytes_.size());
  }

  [[nodiscard]] bool has(const std::string& name) const { return fields_.contains(name); }
  /// Returns the fields whose names are the prefix followed by each ending. Throws Error.
  [[nodiscard]] std::vector<Field> fields(const std::string& prefix,
                                          std::string_view endings) const {
    std::vector<Field> found;
    for (const std::string_view ending : split(endings, ",")) {
      const std::string name = prefix + std::string(ending);
      if (!has(name)) fail("its splats lack the property {}", name);
      found.push_back(fields_.at(name));
    }
    return found;
  }

  [[nodiscard]] double number(std::size_t i, const Field& field) const {
    const std::size_t at = i * stride_ + field.offset;
    if (field.type.kind == 'f')
      return field.type.size == 4 ? number_at<float>(bytes_, at) : number_at<double>(bytes_, at);
    std::uint32_t bits = 0;
    std::memcpy(&bits, &bytes_[at], field.type.size);
    return bits;
  }
  [[nodiscard]] std::uint32_t bits(std::size_t i, const Field& field) const {
    const double value = number(i, field);
    return value >= 0 && value < 0x1p32 ? static_cast<std::uint32_t>(value) : 0;
  }
  /// Returns up to four numbers, followed by zeros.
  [[nodiscard]] glm::vec4 vector(std::size_t i, const std::vector<Field>& fields) const {
    glm::vec4 values(0);
    for (int k = 0; k < std::ssize(fields); ++k)
      values[k] = static_cast<float>(number(i, fields[k]));
    return values;
  }

  std::size_t count;

 private:
  std::map<std::string, Field> fields_;
  std::size_t stride_ = 0;
  std::string_view bytes_;
};

// Rewrites a body of text, or of the other byte order, as little-endian doubles.
std::string as_doubles(ply::Header& header, std::string_view body, const Warn& warn) {
  std::string bytes;
  ply::Body(body, header.encoding, warn)
      .for_each_record(header, [&](const ply::Element&, const ply::Record& record) {
        for (const std::vector<double>& values : record)
          bytes.append(reinterpret_cast<const char*>(values.data()),
                       values.size() * sizeof(double));
      });
  for (ply::Element& element : header.elements) {
    for (ply::Property& property : element.properties) property.type = {sizeof(double), 'f'};
  }
  return bytes;
}

void for_each_splat(Splats& splats, const std::function<void(std::size_t, Splat&)>& visit) {
  parallel_rows(static_cast<int>(splats.items.size()), [&](int i) { visit(i, splats.items[i]); });
}

// A file has all of red's coefficients, then green's, then blue's.
Splats with_harmonics(const Records& records, std::size_t count, bool are_bytes) {
  std::vector<Records::Field> fields;
  while (records.count == count && records.has(fmt::format("f_rest_{}", fields.size())))
    fields.push_back(records.fields("f_rest_", std::to_string(fields.size()))[0]);
  const std::size_t given = fields.size() / 3;
  Splats splats = splats_of(count, given >= 15 ? 3 : given >= 8 ? 2 : given >= 3 ? 1 : 0);
  const std::size_t stride = 3 * splats.coefficient_count();
  for_each_splat(splats, [&](std::size_t i, Splat&) {
    for (std::size_t k = 0; k < stride; ++k) {
      const auto value = static_cast<float>(records.number(i, fields[k % 3 * given + k / 3]));
      splats.harmonics[i * stride + k] =
          stored_harmonic(are_bytes ? (value + 0.5F) / 32 - 4 : value);
    }
  });
  return splats;
}

Splats read_floats(const Records& vertices) {
  const auto position = vertices.fields("", "x,y,z");
  const auto opacity = vertices.fields("opacity", "");
  const auto rotation = vertices.fields("rot_", "0,1,2,3");
  const bool are_discs = !vertices.has("scale_2");
  const auto scale = vertices.fields("scale_", are_discs ? "0,1" : "0,1,2");
  const bool has_bytes = !vertices.has("f_dc_0") && vertices.has("red");
  const auto colour =
      has_bytes ? vertices.fields("", "red,green,blue") : vertices.fields("f_dc_", "0,1,2");
  Splats splats = with_harmonics(vertices, vertices.count, false);
  for_each_splat(splats, [&](std::size_t i, Splat& splat) {
    splat = {vertices.vector(i, position), 1 / (1 + std::exp(-vertices.vector(i, opacity).x)),
             with_w_last(vertices.vector(i, rotation)),
             glm::exp(glm::vec3(vertices.vector(i, scale))),
             has_bytes ? glm::vec3(vertices.vector(i, colour)) / 255.0F
                       : colour_of_harmonic(vertices.vector(i, colour))};
    if (are_discs) splat.scale.z = 0;
  });
  return splats;
}

// Each chunk gives the bounds between which the numbers of 256 splats lie.
Splats read_packed(const Records& vertices, const Records& chunks, const Records& harmonics) {
  constexpr std::size_t chunk_size = 256;
  if (chunks.count * chunk_size < vertices.count) fail("it has too few chunks for its splats");
  const auto packed = vertices.fields("packed_", "position,scale,color,rotation");
  std::vector<std::array<std::vector<Records::Field>, 2>> bounds;
  for (const char* names : {"x,y,z", "scale_x,scale_y,scale_z", "r,g,b"}) {
    if (bounds.size() < 2 || chunks.has("min_r"))
      bounds.push_back({chunks.fields("min_", names), chunks.fields("max_", names)});
  }
  Splats splats = with_harmonics(harmonics, vertices.count, true);
  for_each_splat(splats, [&](std::size_t i, Splat& splat) {
    const auto between = [&](std::size_t k, const glm::uvec3& shifts, const glm::uvec3& masks) {
      const glm::vec3 part =
          glm::vec3(glm::uvec3(vertices.bits(i, packed[k])) >> shifts & masks) / glm::vec3(masks);
      if (k >= bounds.size()) return part;
      return glm::mix(glm::vec3(chunks.vector(i / chunk_size, bounds[k][0])),
                      glm::vec3(chunks.vector(i / chunk_size, bounds[k][1])), part);
    };
    const glm::vec3 others =
        (between(3, {20, 10, 0}, glm::uvec3(1023)) - 0.5F) * std::numbers::sqrt2_v<float>;
    splat = {between(0, {21, 11, 0}, {2047, 1023, 2047}),
             static_cast<float>(vertices.bits(i, packed[2]) & 255U) / 255,
             with_w_last(with_largest(others, vertices.bits(i, packed[3]) >> 30U)),
             glm::exp(between(1, {21, 11, 0}, {2047, 1023, 2047})),
             between(2, {24, 16, 8}, glm::uvec3(255))};
  });
  return splats;
}

}  // namespace

bool declares_splats(std::string_view start) {
  const std::string header = lower_case(start.substr(0, start.find("end_header")));
  const auto has = [&](const char* name) { return header.find(name) != std::string::npos; };
  return has(" packed_position") || (has(" scale_0") && has(" rot_0"));
}

Splats read_ply(std::string_view bytes, const Warn& warn) {
  const std::string_view whole = bytes;
  ply::Header header = ply::take_header(bytes);
  const bool is_anti_aliased =
      lower_case(whole.substr(0, whole.size() - bytes.size())).find("splatrendermode: mip") !=
      std::string::npos;
  std::string doubles;
  if (header.encoding != ply::Encoding::little_endian)
    bytes = doubles = as_doubles(header, bytes, warn);
  std::map<std::string, Records> records;
  for (const ply::Element& element : header.elements)
    records.try_emplace(element.name, element, bytes);
  for (const char* name : {"vertex", "chunk", "sh"})
    records.try_emplace(name, ply::Element{name, 0}, bytes);
  const Records& vertices = records.at("vertex");
  Splats splats = vertices.has("packed_position")
                      ? read_packed(vertices, records.at("chunk"), records.at("sh"))
                      : read_floats(vertices);
  splats.is_anti_aliased = is_anti_aliased;
  return splats;
}

}  // namespace epipole::splats
