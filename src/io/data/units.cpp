#include "io/data/units.h"

#include <map>

#include "base/geometry.h"
#include "base/text.h"
#include "io/table.h"
#include "scene/model/cloud.h"

namespace epipole {

std::optional<double> metres_in(std::string_view unit) {
  // Micro and the ångström each have two signs in Unicode.
  static const std::map<std::string, double> units{{"km", 1e3},
                                                   {"kilometre", 1e3},
                                                   {"kilometer", 1e3},
                                                   {"m", 1},
                                                   {"metre", 1},
                                                   {"meter", 1},
                                                   {"dm", 0.1},
                                                   {"cm", 0.01},
                                                   {"centimetre", 0.01},
                                                   {"centimeter", 0.01},
                                                   {"mm", 1e-3},
                                                   {"millimetre", 1e-3},
                                                   {"millimeter", 1e-3},
                                                   {"um", 1e-6},
                                                   {"\u00B5m", 1e-6},
                                                   {"\u03BCm", 1e-6},
                                                   {"micron", 1e-6},
                                                   {"micrometre", 1e-6},
                                                   {"micrometer", 1e-6},
                                                   {"nm", 1e-9},
                                                   {"nanometre", 1e-9},
                                                   {"nanometer", 1e-9},
                                                   {"\u00C5", 1e-10},
                                                   {"\u212B", 1e-10},
                                                   {"angstrom", 1e-10},
                                                   {"pm", 1e-12},
                                                   {"in", 0.0254},
                                                   {"inch", 0.0254},
                                                   {"inches", 0.0254},
                                                   {"ft", 0.3048},
                                                   {"foot", 0.3048},
                                                   {"feet", 0.3048},
                                                   {"usft", 1200.0 / 3937},
                                                   {"ftus", 1200.0 / 3937},
                                                   {"yd", 0.9144},
                                                   {"yard", 0.9144},
                                                   {"mi", 1609.344},
                                                   {"mile", 1609.344}};
  if (unit.starts_with('(') || unit.starts_with('[')) unit = unit.substr(1, unit.size() - 2);
  if (const std::string key = name_key(unit);
      key.starts_with("us_") && key.find('f') != std::string::npos)
    return units.at("usft");
  // What follows may name a datum, as in "m a.s.l.".
  std::string name = lower_case(take_word(unit));
  if (name.size() > 4 && name.ends_with('s') && !units.contains(name)) name.pop_back();
  const auto found = units.find(name);
  return found == units.end() ? std::nullopt : std::optional(found->second);
}

void project_degrees(std::vector<glm::dvec3>& positions) {
  const glm::dvec3 middle = middle_of(positions);
  constexpr double metres_in_degree = 6'371'000 * pi / 180;
  for (glm::dvec3& point : positions) {
    point.x = std::remainder(point.x - middle.x, 360) * metres_in_degree *
              std::cos(glm::radians(middle.y));
    point.y = (point.y - middle.y) * metres_in_degree;
  }
}

Heading split_heading(std::string_view heading) {
  if (const std::size_t open = heading.find_first_of("(["); open != std::string_view::npos) {
    const std::string_view rest = heading.substr(open + 1);
    return {name_key(heading), std::string(trim(rest.substr(0, rest.find_first_of(")]"))))};
  }
  const std::size_t mark = heading.find_last_of("_/ .-");
  if (mark == 0 || mark == std::string_view::npos || !metres_in(heading.substr(mark + 1)))
    return {name_key(heading)};
  std::string key = name_key(heading.substr(0, heading.find_last_not_of("/ ", mark - 1) + 1));
  if (key.ends_with("_in")) key.resize(key.size() - 3);
  if (key.ends_with('_')) key.pop_back();
  return {key, std::string(heading.substr(mark + 1))};
}

}  // namespace epipole
