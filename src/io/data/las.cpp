#include "io/data/las.h"

#include <map>

#include "base/fail.h"
#include "base/text.h"
#include "io/binary.h"
#include "io/data/laz.h"
#include "io/data/units.h"
#include "platform/file.h"
#include "scene/model/colour_maps.h"

namespace epipole {
namespace {

/// Holds the metres in a file's units, or 0 where it does not say.
struct LasUnits {
  double horizontal = 0;
  double vertical = 0;
  bool in_degrees = false;
};

// A system's own unit is the last one in its text.
double last_unit_in(std::string_view system) {
  const std::size_t unit = system.rfind("UNIT[");
  if (unit == std::string_view::npos) return 0;
  const auto parts = split(system.substr(unit, 200), ",]");
  return std::max(parts.size() > 1 ? parse_number(parts[1]).value_or(0) : 0, 0.0);
}

LasUnits units_of_wkt(std::string_view text) {
  const std::size_t vertical =
      std::min({text.find("VERT_CS["), text.find("VERTCS["), text.find("VERTCRS["), text.size()});
  const std::string_view level = text.substr(0, vertical);
  const auto has = [&](const char* word) { return level.find(word) != std::string_view::npos; };
  const bool in_degrees =
      !has("PROJCS[") && !has("PROJCRS[") && (has("GEOGCS[") || has("GEOGCRS["));
  return {in_degrees ? 1 : last_unit_in(level), last_unit_in(text.substr(vertical)), in_degrees};
}

// Each of GeoTIFF's keys has four numbers, of which the last is its value.
LasUnits units_of_keys(std::string_view keys) {
  LasUnits units;
  for (std::size_t at = 8; at + 8 <= keys.size(); at += 8) {
    const auto key = number_at<std::uint16_t>(keys, at);
    const auto value = number_at<std::uint16_t>(keys, at + 6);
    const double metres = value == 9001   ? 1
                          : value == 9002 ? 0.3048
                          : value == 9003 ? 1200.0 / 3937
                                          : 0;
    if (key == 1024) units.in_degrees = value == 2;
    if (key == 3076) units.horizontal = metres;
    if (key == 4099) units.vertical = metres;
  }
  if (units.in_degrees) units.horizontal = 1;
  return units;
}

/// Finds the parts of a LAS file. The offsets are those of the specification's tables.
struct LasFile {
  explicit LasFile(const std::filesystem::path& path) : contents(read_file(path)) {
    const std::string_view bytes = contents;
    if (!bytes.starts_with("LASF")) fail("it does not begin with LASF, so it is no LAS file");
    const bool is_long = bytes.size() > 25 && bytes[25] >= 4;
    if (bytes.size() < (is_long ? 375 : 227)) fail("its header is cut short");
    if (bytes[24] != 1) fail("only version 1 of LAS is read");
    // LAZ sets one of the format's two highest bits.
    const bool is_compressed = number_at<std::uint8_t>(bytes, 104) >= 64;
    format = number_at<std::uint8_t>(bytes, 104) % 64;
    constexpr std::array<std::size_t, 11> sizes{20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67};
    stride = number_at<std::uint16_t>(bytes, 105);
    if (format >= sizes.size() || stride < sizes[format])
      fail("there is no point format {} of {} bytes", format, stride);
    count = is_long ? number_at<std::uint64_t>(bytes, 247) : 0;
    if (count == 0) count = number_at<std::uint32_t>(bytes, 107);
    if (count == 0) fail("it has no points");
    const std::size_t start =
        std::min<std::size_t>(number_at<std::uint32_t>(bytes, 96), bytes.size());
    scale = number_at<glm::dvec3>(bytes, 131);
    offset = number_at<glm::dvec3>(bytes, 155);
    read_records<std::uint16_t>(bytes.substr(0, start), number_at<std::uint16_t>(bytes, 94));
    if (is_long && number_at<std::uint32_t>(bytes, 243) > 0)
      read_records<std::uint64_t>(bytes, number_at<std::uint64_t>(bytes, 235));
    points = bytes.substr(start);
    if (is_compressed) {
      check_limit(count, limits::vertices, "points");
      check_limit(count * stride, limits::file_bytes, "bytes of unpacked points");
      contents = unpack_laz(path, count);
      points = contents;
      points.remove_prefix(
          std::min<std::size_t>(number_at<std::uint32_t>(points, 96), points.size()));
    }
    if (points.size() / stride < count)
      fail("it counts {} points but has {}; is the file cut short?", count, points.size() / stride);
    check_limit(count, limits::vertices, "points");
  }
  LasFile(const LasFile&) = delete;
  LasFile& operator=(const LasFile&) = delete;

  template <class Length>
  void read_records(std::string_view bytes, std::size_t at) {
    constexpr std::size_t header = 52 + sizeof(Length);
    while (at < bytes.size() && bytes.size() - at >= header) {
      const std::string_view body = bytes.substr(at + header, number_at<Length>(bytes, at + 20));
      const int id = bytes.substr(at + 2).starts_with("LASF_Projection")
                         ? number_at<std::uint16_t>(bytes, at + 18)
                         : 0;
      if (id == 2112 && body.size() > 1) units = units_of_wkt(body);
      if (id == 34735 && units.horizontal == 0) units = units_of_keys(body);
      at += header + body.size();
    }
  }

  [[nodiscard]] bool is_extended() const { return format >= 6; }
  /// Returns the offset of a point's colour, or 0 if it has none.
  [[nodiscard]] std::size_t colour_offset() const {
    return std::array<std::size_t, 11>{0, 0, 20, 28, 0, 28, 0, 30, 30, 0, 30}[format];
  }

  std::string contents;
  std::size_t format;
  std::size_t stride;
  std::size_t count;
  std::string_view points;
  glm::dvec3 scale;
  glm::dvec3 offset;
  LasUnits units;
};

enum class LasField : std::uint8_t { rgb, z, intensity, classification, return_number, gps_time };

LasField field_for(const LasFile& file, const DataOptions& options) {
  const std::vector<std::string> names{"rgb",           "z",       "intensity", "classification",
                                       "return_number", "gps_time"};
  const std::string name = lower_case(options.colour_by);
  bool has_colours = false;
  for (std::size_t i = 0; file.colour_offset() > 0 && i < file.count && !has_colours; ++i)
    has_colours = number_at<glm::u16vec3>(file.points, i * file.stride + file.colour_offset()) !=
                  glm::u16vec3(0);
  if (name.empty()) return has_colours ? LasField::rgb : LasField::z;
  if (name == "none" || name == "height") return LasField::z;
  const auto field = name == "class" ? LasField::classification
                                     : static_cast<LasField>(find_name("field", name, names));
  if ((field == LasField::rgb && !has_colours) ||
      (field == LasField::gps_time && (file.format == 0 || file.format == 2)))
    fail<OptionError>("its points have no {}", name);
  return field;
}

double value_of(LasField field, std::string_view point, bool is_extended) {
  if (field == LasField::intensity) return number_at<std::uint16_t>(point, 12);
  if (field == LasField::gps_time) return number_at<double>(point, is_extended ? 22 : 20);
  if (field == LasField::return_number)
    return number_at<std::uint8_t>(point, 14) & (is_extended ? 15U : 7U);
  return is_extended ? number_at<std::uint8_t>(point, 16)
                     : number_at<std::uint8_t>(point, 15) & 31U;
}

// The names are those of ASPRS's standard classes, and the colours are the customary ones.
std::pair<std::string, glm::vec3> class_of(int number) {
  static const std::map<int, std::pair<std::string, glm::vec3>> classes{
      {0, {"never classified", {130, 130, 130}}},
      {1, {"unclassified", {185, 185, 185}}},
      {2, {"ground", {170, 125, 80}}},
      {3, {"low vegetation", {185, 220, 110}}},
      {4, {"medium vegetation", {110, 190, 80}}},
      {5, {"high vegetation", {45, 135, 70}}},
      {6, {"building", {225, 85, 70}}},
      {7, {"low noise", {220, 80, 220}}},
      {9, {"water", {70, 130, 230}}},
      {10, {"rail", {140, 90, 170}}},
      {11, {"road surface", {90, 95, 110}}},
      {13, {"wire guard", {250, 240, 150}}},
      {14, {"wire conductor", {240, 210, 40}}},
      {15, {"transmission tower", {245, 150, 40}}},
      {16, {"wire connector", {110, 220, 220}}},
      {17, {"bridge deck", {140, 160, 200}}},
      {18, {"high noise", {255, 160, 200}}}};
  const auto found = classes.find(number);
  if (found == classes.end())
    return {fmt::format("class {}", number), 255.0F * category_colour(number)};
  return found->second;
}

}  // namespace

Cloud import_las(const std::filesystem::path& path, const DataOptions& options, const Warn& warn) {
  const LasFile file(path);
  const LasField field = field_for(file, options);
  const auto [horizontal, vertical, in_degrees] = file.units;
  const glm::dvec3 stretch(1, 1, horizontal > 0 && vertical > 0 ? vertical / horizontal : 1);
  Cloud cloud{.colour_scale = field == LasField::rgb ? 0.0F : 255.0F};
  cloud.annotations.unit = horizontal == 1 ? "m" : std::abs(horizontal - 0.3048) < 1e-4 ? "ft" : "";
  cloud.positions.reserve(file.count);
  const bool has_colours = field == LasField::rgb || field == LasField::classification;
  cloud.colours.reserve(has_colours ? file.count : 0);
  cloud.values.reserve(has_colours || field == LasField::z ? 0 : file.count);
  std::array<std::optional<glm::vec3>, 256> class_colours;
  const bool is_extended = file.is_extended();
  for (std::size_t i = 0; i < file.count; ++i) {
    const std::string_view point = file.points.substr(i * file.stride);
    const auto flags = number_at<std::uint8_t>(point, 15);
    // A withheld point counts as deleted.
    if ((flags & (is_extended ? 4U : 128U)) != 0) continue;
    cloud.positions.push_back(
        (glm::dvec3(number_at<glm::ivec3>(point, 0)) * file.scale + file.offset) * stretch);
    if (field == LasField::rgb) {
      cloud.colours.emplace_back(number_at<glm::u16vec3>(point, file.colour_offset()));
    } else if (field == LasField::classification) {
      const auto number = static_cast<int>(value_of(field, point, is_extended));
      if (!class_colours[number]) class_colours[number] = class_of(number).second;
      cloud.colours.push_back(*class_colours[number]);
    } else if (field != LasField::z) {
      cloud.values.push_back(value_of(field, point, is_extended));
    }
  }
  if (cloud.positions.empty()) fail("all its points are withheld");
  if (cloud.positions.size() < file.count)
    report(warn, "{} withheld points are left out", file.count - cloud.positions.size());
  if (in_degrees) project_degrees(cloud.positions);
  cloud.legend.scale.title = lower_case(options.colour_by);
  for (int number = 0; number < 256; ++number) {
    if (!class_colours[number]) continue;
    cloud.legend.categories.push_back(class_of(number).first);
    cloud.legend.colours.push_back(*class_colours[number] / 255.0F);
  }
  return cloud;
}

}  // namespace epipole
