#pragma once

#include "render/cpu/raster/sample_line.h"
#include "render/simd/buffer.h"

namespace epipole::cpu {

/// Names a triangle within a band: its index, above its patch. Never negative.
using TriangleId = std::int32_t;
inline constexpr int id_shift = 8;
inline constexpr std::size_t max_triangles_in_band = std::size_t{1} << (31 - id_shift);

/// The triangles of a few rows, ready to be sliced. Balls come last among them, each with its
/// vertex and the bits of its radius in place of two corners.
struct Band {
  /// The ids from `first` up to `end` belong to one surface.
  struct Run {
    TriangleId first = 0;
    TriangleId end = 0;
    const StagedSurface* surface = nullptr;
    /// If that lends, the ids of the unbroken series of such runs around it.
    TriangleId reprojected_first = 0;
    TriangleId reprojected_end = 0;

    [[nodiscard]] bool holds(TriangleId id) const { return id >= first && id < end; }
  };

  /// All that shading first needs of a triangle, in one line of the cache.
  struct alignas(64) Face {
    Triangle triangle;
    std::array<Vertex, 3> vertices;
  };

  /// The same for a ball. A cloud's points may lie in any order, and so far apart in the stage.
  struct alignas(32) Ball {
    Vertex middle;
    glm::vec3 colour;
    float radius;
  };

  std::vector<Triangle> triangles;
  /// For each of those up to the first ball, and from there on.
  Buffer<Face> faces;
  Buffer<Ball> balls;
  std::vector<Run> runs;
  /// Indices into `triangles`.
  std::array<std::size_t, pass_count + 1> pass_starts{};
  /// The triangles' corners from top to bottom, in a layout that is private to slicing.cpp.
  Buffer<float> corners;

  /// Each fills its own from `triangles`.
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
