#include "display/region.h"

#include <fmt/format.h>

#include "base/text.h"

namespace epipole {
namespace {

/// Finds the pixels of one view that feed a region, for each kind of packing.
struct Cropper {
  const DisplayModel& display;
  Rect region;
  int view;

  template <class Packing>
  Rect operator()(const Packing& /*pixel_for_pixel*/) const {
    return region;
  }
  Rect operator()(const TilePacking& tiles) const { return region.moved(-tiles.corners[view]); }
  Rect operator()(const DepthPacking& halves) const {
    const Rect whole{{0, 0}, display.view_size};
    return region.moved(-halves.colour_corner)
        .within(whole)
        .with(region.moved(-halves.depth_corner).within(whole));
  }
  Rect operator()(const HogelPacking& hogels) const {
    const glm::ivec2 rays = hogels.rays;
    const glm::ivec2 round_up = rays - 1 - glm::ivec2(view % rays.x, view / rays.x);
    return {(region.low + round_up) / rays, (region.high + round_up) / rays};
  }
  Rect operator()(const TablePacking& /*table*/) const { return {{0, 0}, display.view_size}; }
  Rect operator()(const PrintPacking& print) const {
    const auto lens = static_cast<int>(1 / print.lenses_in_pixel) + 1;
    return Cropper{display, region.grown({lens, 0}), view}(LenticularPacking{});
  }
  Rect operator()(const LenticularPacking& /*lenses*/) const {
    const glm::dvec2 scale = glm::dvec2(display.view_size) / glm::dvec2(display.picture_size);
    // The crop grows by the neighbours that interpolation reads.
    return Rect{glm::dvec2(region.low) * scale, glm::dvec2(region.high) * scale + 1.0}.grown(
        {1, 1});
  }
};

}  // namespace

std::optional<Rect> read_region(Settings& settings, glm::ivec2 picture_size) {
  if (settings.find("region") == nullptr) return std::nullopt;
  const std::string text = lower_case(settings.text("region"));
  std::string_view rest = text;
  if (rest.starts_with('[') && rest.ends_with(']')) rest = rest.substr(1, rest.size() - 2);
  std::string marks;
  std::ranges::copy_if(rest, std::back_inserter(marks),
                       [](char mark) { return mark == 'x' || mark == '+' || mark == ','; });
  const auto pieces = split(rest, "x+,");
  glm::ivec4 numbers{0};
  for (int i = 0; i < 4; ++i) {
    const double number =
        marks == "x++" || marks == ",,," ? parse_number(pieces[i]).value_or(-1) : -1;
    if (number < 0 || number > 1e6 || number != std::floor(number)) {
      settings.refuse("region", fmt::format("'region' must be WIDTHxHEIGHT+LEFT+TOP or "
                                            "LEFT,TOP,WIDTH,HEIGHT in whole pixels, not {}",
                                            text.substr(0, 60)));
    }
    numbers[marks == ",,," ? i : (i + 2) % 4] = static_cast<int>(number);
  }
  const glm::ivec2 corner(numbers.x, numbers.y);
  const Rect region{corner, corner + glm::ivec2(numbers.z, numbers.w)};
  if (region.empty() || region.within({{0, 0}, picture_size}) != region) {
    settings.refuse("region", fmt::format("a region of {}x{} at {},{} is {} the picture of {}x{}",
                                          numbers.z, numbers.w, corner.x, corner.y,
                                          region.empty() ? "no part of" : "not all within",
                                          picture_size.x, picture_size.y));
  }
  return region;
}

std::vector<Rect> crops_of(const DisplayModel& display, const Rect& region) {
  std::vector<Rect> crops;
  crops.reserve(display.view_count());
  for (int view = 0; view < display.view_count(); ++view) {
    crops.push_back(std::visit(Cropper{display, region, view}, display.packing)
                        .within({{0, 0}, display.view_size}));
  }
  return crops;
}

}  // namespace epipole
