#include "io/ply/cloud.h"

#include <algorithm>
#include <map>
#include <numbers>

#include "base/fail.h"
#include "base/text.h"

namespace epipole::ply {
namespace {

using Triple = std::optional<std::array<std::size_t, 3>>;

// Knows which of a vertex's properties hold what.
class Layout {
 public:
  Layout(const Element& vertex, const DataOptions& options) {
    for (std::size_t i = 0; i < vertex.properties.size(); ++i) {
      const Property& property = vertex.properties[i];
      if (property.length_type) continue;
      places_.try_emplace(property.name, i);
      places_.try_emplace(usual_name(property.name), i);
      names_.push_back(property.name);
    }
    position_ = triple({"x", "y", "z"});
    if (!position_) fail("its vertices need the properties x, y and z");
    normal_ = triple({"nx", "ny", "nz"});
    radius_ = first_of({"radius"});
    if (options.colour_by.empty()) {
      find_colours(vertex);
      if (!colour_ && !packed_colour_)
        value_ = first_of({"value", "intensity", "scalar_intensity", "scalar"});
    } else if (lower_case(options.colour_by) != "none") {
      value_ = places_[names_[find_name("property", options.colour_by, names_)]];
    }
  }

  void add(const Record& record, Cloud& cloud) const {
    const auto vector = [&](const Triple& at) {
      return glm::dvec3(record[(*at)[0]][0], record[(*at)[1]][0], record[(*at)[2]][0]);
    };
    cloud.positions.push_back(vector(position_));
    if (normal_) cloud.normals.emplace_back(vector(normal_));
    // A splat's colour is grey plus its first spherical harmonic.
    constexpr double harmonic = 0.5 * std::numbers::inv_sqrtpi;
    if (colour_)
      cloud.colours.emplace_back(has_splats_ ? 0.5 + harmonic * vector(colour_) : vector(colour_));
    if (packed_colour_) cloud.colours.push_back(unpack_colour(record[*packed_colour_][0]));
    if (value_) cloud.values.push_back(record[*value_][0]);
    if (radius_) cloud.radii.push_back(static_cast<float>(record[*radius_][0]));
  }

  [[nodiscard]] std::optional<std::size_t> value() const { return value_; }

  float colour_scale = 0;

 private:
  void find_colours(const Element& vertex) {
    if (const Triple channels = triple({"red", "green", "blue"})) {
      colour_ = channels;
      colour_scale = vertex.properties[(*channels)[0]].type.size == 1 ? 255 : 0;
    } else if (const Triple harmonics = triple({"f_dc_0", "f_dc_1", "f_dc_2"})) {
      colour_ = harmonics;
      has_splats_ = true;
      colour_scale = 1;
    } else if (const auto packed = find_packed_colour(vertex)) {
      packed_colour_ = packed;
      colour_scale = 255;
    }
  }

  [[nodiscard]] std::optional<std::size_t> first_of(
      std::initializer_list<const char*> names) const {
    for (const char* name : names) {
      if (places_.contains(name)) return places_.at(name);
    }
    return std::nullopt;
  }

  [[nodiscard]] Triple triple(const std::array<const char*, 3>& names) const {
    if (!std::ranges::all_of(names, [&](const char* name) { return places_.contains(name); }))
      return std::nullopt;
    return std::array{places_.at(names[0]), places_.at(names[1]), places_.at(names[2])};
  }

  std::map<std::string, std::size_t> places_;
  std::vector<std::string> names_;
  Triple position_;
  Triple normal_;
  Triple colour_;
  bool has_splats_ = false;
  std::optional<std::size_t> packed_colour_;
  std::optional<std::size_t> value_;
  std::optional<std::size_t> radius_;
};

void add_edge(const Element& element, const Record& record, std::size_t vertices, Cloud& cloud) {
  for (const char* name : {"vertex1", "vertex2"}) {
    const auto property = std::ranges::find(element.properties, name, &Property::name);
    if (property == element.properties.end() || property->length_type)
      fail("it has no property '{}'", name);
    const double index = record[property - element.properties.begin()][0];
    if (!(index >= 0 && index < static_cast<double>(vertices)))
      fail("index {} is out of range for {} vertices", index, vertices);
    cloud.edges.push_back(static_cast<std::uint32_t>(index));
  }
}

}  // namespace

Cloud read_cloud(const Header& header, Body body, const DataOptions& options) {
  const Element* const vertex = header.find("vertex");
  const Layout layout(*vertex, options);
  Cloud cloud{.colour_scale = layout.colour_scale};
  if (layout.value())
    cloud.legend.scale.title = vertex->properties[*layout.value()].name.substr(0, 200);
  cloud.positions.reserve(std::min(vertex->count, body.bytes_left() / 3));
  body.for_each_record(header, [&](const Element& element, const Record& record) {
    if (&element == vertex) layout.add(record, cloud);
    if (element.name == "edge") add_edge(element, record, vertex->count, cloud);
  });
  return cloud;
}

}  // namespace epipole::ply
