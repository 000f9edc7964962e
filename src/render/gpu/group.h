#pragma once

#include "base/geometry.h"
#include "render/common/culling.h"
#include "render/common/stage.h"
#include "render/gpu/view_atlas.h"

namespace epipole::gpu {

/// Describes what is left of a draw after culling.
struct Part {
  const Draw* draw;
  std::uint32_t surface;
  glm::dmat4 focal_from_mesh;
  /// These are the mesh's bounds. Positions on the device count from their centre.
  Box bounds;
  std::shared_ptr<const SkyVisibility> sky_visibility;
  bool two_sided;
  /// This is empty for points.
  std::vector<staging::Range> triangles;

  [[nodiscard]] bool mirrored() const { return glm::determinant(glm::dmat3(focal_from_mesh)) < 0; }
  /// Sets the uniforms of corner.glsl.
  void describe_to(Program& program) const;
};

/// Describes consecutive cells of a view atlas that share a focal plane, and what they show.
struct Group {
  const Rig& rig;
  const Layout& layout;
  const FocalPlane& focal_plane;
  const staging::Stage& stage;
  /// This is the `cells` of common.glsl.
  const BufferTexture& table;
  int first = 0;
  int count = 0;
  /// x is the smallest z * magnification, and y is the distance from there to the largest.
  glm::vec2 depth_range{0, 1};
  Spread spread{};
  /// The parts are sorted by surface.
  std::vector<Part> parts{};

  [[nodiscard]] std::span<const Layout::Cell> cells() const {
    return std::span(layout.cells).subspan(first, count);
  }
  /// Sets the uniforms of common.glsl and focal_plane.glsl.
  void describe_to(Program& program) const;
};

}  // namespace epipole::gpu
