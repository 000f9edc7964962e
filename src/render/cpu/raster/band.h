#pragma once

#include "render/cpu/raster/sample_line.h"
#include "render/simd/buffer.h"

namespace epipole::cpu {

/// Names a triangle within a band, with its index in the high bits and its patch in the low ones.
/// It is never negative.
using TriangleId = std::int32_t;
inline constexpr int id_shift = 8;
inline constexpr std::size_t max_triangles_in_band = std::size_t{1} << (31 - id_shift);

/// Holds the triangles of a few rows, ready to be sliced. Balls come last among them, and each has
/// its vertex and the bits of its radius in place of two corners.
struct Band {
  /// The ids from `first` up to `end` belong to one surface.
  struct Run {
    TriangleId first = 0;
    TriangleId end = 0;
    const StagedSurface* surface = nullptr;
    /// If the surface is reprojected, these ids bound the unbroken series of such runs around it.
    TriangleId reprojected_first = 0;
    TriangleId reprojected_end = 0;

    [[nodiscard]] bool holds(TriangleId id) const { return id >= first && id < end; }
  };

  /// Packs what shading first needs of a triangle into one cache line.
  struct alignas(64) Face {
    Triangle triangle;
    std::array<Vertex, 3> vertices;
  };

  /// Packs what shading needs of a ball. A cloud's points may come in any order, so those of one
  /// band can lie far apart in the stage.
  struct alignas(32) Ball {
    Vertex middle;
    glm::vec3 colour;
    float radius;
  };

  std::vector<Triangle> triangles;
  /// `faces` matches `triangles` up to the first ball, and `balls` matches the rest.
  Buffer<Face> faces;
  Buffer<Ball> balls;
  std::vector<Run> runs;
  /// Each pass starts at this index into `triangles`.
  std::array<std::size_t, pass_count + 1> pass_starts{};
  /// This holds each triangle's corners from top to bottom, in a layout private to slicing.cpp.
  Buffer<float> corners;

  /// These fill `faces` and `balls` from `triangles`. Call find_runs() first. If only depth is
  /// drawn, opaque faces are left out.
  void gather_faces(const Stage& stage);
  void gather_balls(const Stage& stage);
  /// Fills `runs` and `pass_starts` from `triangles`. Throws Error if ids cannot name them all.
  void find_runs(const Stage& stage);
  [[nodiscard]] std::size_t first_ball() const {
    return pass_starts[static_cast<std::size_t>(Pass::balls)];
  }
  [[nodiscard]] bool has_layers() const {
    return pass_starts[static_cast<std::size_t>(Pass::masked)] < first_ball();
  }
  [[nodiscard]] const Run& run_of(TriangleId id) const;
};

}  // namespace epipole::cpu
