#pragma once

#include <cstdint>
#include <string_view>

#include "base/geometry.h"
#include "epipole/resources.h"

namespace epipole {

/// Says how a renderer finds the depth of a geometry.
enum class DepthPass : std::uint8_t {
  triangles,
  /// Each point is a ball, which is never drawn smaller than a pixel. It may therefore show outside
  /// its mesh's bounds.
  balls,
  /// No renderer draws this geometry, so Geometry::as_triangles first turns it into triangles.
  none,
  /// Voxels and splats are blended over the surfaces afterwards.
  media,
};

/// Says which tables of net/wire.fbs hold a geometry. A triangle mesh is a Mesh table, points and
/// lines wrap that in a Marks table, and media have tables of their own.
struct WireCoding {
  bool is_marks = false;
  bool are_lines = false;
  bool is_medium = false;
  bool are_voxels = false;

  bool operator==(const WireCoding&) const = default;
};

/// Holds all that differs between the kinds of geometry that a draw can hold. The set is closed,
/// and each kind is defined in one file beside this one. Other code asks these questions, and does
/// not test for a kind.
struct Geometry {
  Primitive primitive;
  /// Messages use this word for several of the primitives.
  std::string_view plural;
  unsigned corners;
  /// One mesh may have at most this many primitives.
  std::size_t limit;
  WireCoding wire;
  DepthPass depth_pass;

  /// Throws Error for a fault in the fields that only some kinds have.
  void (*validate)(const Mesh& mesh);
  /// Returns whether the primitive that begins at that corner can be drawn. repair() drops the
  /// others.
  bool (*is_sound)(const Mesh& mesh, std::size_t first_corner);
  /// Gives a valid mesh the form that a Draw promises. Returns how many primitives it dropped.
  std::size_t (*repair)(Mesh& mesh);
  /// Returns whether a valid mesh with some vertices has that form, as far as a quick look can
  /// tell.
  bool (*is_repaired)(const Mesh& mesh);
  /// Returns the box that holds a repaired mesh, with its thickness.
  Box (*bounds)(const Mesh& mesh);
  /// Makes triangles that look like a repaired mesh, and are at least `min_radius` thick. Throws
  /// Error past a limit. It is null for triangles and media.
  Mesh (*as_triangles)(const Mesh& mesh, double min_radius);
};

extern const Geometry triangle_geometry;
extern const Geometry point_geometry;
extern const Geometry line_geometry;
extern const Geometry voxel_geometry;
extern const Geometry splat_geometry;

/// Throws Error if the value names no primitive.
const Geometry& geometry_of(Primitive primitive);
inline const Geometry& geometry_of(const Mesh& mesh) { return geometry_of(mesh.primitive); }
/// Throws Error if no geometry has this coding.
const Geometry& geometry_of(const WireCoding& wire);

inline bool is_drawn_as_balls(const Mesh& mesh) {
  return geometry_of(mesh).depth_pass == DepthPass::balls;
}
inline Box bounds_of(const Mesh& mesh) { return geometry_of(mesh).bounds(mesh); }
inline std::size_t repair(Mesh& mesh) { return geometry_of(mesh).repair(mesh); }

/// Returns whether repair() would leave anything of this valid mesh.
bool has_sound_primitive(const Mesh& mesh);

}  // namespace epipole
