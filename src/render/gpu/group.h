#pragma once

#include "base/geometry.h"
#include "render/common/culling.h"
#include "render/common/stage.h"
#include "render/gpu/view_atlas.h"

namespace epipole::gpu {

/// What is left of a draw after culling.
struct Part {
  const Draw* draw;
  std::uint32_t surface;
  glm::dmat4 focal_from_mesh;
  /// Of the mesh. The device's positions count from its centre.
  Box bounds;
  std::shared_ptr<const SkyVisibility> sky_visibility;
  bool two_sided;
  /// None for points.
  std::vector<staging::Range> triangles;

  [[nodiscard]] bool mirrored() const { return glm::determinant(glm::dmat3(focal_from_mesh)) < 0; }
  /// For corner.glsl.
  void describe_to(Program& program) const;
};

/// Consecutive cells with one focal plane, and what they show.
struct Group {
  const Rig& rig;
  const Layout& layout;
  const FocalPlane& focal_plane;
  const staging::Stage& stage;
  /// The `cells` of common.glsl.
  const BufferTexture& table;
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
  /// For common.glsl and focal_plane.glsl.
  void describe_to(Program& program) const;
};

}  // namespace epipole::gpu
