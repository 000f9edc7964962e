#include "io/volumes/transfer_file.h"

#include "base/colour.h"
#include "base/fail.h"
#include "base/text.h"
#include "io/table.h"
#include "io/volumes/samples.h"
#include "platform/file.h"
#include "scene/geometry/media.h"

namespace epipole::volumes {
namespace {

using Points = std::vector<TransferPoint>;

// The seventh line has the opacities and the ninth the colours, each after its count of numbers.
Points read_slicer_file(const std::string& text) {
  const std::vector<std::string_view> lines = split(trim(text), "\n");
  if (lines.size() < 9) fail("a volume property has nine lines, but this has {}", lines.size());
  const std::vector<double> opacities = numbers_in(lines[6], 3, "line 7");
  const std::vector<double> colours = numbers_in(lines[8], 5, "line 9");
  std::array<Points, 2> parts;
  for (std::size_t i = 1; i + 1 < opacities.size(); i += 2)
    parts[0].push_back({opacities[i], {}, static_cast<float>(opacities[i + 1])});
  for (std::size_t i = 1; i + 3 < colours.size(); i += 4)
    parts[1].push_back({colours[i], glm::dvec3(colours[i + 1], colours[i + 2], colours[i + 3])});
  Points points;
  for (const TransferPoint& own : parts[0])
    points.push_back({own.value, transfer_at(parts[1], own.value).colour, own.opacity});
  for (const TransferPoint& own : parts[1]) {
    if (std::ranges::count(parts[0], own.value, &TransferPoint::value) == 0)
      points.push_back({own.value, own.colour, transfer_at(parts[0], own.value).opacity});
  }
  return points;
}

Points read_table_file(const std::string& text) {
  const Table::Names opacity_names{"opacity", "alpha", "a"};
  const Table table(text, [&](const std::vector<std::string>& keys) {
    return std::ranges::find_first_of(keys, opacity_names) != keys.end();
  });
  const auto value = table.column({"value", "hu", "intensity", "level", "x"});
  const auto opacity = table.column(opacity_names);
  const auto colour = table.column({"colour", "color"});
  const std::array channels{table.column({"red", "r"}), table.column({"green", "g"}),
                            table.column({"blue", "b"})};
  if (!value || !opacity)
    fail(
        "a transfer function needs the columns value and opacity, and may have colour, or red, "
        "green and blue");
  Points points;
  table.for_each_row([&](std::size_t line, Table::Cells cells) {
    within(fmt::format("line {}", line), [&] {
      const auto number = [&](std::size_t column) {
        const std::optional<double> found = table.number(cells[column]);
        if (!found) fail("'{}' is no number", cells[column].substr(0, 40));
        return *found;
      };
      TransferPoint& point = points.emplace_back(
          TransferPoint{number(*value), glm::vec3(1), static_cast<float>(number(*opacity))});
      check_range(point.opacity, 0, 1, "the opacity");
      for (int k = 0; k < 3; ++k) {
        if (colour)
          point.colour[k] = std::min(srgb_from_linear(parse_colour(cells[*colour])[k]), 1.0F);
        if (channels[k]) point.colour[k] = static_cast<float>(number(*channels[k]));
        check_range(point.colour[k], 0, 255, "a colour");
      }
    });
    return true;
  });
  if (std::ranges::any_of(points, [](const TransferPoint& point) {
        return glm::any(glm::greaterThan(point.colour, glm::vec3(1)));
      })) {
    for (TransferPoint& point : points) point.colour /= 255;
  }
  return points;
}

}  // namespace

Points read_transfer_file(const std::filesystem::path& path) {
  return within(path.string(), [&] {
    const std::string text = plain_lines(read_file(path, limits::settings_file_bytes));
    Points points = extension_of(path) == ".vp" ? read_slicer_file(text) : read_table_file(text);
    if (points.empty()) fail("it has no points");
    if (std::ranges::any_of(points,
                            [](const TransferPoint& point) { return std::isnan(point.value); }))
      fail("a value is no number");
    std::ranges::stable_sort(points, {}, &TransferPoint::value);
    return points;
  });
}

}  // namespace epipole::volumes
