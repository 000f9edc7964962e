#include "display/packing/tiles.h"

namespace epipole {

std::vector<Tile> tiles_of(const DisplayModel& display) {
  std::vector<Tile> tiles;
  const Rect view{{0, 0}, display.view_size};
  if (const auto* packing = std::get_if<TilePacking>(&display.packing)) {
    for (const glm::ivec2 corner : packing->corners)
      tiles.push_back({view.moved(corner), static_cast<int>(tiles.size())});
  } else if (const auto* halves = std::get_if<DepthPacking>(&display.packing)) {
    tiles = {{view.moved(halves->colour_corner)}, {view.moved(halves->depth_corner)}};
  } else {
    const std::size_t across = display.slopes.size();
    tiles = {{{{0, 0}, display.picture_size},
              static_cast<int>(display.rises.size() / 2 * across + across / 2)}};
  }
  for (Tile& tile : tiles) tile.area = tile.area.moved(-display.drawn_part().low);
  return tiles;
}

Image split_picture(const DisplayModel& display, const Image& left, const Image& right,
                    double part) {
  Image result = right;
  for (const Tile& tile : tiles_of(display)) {
    Rect area = tile.area;
    area.high.x = area.low.x + static_cast<int>(std::lround(part * area.size().x));
    area = area.within({{0, 0}, right.size()});
    for (int y = area.low.y; y < area.high.y && !area.empty(); ++y) {
      std::copy_n(&left.at(area.low.x, y), area.size().x, &result.at(area.low.x, y));
      if (part < 1) result.at(area.high.x - 1, y) = {235, 235, 235};
    }
  }
  return result;
}

std::optional<DisplayModel> coarsened(const DisplayModel& display, int divisor) {
  constexpr int min_side = 48;
  const bool lenticular = std::holds_alternative<LenticularPacking>(display.packing);
  DisplayModel result = display;
  result.view_size /= divisor;
  if (display.region || (display.needs_exact_pixels() && !lenticular) ||
      std::min(result.view_size.x, result.view_size.y) < min_side)
    return std::nullopt;
  if (!lenticular) result.picture_size /= divisor;
  if (auto* packing = std::get_if<TilePacking>(&result.packing)) {
    for (glm::ivec2& corner : packing->corners) corner /= divisor;
  } else if (auto* halves = std::get_if<DepthPacking>(&result.packing)) {
    halves->colour_corner /= divisor;
    halves->depth_corner /= divisor;
  }
  return result;
}

}  // namespace epipole
