// Any PLY is handed on as little-endian binary, with only the properties that we use.

#include <algorithm>
#include <array>
#include <bit>
#include <map>

#include "base/fail.h"
#include "base/text.h"
#include "epipole/limits.h"
#include "io/assimp/screening.h"

namespace epipole {
namespace {

enum class Encoding : std::uint8_t { text, little_endian, big_endian };

struct Type {
  std::size_t size;
  char kind;  // 'i', 'u' or 'f'.
};

struct Property {
  std::string name;
  Type type;
  std::optional<Type> length_type;
};

struct Element {
  std::string name;
  std::size_t count;
  std::vector<Property> properties{};
};

struct Header {
  Encoding encoding = Encoding::text;
  std::vector<Element> elements;
  std::string texture;
};

Type parse_type(std::string_view word) {
  static const std::map<std::string, Type> types{
      {"char", {1, 'i'}},  {"int8", {1, 'i'}},    {"uchar", {1, 'u'}},  {"uint8", {1, 'u'}},
      {"short", {2, 'i'}}, {"int16", {2, 'i'}},   {"ushort", {2, 'u'}}, {"uint16", {2, 'u'}},
      {"int", {4, 'i'}},   {"int32", {4, 'i'}},   {"uint", {4, 'u'}},   {"uint32", {4, 'u'}},
      {"float", {4, 'f'}}, {"float32", {4, 'f'}}, {"double", {8, 'f'}}, {"float64", {8, 'f'}}};
  const auto found = types.find(lower_case(word));
  if (found == types.end()) fail("the header has an unknown type '{}'", word.substr(0, 40));
  return found->second;
}

// The name that a vertex property is handed on under, or "" if it is of no use.
std::string usual_name(std::string name) {
  if (name.starts_with("diffuse_")) name.erase(0, 8);
  static const std::map<std::string, std::string> names{
      {"x", "x"},       {"y", "y"},     {"z", "z"},        {"nx", "nx"},       {"ny", "ny"},
      {"nz", "nz"},     {"red", "red"}, {"r", "red"},      {"green", "green"}, {"g", "green"},
      {"blue", "blue"}, {"b", "blue"},  {"s", "s"},        {"u", "s"},         {"texture_u", "s"},
      {"t", "t"},       {"v", "t"},     {"texture_v", "t"}};
  const auto found = names.find(name);
  return found == names.end() ? "" : found->second;
}

void read_header_line(const std::string& keyword, std::string_view rest, Header& header) {
  const std::string first = lower_case(take_word(rest));
  if (keyword == "format") {
    if (first == "binary_little_endian") header.encoding = Encoding::little_endian;
    if (first == "binary_big_endian") header.encoding = Encoding::big_endian;
    if (first != "ascii" && header.encoding == Encoding::text) fail("unknown format '{}'", first);
  } else if (keyword == "comment" && first == "texturefile") {
    header.texture = trim(rest);
  } else if (keyword == "element") {
    const double count = parse_number(take_word(rest)).value_or(-1);
    if (count < 0) fail("the header's element '{}' has no count", first);
    header.elements.push_back({first, static_cast<std::size_t>(std::min(count, 1e18))});
    check_limit(header.elements.back().count, limits::vertices, first + " elements");
  } else if (keyword == "property" && !header.elements.empty()) {
    Property property{};
    if (first == "list") property.length_type = parse_type(take_word(rest));
    property.type = parse_type(first == "list" ? take_word(rest) : first);
    property.name = lower_case(take_word(rest));
    header.elements.back().properties.push_back(property);
  }
}

// Removes the header from `bytes`.
Header take_header(std::string_view& bytes) {
  bytes = without_utf8_mark(bytes);
  if (bytes.starts_with("\xFF\xFE")) plain_lines(std::string(bytes));
  bytes = bytes.substr(std::min(bytes.find_first_not_of(" \t\r\n"), bytes.size()));
  if (lower_case(bytes.substr(0, 3)) != "ply")
    fail("this is not a PLY file: it does not begin with 'ply'");
  // Binary data may begin with either byte, so the first line decides how lines end.
  const bool lone_returns = bytes.size() > 4 && bytes[3] == '\r' && bytes[4] != '\n';
  Header header;
  for (;;) {
    const std::size_t end = bytes.find(lone_returns ? '\r' : '\n');
    if (end == std::string_view::npos) fail("the file is cut short within its header");
    std::string_view line = bytes.substr(0, end);
    bytes.remove_prefix(end + 1);
    const std::string keyword = lower_case(take_word(line));
    if (keyword == "end_header") return header;
    read_header_line(keyword, line, header);
  }
}

class Body {
 public:
  Body(std::string_view bytes, Encoding encoding) : rest_(bytes), encoding_(encoding) {}

  double next(Type type) {
    if (encoding_ == Encoding::text) return next_word();
    if (rest_.size() < type.size) fail("the file is cut short");
    std::array<char, 8> raw{};
    rest_.copy(raw.data(), type.size);
    rest_.remove_prefix(type.size);
    if (encoding_ == Encoding::big_endian) std::reverse(raw.begin(), raw.begin() + type.size);
    const auto bits = std::bit_cast<std::uint64_t>(raw);
    if (type.kind == 'u') return static_cast<double>(bits);
    if (type.kind == 'f') {
      return type.size == 8 ? std::bit_cast<double>(bits)
                            : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    }
    const std::size_t spare = 64 - 8 * type.size;
    return static_cast<double>(static_cast<std::int64_t>(bits << spare) >> spare);
  }

  [[nodiscard]] bool has_more_lines() const {
    std::string_view rest = rest_;
    return encoding_ == Encoding::text && parse_number(take_word(rest));
  }

  // Gives one record's values, by property.
  void next_record(const Element& element, std::vector<std::vector<double>>& values) {
    values.resize(element.properties.size());
    if (encoding_ == Encoding::text) next_line();
    for (std::size_t k = 0; k < values.size(); ++k) {
      const Property& property = element.properties[k];
      const double length = property.length_type ? next(*property.length_type) : 1;
      if (!(length >= 0 && length <= 65'535)) fail("a list has a length of {}", length);
      values[k].resize(static_cast<std::size_t>(length));
      for (double& value : values[k]) value = next(property.type);
    }
  }

 private:
  void next_line() {
    rest_ = trim(rest_);
    if (rest_.empty()) fail("the file is cut short");
    const auto end = std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; });
    line_ = {rest_.begin(), end};
    rest_.remove_prefix(line_.size());
  }

  double next_word() {
    const std::string_view word = take_word(line_);
    if (word.empty()) fail("it has too few numbers; is the file cut short?");
    const auto value = parse_coordinate(word);
    if (!value) fail("'{}' is not a number", word.substr(0, 40));
    return *value;
  }

  std::string_view rest_;
  std::string_view line_;
  Encoding encoding_;
};

struct Contents {
  std::vector<std::string> names;  // Of the values of a vertex.
  std::vector<double> vertices;
  std::size_t vertex_count = 0;
  std::string faces;
  std::size_t face_count = 0;
  // Where faces have colours or texture coordinates, each corner becomes a vertex with those added.
  std::vector<std::string> corner_names;
  std::vector<double> corners;
  std::size_t corner_count = 0;
};

template <class Value>
void append_binary(std::string& out, Value value) {
  out.append(std::bit_cast<std::array<char, sizeof(Value)>>(value).data(), sizeof(Value));
}

class Transcoder {
 public:
  explicit Transcoder(const Element& element) : element_(element) {
    for (const Property& property : element.properties) {
      names_.push_back(property.length_type ? "" : usual_name(property.name));
    }
  }

  void add_vertex(const std::vector<std::vector<double>>& values, Contents& contents) const {
    append_named(values, contents.vertices, contents.names);
    ++contents.vertex_count;
  }

  void add_face(const std::vector<std::vector<double>>& values, Contents& contents) const {
    const auto list = [&](std::string_view start) {
      const auto found = std::ranges::find_if(
          element_.properties, [&](const Property& p) { return p.name.starts_with(start); });
      return found == element_.properties.end() ? nullptr
                                                : &values[found - element_.properties.begin()];
    };
    const std::vector<double>* const indices = list("vertex_ind");
    if (indices == nullptr) fail("the header gives it no list 'vertex_indices'");
    if (indices->size() < 3) return;
    std::vector<double> own;
    std::vector<std::string> own_names;
    append_named(values, own, own_names);
    const std::vector<double>* const uvs = list("texcoord");

    append_binary(contents.faces, static_cast<std::uint32_t>(indices->size()));
    for (std::size_t k = 0; k < indices->size(); ++k) {
      const double index = (*indices)[k];
      if (!(index >= 0 && index < static_cast<double>(contents.vertex_count))) {
        fail("index {} is out of range for {} vertices", index, contents.vertex_count);
      }
      auto vertex = static_cast<std::size_t>(index);
      if (uvs != nullptr || !own.empty()) {
        const std::size_t width = contents.names.size();
        std::vector<double>& out = contents.corners;
        out.insert(out.end(), &contents.vertices[vertex * width],
                   &contents.vertices[vertex * width] + width);
        out.insert(out.end(), own.begin(), own.end());
        for (std::size_t i = 2 * k; uvs != nullptr && i < 2 * k + 2; ++i)
          out.push_back(i < uvs->size() ? (*uvs)[i] : 0);
        vertex = contents.corner_count++;
      }
      append_binary(contents.faces, static_cast<std::uint32_t>(vertex));
    }
    if (uvs != nullptr) own_names.insert(own_names.end(), {"s", "t"});
    if (contents.face_count++ == 0) contents.corner_names = own_names;
  }

 private:
  // Fills `names` only if it is empty.
  void append_named(const std::vector<std::vector<double>>& values, std::vector<double>& out,
                    std::vector<std::string>& names) const {
    const bool first = names.empty();
    for (std::size_t k = 0; k < values.size(); ++k) {
      if (names_[k].empty()) continue;
      if (first) names.push_back(names_[k]);
      const Type type = element_.properties[k].type;
      const bool whole_colour = names_[k].size() > 2 && type.kind != 'f';
      out.push_back(values[k][0] / (!whole_colour ? 1 : type.size == 2 ? 65'535 : 255));
    }
  }

  const Element& element_;
  std::vector<std::string> names_;
};

Contents read_contents(const Header& header, Body body) {
  const auto vertex = std::ranges::find(header.elements, "vertex", &Element::name);
  if (vertex == header.elements.end() || vertex->count == 0) fail("it has no vertices");
  Contents contents;
  std::vector<std::vector<double>> values;
  for (const Element& element : header.elements) {
    if (element.properties.empty()) continue;
    const Transcoder transcoder(element);
    std::size_t i = 0;
    try {
      for (; i < element.count; ++i) {
        body.next_record(element, values);
        if (&element == &*vertex) transcoder.add_vertex(values, contents);
        if (element.name == "face") transcoder.add_face(values, contents);
      }
    } catch (const Error& error) {
      fail("{} {} of {}: {}", element.name, i + 1, element.count, error.what());
    }
  }
  if (contents.face_count == 0) fail("it has only points, and no faces to draw");
  if (body.has_more_lines()) fail("it has more lines than its header counts");
  if (contents.corner_count > 0) {
    for (const std::string& name : contents.corner_names) {
      std::ranges::replace(contents.names, name, std::string("replaced"));
      contents.names.push_back(name);
    }
    contents.vertices = std::move(contents.corners);
    contents.vertex_count = contents.corner_count;
  }
  return contents;
}

glm::dvec3 recentre(Contents& contents) {
  const std::size_t width = contents.names.size();
  std::array<std::size_t, 3> columns{};
  for (std::size_t k = 0; k < 3; ++k) {
    const std::string name(1, "xyz"[k]);
    columns[k] = std::ranges::find(contents.names, name) - contents.names.begin();
    if (columns[k] == width) fail("its vertices have no property '{}'", name);
  }
  Box bounds;
  for (std::size_t at = 0; at < contents.vertices.size(); at += width) {
    const double* const vertex = &contents.vertices[at];
    const glm::dvec3 point(vertex[columns[0]], vertex[columns[1]], vertex[columns[2]]);
    if (is_finite(point)) bounds.add(point);
  }
  const glm::dvec3 origin = origin_for(bounds);
  for (std::size_t at = 0; at < contents.vertices.size(); at += width) {
    for (int k = 0; k < 3; ++k) contents.vertices[at + columns[k]] -= origin[k];
  }
  return origin;
}

}  // namespace

Screened screen_ply(std::string_view bytes) {
  const Header header = take_header(bytes);
  Contents contents = read_contents(header, {bytes, header.encoding});
  Screened result{"ply\nformat binary_little_endian 1.0\n", recentre(contents)};
  std::string& out = result.bytes;
  if (!header.texture.empty()) out += fmt::format("comment TextureFile {}\n", header.texture);
  // assimp drops a first byte of data that looks like a line end, so each vertex begins with a
  // spare.
  out += fmt::format("element vertex {}\nproperty uchar spare\n", contents.vertex_count);
  for (const std::string& name : contents.names) out += fmt::format("property float {}\n", name);
  out += fmt::format("element face {}\nproperty list uint uint vertex_indices\nend_header\n",
                     contents.face_count);
  for (std::size_t i = 0; i < contents.vertices.size(); ++i) {
    if (i % contents.names.size() == 0) out += '\1';
    append_binary(out, static_cast<float>(contents.vertices[i]));
  }
  out += contents.faces;
  return result;
}

}  // namespace epipole
