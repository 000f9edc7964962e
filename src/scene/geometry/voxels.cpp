// Voxels are a grid of values, which a transfer function makes see-through or solid.

#include <numeric>

#include <span>
#include "base/fail.h"
#include "base/parallel.h"
#include "epipole/limits.h"
#include "scene/geometry/bounds.h"
#include "scene/geometry/media.h"

namespace epipole {
namespace {

void validate_grid(const VoxelGrid& grid) {
  for (int k = 0; k < 3; ++k)
    check_range(grid.size[k], 2, limits::voxel_side, "a side of a volume");
  const std::size_t count = std::size_t{1} * grid.size.x * grid.size.y * grid.size.z;
  check_limit(count, limits::voxels, "voxels");
  if (grid.levels.size() != count)
    fail("a volume of {} voxels has {} levels", count, grid.levels.size());
  check_range(grid.lowest, -1e300, 1e300, "a volume's lowest value");
  check_range(grid.step, 1e-300, 1e300, "the step between a volume's values");
  glm::dmat3 directions = grid.axes;
  for (int k = 0; k < 3; ++k) {
    check_range(glm::length(directions[k]), 1e-12, 1e12, "the spacing of voxels");
    directions[k] = glm::normalize(directions[k]);
  }
  if (std::abs(glm::determinant(directions)) < 1e-3) fail("a volume's axes lie in one plane");
}

void validate_voxels(const Mesh& mesh) {
  if (!mesh.voxels || !mesh.voxels->grid) fail("a mesh of voxels has no grid");
  const Voxels& voxels = *mesh.voxels;
  validate_grid(*voxels.grid);
  if (voxels.transfer.empty()) fail("a volume has no transfer function");
  check_limit(voxels.transfer.size(), limits::transfer_points, "points of a transfer function");
  double last = -1e300;
  for (const TransferPoint& point : voxels.transfer) {
    check_range(point.value, std::exchange(last, point.value), 1e300,
                "a transfer function's next value");
    check_range(point.opacity, 0, 1, "a transfer function's opacity");
    for (int k = 0; k < 3; ++k) check_range(point.colour[k], 0, 1, "a transfer function's colour");
  }
  if (voxels.mode > VoxelMode::labels) fail("a volume has no known mode");
  check_range(voxels.opacity_length, 1e-12, 1e15, "a volume's opacity length");
  check_limit(voxels.clip_planes.size(), limits::clip_planes, "clip planes");
  for (const glm::vec4& plane : voxels.clip_planes) {
    if (!is_finite(plane)) fail("a clip plane is not finite");
  }
}

// Returns the outer corners of the first and the last visible brick in each row of bricks.
std::vector<glm::vec3> outline_of(const Voxels& voxels) {
  const VoxelGrid& grid = *voxels.grid;
  const Bricks bricks(grid);
  const float most = std::ranges::max(voxels.transfer, {}, &TransferPoint::opacity).opacity;
  const std::vector<std::uint8_t> visible = visible_bricks(voxels, bricks, 0.25F * most);
  std::vector<glm::vec3> points;
  for (int row = 0; row < bricks.size.y * bricks.size.z; ++row) {
    const auto point_at = [&](float x, glm::vec2 within = glm::vec2(0.5F)) {
      const glm::vec3 brick(
          x, glm::vec2(glm::ivec2(row % bricks.size.y, row / bricks.size.y)) + within);
      return grid.axes * glm::min(brick * float{Bricks::side}, glm::vec3(grid.size - 1));
    };
    glm::vec2 ends(-1);
    for (int x = 0; x < bricks.size.x; ++x) {
      const auto left = static_cast<float>(x);
      if (visible[std::size_t{1} * row * bricks.size.x + x] != 0 &&
          is_unclipped(voxels.clip_planes, point_at(left + 0.5F)))
        ends = {ends.x < 0 ? left : ends.x, left + 1};
    }
    for (int i = 0; i < 8 && ends.x >= 0; ++i)
      points.push_back(point_at(ends[i & 1], glm::ivec2(i >> 1, i >> 2) & 1));
  }
  if (!points.empty()) return points;
  const Box whole{glm::dvec3(0), grid.size - 1};
  for (int i = 0; i < 8; ++i) points.push_back(grid.axes * glm::vec3(whole.corner(i)));
  return points;
}

}  // namespace

constinit const Geometry voxel_geometry{
    .primitive = Primitive::voxels,
    .plural = "points of a volume's outline",
    .corners = 1,
    .limit = limits::vertices,
    .wire = {.is_medium = true, .are_voxels = true},
    .depth_pass = DepthPass::media,
    .validate = validate_voxels,
    .is_sound = [](const Mesh&, std::size_t) { return true; },
    .repair =
        [](Mesh& mesh) { return repair_medium(mesh, [&] { return outline_of(*mesh.voxels); }); },
    .is_repaired = [](const Mesh& mesh) { return mesh.indices.empty(); },
    .bounds = [](const Mesh& mesh) { return finite_bounds(mesh.positions); },
    .as_triangles = nullptr};

std::size_t repair_medium(Mesh& mesh, const std::function<std::vector<glm::vec3>()>& outline) {
  std::erase_if(mesh.positions, [](const glm::vec3& point) { return !is_finite(point); });
  Mesh kept{.primitive = mesh.primitive, .voxels = mesh.voxels, .splats = mesh.splats};
  kept.positions = mesh.positions.empty() ? outline() : std::move(mesh.positions);

  mesh = std::move(kept);
  return 0;
}

Bricks::Bricks(const VoxelGrid& grid)
    : size((grid.size - 2) / side + 1), ranges(std::size_t{1} * size.x * size.y * size.z) {
  const auto width = static_cast<std::size_t>(grid.size.x);
  parallel_for(size.z, [&](std::size_t layer) {
    std::vector<std::uint16_t> low(width);
    std::vector<std::uint16_t> high(width);
    for (int row = 0; row < size.y; ++row) {
      std::ranges::fill(low, 0xFFFF);
      std::ranges::fill(high, 0);
      for (int i = 0; i < (side + 1) * (side + 1); ++i) {
        const glm::ivec2 at =
            glm::min(glm::ivec2(row, layer) * side + glm::ivec2(i % (side + 1), i / (side + 1)),
                     glm::ivec2(grid.size.y, grid.size.z) - 1);
        const std::uint16_t* const levels =
            &grid.levels[(std::size_t{1} * at.y * grid.size.y + at.x) * width];
        const auto lesser = [](std::uint16_t a, std::uint16_t b) { return std::min(a, b); };
        const auto greater = [](std::uint16_t a, std::uint16_t b) { return std::max(a, b); };
        std::ranges::transform(low, std::span(levels, low.size()), low.begin(), lesser);
        std::ranges::transform(high, std::span(levels, high.size()), high.begin(), greater);
      }
      for (int x = 0; x < size.x; ++x) {
        const int first = x * side;
        const int end = std::min(first + side + 1, grid.size.x);
        ranges[(layer * size.y + row) * size.x + x] = {
            *std::min_element(low.begin() + first, low.begin() + end),
            *std::max_element(high.begin() + first, high.begin() + end)};
      }
    }
  });
}

TransferPoint transfer_at(const std::vector<TransferPoint>& transfer, double value) {
  const auto after = std::ranges::upper_bound(transfer, value, {}, &TransferPoint::value);
  if (after == transfer.begin()) return transfer.front();
  if (after == transfer.end()) return transfer.back();
  const TransferPoint& before = after[-1];
  const auto part = static_cast<float>((value - before.value) / (after->value - before.value));
  return {value, glm::mix(before.colour, after->colour, part),
          glm::mix(before.opacity, after->opacity, part)};
}

double value_at_opacity(const std::vector<TransferPoint>& transfer, float share) {
  const float wanted = share * std::ranges::max(transfer, {}, &TransferPoint::opacity).opacity;
  const auto after = std::ranges::find_if(
      transfer, [&](const TransferPoint& point) { return point.opacity >= wanted; });
  if (after == transfer.begin()) return after->value;
  const TransferPoint& before = after[-1];
  return std::lerp(before.value, after->value,
                   double{(wanted - before.opacity) / (after->opacity - before.opacity)});
}

std::vector<TransferPoint> transfer_of_mode(const Voxels& voxels) {
  const std::vector<TransferPoint>& given = voxels.transfer;
  if (voxels.mode == VoxelMode::labels) {
    const double between = voxels.grid->lowest + voxels.grid->step / 2;
    return {{between, glm::vec3(1), 0}, {between, glm::vec3(1), 1}};
  }
  if (voxels.mode != VoxelMode::isosurface) return given;
  const float half = std::ranges::max(given, {}, &TransferPoint::opacity).opacity / 2;
  const auto solid = [&](const TransferPoint& point) { return point.opacity > half ? 1.0F : 0.0F; };
  std::vector<TransferPoint> steps{{given[0].value, given[0].colour, solid(given[0])}};
  for (std::size_t i = 1; i < given.size(); ++i) {
    const TransferPoint& a = given[i - 1];
    const TransferPoint& b = given[i];
    if (solid(a) == solid(b)) continue;
    const double value =
        std::lerp(a.value, b.value, double{(half - a.opacity) / (b.opacity - a.opacity)});
    const glm::vec3 colour = a.opacity > b.opacity ? a.colour : b.colour;
    steps.insert(steps.end(), {{value, colour, solid(a)}, {value, colour, solid(b)}});
  }
  return steps;
}

std::vector<std::uint8_t> visible_bricks(const Voxels& voxels, const Bricks& bricks, float least) {
  const VoxelGrid& grid = *voxels.grid;
  const std::vector<TransferPoint> transfer = transfer_of_mode(voxels);
  // This counts the visible levels below each level. A narrow peak may lie between two.
  std::vector<std::uint32_t> below(0x10001);
  const auto top =
      std::ranges::max(bricks.ranges, {}, [](const auto& range) { return range[1]; })[1];
  for (int level = 0; level <= top; ++level)
    below[level + 1] =
        transfer_at(transfer, grid.lowest + grid.step * level).opacity > least ? 1 : 0;
  for (const TransferPoint& point : transfer) {
    const double level = std::ceil((point.value - grid.lowest) / grid.step);
    if (point.opacity > least && level >= 0 && level <= top)
      below[static_cast<std::size_t>(level) + 1] = 1;
  }
  std::partial_sum(below.begin(), below.end(), below.begin());
  std::vector<std::uint8_t> visible(bricks.ranges.size());
  std::ranges::transform(bricks.ranges, visible.begin(), [&](const auto& range) {
    return below[range[1] + 1] > below[range[0]] ? 1 : 0;
  });
  return visible;
}

bool is_unclipped(const std::vector<glm::vec4>& planes, const glm::vec3& point) {
  return std::ranges::none_of(
      planes, [&](const glm::vec4& plane) { return glm::dot(plane, glm::vec4(point, 1)) > 0; });
}

}  // namespace epipole
