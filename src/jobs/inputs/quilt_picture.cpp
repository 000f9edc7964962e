#include "jobs/inputs/quilt_picture.h"

#include <numeric>
#include <regex>

#include "base/fail.h"
#include "base/text.h"
#include "display/packing/interlace.h"
#include "epipole/image_file.h"
#include "epipole/limits.h"

namespace epipole {
namespace {

/// Holds the layout that a quilt's file name gives.
struct QuiltName {
  glm::ivec2 grid;
  std::optional<double> aspect;
};

// The last suffix counts. The vendor's tools add a zoom and a focus, as in "z1.2f0.0", which are
// for their player. A copy's " (1)" may follow it, and some locales write a decimal comma.
QuiltName parse_name(const std::string& stem) {
  const std::regex suffix(
      R"(.*[_ -]qs(\d{1,4})x(\d{1,4})(?:_?a(\d*[.,]?\d+))?(?:[zf]-?\d*[.,]?\d+)*(?:[_ (-].*|\.\D.*)?)",
      std::regex::icase);
  std::smatch match;
  // In "a1_78" or "a1-6", the point may have been replaced.
  const std::regex split_aspect(R"(qs\d+x\d+_?a\d[_ -]\d)", std::regex::icase);
  if (std::regex_search(stem, split_aspect))
    fail("the aspect in its name is unclear; write it with a point, as in a1.78 or a1.0");
  if (!std::regex_match(stem, match, suffix)) {
    fail(
        "only a quilt can be shown, and its name must end in its columns, rows and aspect, as in "
        "cat_qs8x6a0.75.png");
  }
  std::string aspect = match[3];
  std::ranges::replace(aspect, ',', '.');
  return {{std::stoi(match[1]), std::stoi(match[2])}, parse_number(aspect)};
}

std::string text_of(glm::ivec2 pair) { return fmt::format("{}x{}", pair.x, pair.y); }

}  // namespace

std::optional<bool> names_quilt(const std::string& path, const DisplayModel& quilt) {
  try {
    const QuiltName name = parse_name(std::filesystem::path(path).stem());
    return name.grid == parse_name(quilt.name_suffix).grid &&
           std::abs(name.aspect.value_or(quilt.aspect) / quilt.aspect - 1) < 0.02;
  } catch (const Error&) {
    return std::nullopt;
  }
}

PackedPicture read_quilt(const std::string& path, std::optional<double> usual_aspect) {
  return quilt_of(path, read_image(path), usual_aspect);
}

PackedPicture quilt_of(const std::string& path, Image picture, std::optional<double> usual_aspect) {
  return within(path, [&] {
    const auto [grid, aspect] = parse_name(std::filesystem::path(path).stem().string());
    if (grid != glm::clamp(grid, {1, 1}, picture.size()))
      fail("{} pixels cannot hold {} views", text_of(picture.size()), text_of(grid));
    const glm::ivec2 tile = picture.size() / grid;
    const double shape = aspect.value_or(usual_aspect.value_or(1.0 * tile.x / tile.y));
    if (shape < 0.1 || shape > 10)
      fail("the aspect in its name is {}, but a view's width over its height is 0.1 to 10", shape);
    const Display quilt("quilt", {{"grid", text_of(grid)},
                                  {"size", text_of(tile)},
                                  {"padded_size", text_of(picture.size())},
                                  {"aspect", fmt::format("{}", shape)}});
    return PackedPicture{quilt.model(), std::move(picture)};
  });
}

PackedPicture repacked_for(const DisplayModel& display, const PackedPicture& quilt) {
  if (!std::holds_alternative<LenticularPacking>(display.packing)) return quilt;
  const std::vector<glm::ivec2>& corners = std::get<TilePacking>(quilt.display.packing).corners;
  const glm::ivec2 tile = quilt.display.view_size;
  const double widening = display.aspect / quilt.display.aspect;
  const glm::ivec2 bars =
      glm::dvec2(tile) * glm::max(glm::dvec2(widening, 1 / widening) - 1.0, 0.0) / 2.0;
  const glm::ivec2 size = tile + 2 * bars;
  check_limit(Rect{{0, 0}, size}.area() * corners.size(), limits::picture_pixels,
              "pixels in all views");
  const auto count = static_cast<int>(corners.size());
  ViewStrip strip(size, count);
  std::vector<Rgba8> row(corners.size() * size.x);
  for (int y = 0; y < tile.y; ++y) {
    for (int view = 0; view < count; ++view) {
      std::copy_n(&quilt.picture.at(corners[view].x, corners[view].y + y), tile.x,
                  &row[view * size.x + bars.x]);
    }
    strip.take({.view_count = count, .y = bars.y + y, .stride = size.x, .colour = row.data()});
  }

  LenticularPacking lenses = std::get<LenticularPacking>(display.packing);
  const bool reversed = lenses.is_reversed();
  lenses.view_of_part.resize(corners.size());
  std::iota(lenses.view_of_part.begin(), lenses.view_of_part.end(), 0);
  if (reversed) std::ranges::reverse(lenses.view_of_part);
  PackedPicture packed{display, Image(display.drawn_part().size())};
  interlace(lenses, strip, display.picture_size, display.drawn_part().low, packed.picture);
  return packed;
}

}  // namespace epipole
