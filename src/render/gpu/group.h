#pragma once

#include "base/geometry.h"
#include "render/cpu/culling.h"
#include "render/cpu/stage.h"
#include "render/gpu/sheet.h"

namespace epipole::gpu {

/// What is left of a draw after culling.
struct Part {
  const Draw* draw;
  std::uint32_t surface;
  glm::dmat4 window_from_mesh;
  /// Of the mesh. The device's positions count from its centre.
  Box bounds;
  std::shared_ptr<const std::vector<float>> open_sky;
  bool two_sided;
  /// None for points.
  std::vector<cpu::Range> triangles;

  [[nodiscard]] bool mirrored() const { return glm::determinant(glm::dmat3(window_from_mesh)) < 0; }
  /// For corner.glsl.
  void describe_to(Program& program) const;
};

/// Consecutive cells with one window, and what they show.
struct Group {
  const Rig& rig;
  const Layout& layout;
  const Window& window;
  const cpu::Stage& stage;
  /// The `cells` of common.glsl.
  const Table& table;
  int first = 0;
  int count = 0;
  /// The least z * magnification, and the way from there to the most.
  glm::vec2 depth_range{0, 1};
  Spread spread{};
  /// Sorted by surface.
  std::vector<Part> parts{};

  [[nodiscard]] std::span<const Layout::Cell> cells() const {
    return std::span(layout.cells).subspan(first, count);
  }
  /// For common.glsl and window.glsl.
  void describe_to(Program& program) const;
};

}  // namespace epipole::gpu
