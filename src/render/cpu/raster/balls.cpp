#include "render/cpu/raster/balls.h"

#include "base/parallel.h"

namespace epipole::cpu {
namespace {

constexpr std::uint32_t chunk_size = 16'384;

// These radii are in pixels, and match gpu/shaders/ball.vert. Up to the first, a ball is drawn as a
// square of equal area, but at least a pixel wide. Up to the second, it is drawn as a disc.
constexpr float largest_square = 0.8F;
constexpr float largest_disc = 2;

// Describes a ball's size in the picture. The sample rows that it may cover lie within `reach` of
// `row`, and `pixels` is its radius in pixels.
struct Outline {
  float row;
  float reach;
  float pixels;
};

Outline outline_of(const Stage& stage, const Line& line, std::uint32_t vertex) {
  const SampleGrid& grid = stage.grid;
  const Projected& middle = stage.projected[vertex];
  const auto samples = static_cast<float>(grid.samples);
  const float size = stage.radii[vertex] * -grid.scale.y;
  const float reach = grid.perspective > 0 ? size * middle.nearness : size;
  Outline outline{middle.y + line.row_shift * middle.parallax, reach, reach / samples};
  // A square with the area of the unit circle has a half side of sqrt(pi) / 2.
  constexpr float equal_area = 0.886F;
  if (outline.pixels <= largest_square)
    outline.reach = std::max(equal_area * reach, 0.5F * samples);
  if (outline.pixels <= largest_disc) return outline;
  const glm::vec3 position = stage.vertices[vertex].position;
  const float lean =
      (line.rise - position.y * grid.perspective) / (1 - position.z * grid.perspective);
  outline.reach =
      size * std::hypot(1.0F, lean) / (1 - (position.z + stage.radii[vertex]) * grid.perspective);
  return outline;
}

void bin(const Stage& stage, const Line& line, int band_shift, BallBins::Chunk& chunk) {
  const SampleGrid& grid = stage.grid;
  const glm::vec2 size = grid.pixels * grid.samples;
  const float band_of_row = 1.0F / static_cast<float>(grid.samples << band_shift);
  const float widening = std::max(grid.scale.x / -grid.scale.y, 1.0F);
  std::vector<std::int32_t> lists(std::size_t{3} * chunk_size);
  std::int32_t* const first_bands = &lists[chunk_size];
  std::int32_t* const last_bands = &lists[std::size_t{2} * chunk_size];
  std::size_t kept = 0;
  for (std::uint32_t vertex = chunk.range.first; vertex < chunk.range.end; ++vertex) {
    if (!(stage.vertices[vertex].position.z + stage.radii[vertex] < stage.near_plane)) continue;
    const Outline outline = outline_of(stage, line, vertex);
    const Projected& middle = stage.projected[vertex];
    const float x0 = middle.x + line.end_shifts[0] * middle.parallax;
    const float x1 = middle.x + line.end_shifts[1] * middle.parallax;
    // Perspective stretches a large ball that lies far to the side, so it needs a wider margin.
    constexpr int max_stretch = 12;
    const float margin =
        outline.reach * widening * (outline.pixels > largest_disc ? max_stretch : 1);
    if (!(std::max(x0, x1) > -margin - 1 && std::min(x0, x1) < size.x + margin &&
          outline.row + outline.reach > 0 && outline.row - outline.reach < size.y - 1))
      continue;
    lists[kept] = static_cast<std::int32_t>(vertex - chunk.range.first);
    first_bands[kept] = static_cast<int>(
        std::clamp(outline.row - outline.reach + 0.9F, 0.0F, size.y - 0.5F) * band_of_row);
    last_bands[kept++] =
        static_cast<int>(std::min(outline.row + outline.reach + 0.1F, size.y - 0.5F) * band_of_row);
  }
  chunk.sort(std::span(lists).first(kept), first_bands, last_bands,
             ((grid.pixels.y - 1) >> band_shift) + 1);
}

// Appends the band's balls to `triangles`. The caller fills in their radii.
void list_balls(const BallBins& bins, int band, std::vector<Triangle>& triangles) {
  std::size_t count = 0;
  for (const BallBins::Chunk& chunk : bins.chunks) count += chunk.in_band(band).size();
  const std::size_t stride = 1 + count / (max_triangles_in_band / 4);
  for (const BallBins::Chunk& chunk : bins.chunks) {
    const std::span<const std::uint16_t> members = chunk.in_band(band);
    for (std::size_t i = 0; i < members.size(); i += stride)
      triangles.push_back(
          {{chunk.range.first + members[i], 0, 0}, chunk.range.surface << Triangle::surface_shift});
  }
}

}  // namespace

void BallBins::fill(const Stage& stage, const Line& line, int band_shift) {
  std::size_t count = 0;
  for (const BallRange& range : stage.balls) {
    for (std::uint32_t first = range.first; first < range.end; first += chunk_size) {
      if (count == chunks.size()) chunks.emplace_back();
      chunks[count++].range = {first, std::min(first + chunk_size, range.end), range.surface};
    }
  }
  chunks.resize(count);
  parallel_for(count, [&](std::size_t i) { bin(stage, line, band_shift, chunks[i]); });
}

void BallSlicer::collect(const Stage& stage, const Line& line, const BallBins& bins, int band,
                         std::vector<Triangle>& triangles) {
  flat_.clear();
  flat_rows_.clear();
  round_.clear();
  const std::size_t first = triangles.size();
  list_balls(bins, band, triangles);
  constexpr int prefetch_distance = 12;
  for (std::size_t i = first; i < triangles.size(); ++i) {
    const std::uint32_t later =
        triangles[std::min(i + prefetch_distance, triangles.size() - 1)].corners[0];
    __builtin_prefetch(&stage.radii[later]);
    __builtin_prefetch(&stage.projected[later]);
    const std::uint32_t vertex = triangles[i].corners[0];
    const float radius = stage.radii[vertex];
    triangles[i].corners[1] = std::bit_cast<std::uint32_t>(radius);
    // Each ball gets a hashed patch, so that two balls in one pixel are shaded separately.
    const std::uint32_t patch = vertex * 0x9E3779B1U >> 24U;
    const auto id = static_cast<TriangleId>(i << id_shift | patch);
    const auto [row, reach, pixels] = outline_of(stage, line, vertex);
    if (pixels > largest_disc) {
      round_.push_back({stage.vertices[vertex].position, radius, id, row - reach, row + reach});
      continue;
    }
    const Projected& middle = stage.projected[vertex];
    flat_.push_back({middle.x, middle.parallax, middle.nearness, id, row,
                     pixels > largest_square ? reach : -reach});
    flat_rows_.emplace_back(row - reach, row + reach);
  }
  cut_.resize(flat_.size() + 1);
}

void BallSlicer::slice_flat(const SampleGrid& grid, float row, Segments& segments, Dots& dots) {
  std::size_t count = 0;
  for (std::uint32_t i = 0; i < flat_rows_.size(); ++i) {
    cut_[count] = i;
    count += static_cast<std::size_t>(flat_rows_[i].x <= row) &
             static_cast<std::size_t>(row < flat_rows_[i].y);
  }
  std::size_t most = count;
  for (const RoundBall& ball : round_) most += ball.reaches(row) ? RoundBall::max_sides : 0;
  segments.reserve(most);
  dots.reserve(count);
  const float widening = grid.scale.x / -grid.scale.y;
  const float least = 0.5F * static_cast<float>(grid.samples);
  for (const std::uint32_t index : std::span(cut_).first(count)) {
    const Flat& ball = flat_[index];
    const float across =
        std::sqrt(std::max(ball.reach * ball.reach - (row - ball.row) * (row - ball.row), 0.0F));
    const float half = ball.reach > 0 ? across * widening : std::max(-ball.reach * widening, least);
    if (2 * half <= Dots::widest) {
      dots.add(ball.x, half, ball.parallax, make_key(ball.nearness, ball.id));
      continue;
    }
    segments.add({ball.x - half, 0, ball.parallax, ball.nearness},
                 {ball.x + half, 0, ball.parallax, ball.nearness}, ball.id);
  }
}

void BallSlicer::slice(const Stage& stage, const Line& line, int sample_row, Segments& segments,
                       Dots& dots) {
  dots.clear();
  segments.count = 0;
  segments.narrow_ends = {};
  if (flat_.empty() && round_.empty()) return;
  slice_flat(stage.grid, static_cast<float>(sample_row), segments, dots);
  slice_round(round_, stage.grid, line, static_cast<float>(sample_row), circles_, segments);
}

}  // namespace epipole::cpu
