#pragma once

// This describes the media of one line of views to the kernels. Lengths across the picture, and
// parallaxes, are in pixels. A view of slope e sees the place a at a + e * parallax.

#include <tbb/enumerable_thread_specific.h>

#include <span>

#include "display/pixel_mask.h"
#include "render/common/style.h"
#include "render/media/voxel_tables.h"
#include "render/simd/buffer.h"

namespace epipole::media {

/// Places one draw of voxels before a focal plane.
struct StagedVoxels {
  const Voxels* voxels;
  const VoxelTables* tables;
  glm::mat4 index_from_focal;
  /// These are in focal-plane coordinates, and include the faces of what is visible.
  std::vector<glm::vec4> planes;
  /// Slabs of this thickness follow each other from `near` on, both in z.
  float near;
  float thickness;
  int slab_count;
  /// This points towards the key light.
  glm::vec3 light;
  /// Behind a cut, the light fades in round this depth.
  float cut_depth;
};

/// Places one draw of splats before a focal plane.
struct StagedSplats {
  const Splats* splats;
  glm::dmat4 focal_from_mesh;
  /// A splat is left out if its middle's z is above `near`. It is also left out above `front`,
  /// unless it is not tall and lies under the plane `floor`.
  float near;
  float front;
  glm::vec4 floor;
};

/// Names neighbouring views that share lines. Those are made for the view of `slope`.
struct ViewGroup {
  int first;
  int end;
  float slope;
  /// No view's slope differs from that by more than this.
  float spread;
};

/// Holds finished rows of a line's views. Pixel x of view v in row y is at
/// ((y - top) * view_count + v) * stride + x in each array that the sink wants.
struct Rows {
  int top = 0;
  int view_count = 0;
  int stride = 0;
  std::vector<Rgba8> colour;
  std::vector<glm::vec4> linear;
  std::vector<float> depth;

  [[nodiscard]] std::size_t start(int y, int view) const {
    return (static_cast<std::size_t>(y - top) * view_count + view) * stride;
  }
};

/// Describes a splat as all views of a line see it.
struct ProjectedSplat {
  static constexpr int field_count = 20;
  /// The fields are its place, row, parallax and opacity; their covariances aa, ab, bb, rr, ar and
  /// br; its colour as a quadratic in the slope, lowest power first; and the largest square of a
  /// distance, in units of three standard deviations, at which it shows.
  std::array<float, field_count> fields;
};

/// Holds the memory of one thread. It is all zero or blank between bands.
struct BandMemory {
  cpu::Buffer<float> line;
  cpu::Buffer<float> views;
  /// These need not be cleared.
  cpu::Buffer<float> depths;
  std::vector<cpu::Buffer<float>> rays;
  std::vector<std::uint64_t> order;
  std::vector<std::uint64_t> spare;
  Rows rows;
};

/// Holds the memory that lasts from line to line, and from frame to frame.
struct MediaMemory {
  cpu::Buffer<float> splats;
  /// Each batch of splats has a list for each band. An entry is a parallax's order above an index.
  std::vector<std::vector<std::vector<std::uint64_t>>> bins;
  tbb::enumerable_thread_specific<BandMemory> threads;
};

/// Holds all that is needed to draw one line of a rig.
struct MediaJob {
  const ViewLine& views;
  int index;
  int first_view;
  glm::ivec2 size;
  const Style& style;
  const PixelMask& pixel_mask;
  ViewSink& sink;
  /// This is null if there is only plain background behind the media.
  const Rows* surfaces;
  std::vector<StagedVoxels> voxels{};
  std::vector<StagedSplats> splats{};
  std::vector<ViewGroup> groups{};
  /// Lines reach this far beyond the picture's sides, and no view shifts one by more.
  int margin = 0;

  /// Returns the pixels in one unit of the focal plane, across and down.
  [[nodiscard]] glm::vec2 scale() const { return 1.0 / pixel_size(views.focal_plane, size); }
  [[nodiscard]] float parallax_at(float z) const {
    return static_cast<float>(views.focal_plane.parallax(z)) * scale().x;
  }
  /// Returns whether depths must be compared or kept.
  [[nodiscard]] bool is_deep() const { return surfaces != nullptr || sink.wants_depth(); }
};

/// Draws the job's media over its surfaces, and hands the rows to its sink.
void draw_media(const MediaJob& job, MediaMemory& memory);

}  // namespace epipole::media
