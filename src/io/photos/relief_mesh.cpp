#include "io/photos/relief_mesh.h"

#include <algorithm>
#include <glm/common.hpp>
#include <unordered_map>

#include "base/parallel.h"

namespace epipole {
namespace {

/// Builds the mesh over a quadtree. Its vertices lie at the corners of pixels.
class ReliefMesher {
 public:
  ReliefMesher(const Raster<float>& values, float tolerance, float tear)
      : values_(values),
        tolerance_(tolerance),
        tear_(tear),
        heights_(values.size() + 1),
        vertices_(heights_.size(), unused) {
    parallel_rows(heights_.height(), [&](int y) {
      for (int x = 0; x < heights_.width(); ++x) {
        const std::array<float, 4> round = values_round({x, y});
        const auto [least, most] = std::ranges::minmax(round);
        const bool is_torn = most - least > tear && run_at({x, y}, least).count < 4;
        heights_.at(x, y) = is_torn ? std::numeric_limits<float>::quiet_NaN()
                                    : (round[0] + round[1] + round[2] + round[3]) / 4;
      }
    });
  }

  Mesh make(const std::vector<int>& seams) {
    // Within a larger cell, perspective would bend the texture visibly.
    constexpr int largest = 32;
    std::vector<Cell> open;
    std::vector<Cell> leaves;
    for (int y = 0; y < values_.height(); y += largest) {
      for (int x = 0; x < values_.width(); x = open.back().high.x) {
        open.push_back({{x, y},
                        glm::min(glm::ivec2(x, y) + largest,
                                 {*std::ranges::upper_bound(seams, x), values_.height()})});
      }
    }
    std::ranges::reverse(open);
    while (!open.empty()) {
      const Cell cell = open.back();
      open.pop_back();
      if (cell.high - cell.low == glm::ivec2(1) || is_flat(cell)) {
        leaves.push_back(cell);
        for (const glm::ivec2 corner : cell.corners()) vertices_.at(corner.x, corner.y) = wanted;
      } else {
        split(cell, open);
      }
    }
    for (const Cell& cell : leaves) cover(cell);
    return std::move(mesh_);
  }

 private:
  static constexpr std::uint32_t unused = ~0U;
  static constexpr std::uint32_t wanted = unused - 1;

  /// Holds the pixels from `low` up to `high`.
  struct Cell {
    glm::ivec2 low;
    glm::ivec2 high;

    /// They run counter-clockwise on the screen.
    [[nodiscard]] std::array<glm::ivec2, 4> corners() const {
      return {low, {low.x, high.y}, high, {high.x, low.y}};
    }
  };
  /// Describes those of a corner's four pixels that lie on one surface.
  struct Run {
    int first = 0;
    int count = 0;
    float sum = 0;
  };

  [[nodiscard]] std::array<float, 4> values_round(glm::ivec2 corner) const {
    const glm::ivec2 low = glm::max(corner - 1, 0);
    const glm::ivec2 high = glm::min(corner, values_.size() - 1);
    return {values_.at(low.x, low.y), values_.at(high.x, low.y), values_.at(low.x, high.y),
            values_.at(high.x, high.y)};
  }

  [[nodiscard]] Run run_at(glm::ivec2 corner, float own) const {
    std::array<float, 4> round = values_round(corner);
    std::ranges::sort(round);
    Run run;
    for (int i = 0; i < 4; ++i) {
      if (i > 0 && round[i] - round[i - 1] > tear_) {
        if (round[i] > own) break;
        run = {i};
      }
      ++run.count;
      run.sum += round[i];
    }
    return run;
  }

  // Along a torn outline, a cell is as high as the pixel of its own that touches the corner.
  [[nodiscard]] float own_value(const Cell& cell, glm::ivec2 corner) const {
    const glm::ivec2 pixel = glm::min(corner, cell.high - 1);
    return values_.at(pixel.x, pixel.y);
  }

  [[nodiscard]] float height_at(const Cell& cell, glm::ivec2 corner) const {
    const float whole = heights_.at(corner.x, corner.y);
    if (!std::isnan(whole)) return whole;
    const Run run = run_at(corner, own_value(cell, corner));
    return run.sum / static_cast<float>(run.count);
  }

  [[nodiscard]] bool is_flat(const Cell& cell) const {
    std::array<float, 4> ends{};
    std::ranges::transform(cell.corners(), ends.begin(),
                           [&](glm::ivec2 corner) { return height_at(cell, corner); });
    if (std::abs(ends[0] + ends[2] - ends[1] - ends[3]) > 4 * tolerance_) return false;
    const glm::vec2 per_pixel = 1.0F / glm::vec2(cell.high - cell.low);
    for (int y = cell.low.y; y < cell.high.y; ++y) {
      const float down = (static_cast<float>(y - cell.low.y) + 0.5F) * per_pixel.y;
      const float left = glm::mix(ends[0], ends[1], down);
      const float right = glm::mix(ends[3], ends[2], down);
      for (int x = cell.low.x; x < cell.high.x; ++x) {
        const float across = (static_cast<float>(x - cell.low.x) + 0.5F) * per_pixel.x;
        if (std::abs(values_.at(x, y) - glm::mix(left, right, across)) > tolerance_) return false;
      }
    }
    return true;
  }

  // Halving the longer side alone gives fewer cells along an outline than quartering would.
  static void split(const Cell& cell, std::vector<Cell>& open) {
    const glm::ivec2 size = cell.high - cell.low;
    const int axis = size.x > size.y ? 0 : 1;
    Cell first = cell;
    Cell second = cell;
    first.high[axis] = second.low[axis] = cell.low[axis] + size[axis] / 2;
    open.insert(open.end(), {second, first});
  }

  std::uint32_t vertex_at(const Cell& cell, glm::ivec2 corner) {
    std::uint32_t* number = &vertices_.at(corner.x, corner.y);
    if (std::isnan(heights_.at(corner.x, corner.y))) {
      const int key = 4 * (corner.y * heights_.width() + corner.x) +
                      run_at(corner, own_value(cell, corner)).first;
      number = &torn_.try_emplace(key, wanted).first->second;
    }
    if (*number == wanted) {
      *number = static_cast<std::uint32_t>(mesh_.positions.size());
      mesh_.positions.emplace_back(corner, height_at(cell, corner));
    }
    return *number;
  }

  // The outline takes in the corners of smaller neighbours. It is walked along both ways from the
  // top left corner to the bottom right one, and triangles are laid between the two walks.
  void cover(const Cell& cell) {
    const std::array<glm::ivec2, 4> corners = cell.corners();
    for (const int way : {0, 1}) {
      walks_[way].clear();
      glm::ivec2 at = cell.low;
      for (const glm::ivec2 goal : {corners[way == 0 ? 1 : 3], cell.high}) {
        while (at != goal) {
          at += glm::sign(goal - at);
          if (at != cell.high && vertices_.at(at.x, at.y) != unused)
            walks_[way].push_back({at.x + at.y, vertex_at(cell, at)});
        }
      }
    }
    const auto& [left, right] = walks_;
    const auto add = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c) {
      mesh_.indices.insert(mesh_.indices.end(), {a, b, c});
    };
    add(vertex_at(cell, cell.low), left[0].vertex, right[0].vertex);
    std::size_t i = 0;
    std::size_t k = 0;
    while (i + 1 < left.size() || k + 1 < right.size()) {
      if (k + 1 == right.size() ||
          (i + 1 < left.size() && left[i + 1].along <= right[k + 1].along)) {
        add(left[i].vertex, left[i + 1].vertex, right[k].vertex);
        ++i;
      } else {
        add(left[i].vertex, right[k + 1].vertex, right[k].vertex);
        ++k;
      }
    }
    add(left[i].vertex, vertex_at(cell, cell.high), right[k].vertex);
  }

  /// Holds one vertex of a walk, and how many pixels along it lies.
  struct Stop {
    int along;
    std::uint32_t vertex;
  };

  const Raster<float>& values_;
  float tolerance_;
  float tear_;
  /// A torn corner's height is NaN, and it has a vertex in `torn_` for each of its surfaces.
  Raster<float> heights_;
  Raster<std::uint32_t> vertices_;
  std::unordered_map<int, std::uint32_t> torn_;
  std::array<std::vector<Stop>, 2> walks_;
  Mesh mesh_;
};

}  // namespace

Mesh relief_mesh(const Raster<float>& values, float tolerance, float tear, std::vector<int> seams) {
  seams.push_back(values.width());
  return ReliefMesher(values, tolerance, tear).make(seams);
}

}  // namespace epipole
