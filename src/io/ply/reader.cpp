#include "io/ply/reader.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "base/fail.h"
#include "base/text.h"
#include "epipole/limits.h"
#include "io/meshes/statements.h"

namespace epipole::ply {
namespace {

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

void read_header_line(const std::string& keyword, std::string_view rest, Header& header) {
  const std::string first = lower_case(take_word(rest));
  if (keyword == "format") {
    if (first == "binary_little_endian") header.encoding = Encoding::little_endian;
    if (first == "binary_big_endian") header.encoding = Encoding::big_endian;
    if (first != "ascii" && header.encoding == Encoding::text) fail("unknown format '{}'", first);
  } else if (keyword == "comment" && first == "texturefile") {
    header.textures.emplace_back(trim(rest));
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
  } else if (keyword != "property" && (keyword.find("element") != std::string::npos ||
                                       keyword.find("property") != std::string::npos)) {
    // Skipping the line would shift all the data that follows.
    fail("the header's '{}' is no keyword; is there a stray character in it?",
         keyword.substr(0, 40));
  }
}

bool is_packed_colour(const Property& property) {
  return property.name.starts_with("rgb") &&
         (property.name.size() == 3 || property.name == "rgba") && !property.length_type;
}

}  // namespace

const Element* Header::find(std::string_view name) const {
  const auto found = std::ranges::find_if(
      elements, [&](const Element& element) { return element.name == name && element.count > 0; });
  return found == elements.end() ? nullptr : &*found;
}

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

std::optional<std::size_t> find_packed_colour(const Element& element) {
  const auto found = std::ranges::find_if(element.properties, is_packed_colour);
  if (found == element.properties.end()) return std::nullopt;
  return found - element.properties.begin();
}

glm::vec3 unpack_colour(double packed) {
  const auto bits =
      static_cast<std::uint32_t>(std::abs(packed) < 0x1p32 ? static_cast<std::int64_t>(packed) : 0);
  return {bits >> 16U & 255U, bits >> 8U & 255U, bits & 255U};
}

Header take_header(std::string_view& bytes) {
  bytes = without_utf8_mark(bytes);
  refuse_utf16(bytes);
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
    while (line.ends_with('\0') || line.ends_with('\r'))
      line.remove_suffix(1);  // The zero byte is the end of a C string.
    const std::string keyword = lower_case(take_word(line));
    if (keyword == "end_header") return header;
    read_header_line(keyword, line, header);
  }
}

double Body::next(Type type) {
  if (encoding_ == Encoding::text) return take_coordinate(line_);
  if (rest_.size() < type.size) fail("the file is cut short");
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < type.size; ++i) {
    const std::size_t at = encoding_ == Encoding::big_endian ? i : type.size - 1 - i;
    bits = bits << 8U | static_cast<std::uint8_t>(rest_[at]);
  }
  rest_.remove_prefix(type.size);
  if (type.kind == 'u') return static_cast<double>(bits);
  if (type.kind == 'f') {
    return type.size == 8 ? std::bit_cast<double>(bits)
                          : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  }
  const std::size_t spare = 64 - 8 * type.size;
  return static_cast<double>(static_cast<std::int64_t>(bits << spare) >> spare);
}

// The colour is in the float's bits, which may spell a NaN that a conversion would change. Text may
// give those bits as a whole number.
double Body::next_packed_float(Type type) {
  if (encoding_ != Encoding::text && type.size == 4) return next({4, 'u'});
  const double value = next(type);
  const bool is_whole = value == std::floor(value) && value >= 0 && value < 0x1p32;
  return is_whole ? value : std::bit_cast<std::uint32_t>(static_cast<float>(value));
}

void Body::for_each_record(const Header& header,
                           const std::function<void(const Element&, const Record&)>& visit) {
  Record values;
  for (const Element& element : header.elements) {
    std::size_t i = 0;
    bool has_surplus = false;
    try {
      for (; i < element.count && !element.properties.empty(); ++i) {
        next_record(element, values);
        visit(element, values);
        has_surplus |= !line_.empty() && parse_number(take_word(line_));
      }
    } catch (const Error& error) {
      fail("{} {} of {}: {}", element.name, i + 1, element.count, error.what());
    }
    if (has_surplus)
      report(warn_,
             "its {} lines have more numbers than the header names, and the last are left out",
             element.name);
  }
  if (encoding_ != Encoding::text) warn_of_surplus(rest_, warn_);
  if (encoding_ == Encoding::text && parse_number(take_word(rest_)))
    fail("it has more lines than its header counts");
}

void Body::next_record(const Element& element, Record& values) {
  values.resize(element.properties.size());
  if (encoding_ == Encoding::text) next_line();
  for (std::size_t k = 0; k < values.size(); ++k) {
    const Property& property = element.properties[k];
    const double length = property.length_type ? next(*property.length_type) : 1;
    if (!(length >= 0 && length <= 65'535)) fail("a list has a length of {}", length);
    values[k].resize(static_cast<std::size_t>(length));
    const bool is_packed_float = property.type.kind == 'f' && is_packed_colour(property);
    for (double& value : values[k])
      value = is_packed_float ? next_packed_float(property.type) : next(property.type);
  }
}

void Body::next_line() {
  rest_ = trim(rest_);
  if (rest_.empty()) fail("the file is cut short");
  const auto end = std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; });
  line_ = {rest_.begin(), end};
  rest_.remove_prefix(line_.size());
}

}  // namespace epipole::ply
