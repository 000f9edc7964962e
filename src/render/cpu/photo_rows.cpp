#include "render/cpu/photo_rows.h"

#include <atomic>

#include "base/colour.h"
#include "base/parallel.h"
#include "render/cpu/photo_kernels.h"
#include "render/simd/buffer.h"

namespace epipole::cpu {
namespace {

constexpr int rows_in_band = 16;

int first_row(float y) { return static_cast<int>(std::ceil(y - 0.5F)); }

bool is_plain_picture(const Draw& draw, const DrawStyle& style) {
  const Material& material = draw.surface->material;
  const TextureMap& map = material.map(Slot::colour);
  return style == DrawStyle{} && draw.mesh->primitive == Primitive::triangles &&
         !draw.mesh->uvs[0].empty() && draw.mesh->colours.empty() &&
         material.shading == Shading::unlit && material.colour == glm::vec4(1) &&
         material.alpha_mode == AlphaMode::opaque && map.uv_set == 0 &&
         map.transform == TextureMap{}.transform && draw.surface->texture(Slot::colour) != nullptr;
}

// Returns nothing unless the texture lies upright and undistorted in the middle view.
std::optional<PhotoLayer> photo_layer_of(const Draw& draw, const FocalPlane& plane,
                                         glm::ivec2 size) {
  PhotoLayer layer{draw.mesh.get(), &draw.surface->texture(Slot::colour)->image};
  const glm::dmat4 matrix = plane.focal_from_world() * draw.world_from_mesh;
  const glm::dvec2 per_unit = glm::dvec2(1, -1) / pixel_size(plane, size);
  const std::vector<glm::vec2>& uvs = draw.mesh->uvs[0];
  Box uv_bounds;
  layer.vertices.reserve(uvs.size());
  for (std::size_t i = 0; i < uvs.size(); ++i) {
    const glm::dvec3 point = transform_point(matrix, draw.mesh->positions[i]);
    if (!(point.z * plane.perspective < 0.9)) return std::nullopt;
    const glm::vec3 seen = layer.vertices.emplace_back(
        glm::dvec2(point) * per_unit * plane.magnification(point.z) + glm::dvec2(size) / 2.0,
        plane.parallax(point.z) * per_unit.x);
    layer.low = glm::min(layer.low, seen);
    layer.high = glm::max(layer.high, seen);
    uv_bounds.add({uvs[i], 0});
  }
  // A photo that is enlarged further than this would need very long rows.
  const glm::vec3 reach = glm::max(-layer.low, layer.high);
  if (!(reach.x + reach.y + reach.z < 6.0F * static_cast<float>(size.x + size.y)) ||
      !(uv_bounds.low.x >= 0 && uv_bounds.low.y >= 0 && uv_bounds.high.x <= 1 &&
        uv_bounds.high.y <= 1))
    return std::nullopt;
  const glm::vec2 step = glm::vec2(uv_bounds.size()) / glm::vec2(layer.high - layer.low);
  const glm::vec2 first = glm::vec2(uv_bounds.low) - glm::vec2(layer.low) * step;
  for (std::size_t i = 0; i < uvs.size(); ++i) {
    const glm::vec2 error = glm::abs((uvs[i] - first) / step - glm::vec2(layer.vertices[i]));
    if (!(error.x < 0.1F && error.y < 0.1F)) return std::nullopt;
  }
  layer.first_texel = first * glm::vec2(layer.image->size());
  layer.texel_step = step * glm::vec2(layer.image->size());
  return layer;
}

// Returns, for each band, where the triangles that cross the middle of one of its rows begin.
std::vector<std::vector<std::uint32_t>> triangles_by_band(const PhotoLayer& layer, glm::ivec2 size,
                                                          float slope) {
  std::vector<std::vector<std::uint32_t>> bands((size.y + rows_in_band - 1) / rows_in_band);
  const std::vector<std::uint32_t>& indices = layer.mesh->indices;
  const float reach = slope * std::max(-layer.low.z, layer.high.z) + 1;
  for (std::uint32_t i = 0; i < indices.size(); i += 3) {
    const glm::vec2 a = layer.vertices[indices[i]];
    const glm::vec2 b = layer.vertices[indices[i + 1]];
    const glm::vec2 c = layer.vertices[indices[i + 2]];
    const glm::vec2 low = glm::min(glm::min(a, b), c);
    const glm::vec2 high = glm::max(glm::max(a, b), c);
    const int first = std::max(first_row(low.y), 0);
    const int end = std::min(first_row(high.y), size.y);
    if (first >= end || high.x < -reach || low.x > static_cast<float>(size.x) + reach) continue;
    for (int band = first / rows_in_band; band * rows_in_band < end; ++band)
      bands[band].push_back(i);
  }
  return bands;
}

// Adds the cuts of those triangles to the rows from `top` on.
void cut_into_rows(const PhotoLayer& layer, std::span<const std::uint32_t> triangles, int top,
                   std::span<std::vector<PhotoPiece>> rows) {
  const std::vector<std::uint32_t>& indices = layer.mesh->indices;

  const auto above = static_cast<float>(top);
  const float below = above + static_cast<float>(rows.size());
  for (const std::uint32_t i : triangles) {
    std::array corners{layer.vertices[indices[i]], layer.vertices[indices[i + 1]],
                       layer.vertices[indices[i + 2]]};
    const auto [least, most] = std::minmax({corners[0].y, corners[1].y, corners[2].y});

    std::ranges::sort(corners, {}, [](const glm::vec3& corner) { return corner.y; });
    for (int row = first_row(std::max(least, above)); row < first_row(std::min(most, below));
         ++row) {
      const float y = static_cast<float>(row) + 0.5F;
      // An edge is always followed downwards, so both of its triangles get the same point.
      const auto along = [&](int from, int to) {
        const glm::vec3 point = glm::mix(corners[from], corners[to],
                                         (y - corners[from].y) / (corners[to].y - corners[from].y));
        return glm::vec2(point.x, point.z);
      };
      const glm::vec2 one = along(0, 2);
      const glm::vec2 other = y < corners[1].y ? along(0, 1) : along(1, 2);
      if (one.x < other.x) rows[row - top].push_back({one, other});
      if (other.x < one.x) rows[row - top].push_back({other, one});
    }
  }
}

// Joins neighbouring pieces for as long as no parallax changes by more than `tolerance`.
void join_pieces(std::vector<PhotoPiece>& pieces, float tolerance) {
  std::ranges::sort(pieces, {}, [](const PhotoPiece& piece) { return piece.left.x; });
  std::size_t count = 0;
  // A line from the joined piece's left end may have these slopes.
  glm::vec2 slopes(0);
  for (const PhotoPiece piece : pieces) {
    const auto slopes_from = [&](glm::vec2 start) {
      return (piece.right.y - start.y + glm::vec2(-tolerance, tolerance)) /
             (piece.right.x - start.x);
    };
    if (count > 0 && glm::distance(pieces[count - 1].right, piece.left) < tolerance) {
      const glm::vec2 own = slopes_from(pieces[count - 1].left);
      if (const float slope = (own.x + own.y) / 2; slope >= slopes.x && slope <= slopes.y) {
        slopes = {std::max(slopes.x, own.x), std::min(slopes.y, own.y)};
        pieces[count - 1].right = piece.right;
        continue;
      }
      // The two must meet exactly, or a view might show a crack.
      pieces[count - 1].right = piece.left;
    }
    slopes = slopes_from(piece.left);
    pieces[count++] = piece;
  }
  pieces.resize(count);
}

Rgba8 blank_of(const Style& style) {
  return SrgbTables::get().encode(glm::vec3(style.background), style.background.a > 0 ? 255 : 0);
}

bool suits_photo_rows(const Frame& frame, const Rig& rig, const Style& style,
                      const ViewSink& sink) {
  return frame.photo_aspect > 0 && !frame.draws.empty() && frame.draws.size() <= 4 &&
         rig.lines.size() == 1 && rig.lines[0].rise == 0 && !rig.lines[0].slopes.empty() &&
         sink.wants_colour() && !sink.wants_depth() && !style.linear && style.sharing &&
         style.backdrop.empty();
}

}  // namespace

std::optional<DrawStats> draw_photo_rows(const Frame& frame, const Rig& rig, const Style& style,
                                         ViewSink& sink, const PixelMask& pixel_mask) {
  if (!suits_photo_rows(frame, rig, style, sink)) return std::nullopt;
  const ViewLine& line = rig.lines[0];
  const glm::ivec2 size = rig.view_size;
  std::vector<PhotoLayer> layers;
  glm::vec2 range(infinity, -infinity);
  for (std::size_t i = 0; i < frame.draws.size(); ++i) {
    if (!is_plain_picture(frame.draws[i], style.of_draw(i))) return std::nullopt;
    std::optional<PhotoLayer> layer = photo_layer_of(frame.draws[i], line.focal_plane, size);
    if (!layer) return std::nullopt;
    range = {std::min(range.x, layer->low.z), std::max(range.y, layer->high.z)};
    layers.push_back(std::move(*layer));
  }
  const auto [least, most] = std::ranges::minmax(line.slopes);
  // No view is out by more than a third of a pixel.
  const float steepest = std::max({-least, most, 0.1F});
  const float tolerance = 0.33F / steepest;
  std::vector<std::vector<std::vector<std::uint32_t>>> triangles(layers.size());
  parallel_for(layers.size(),
               [&](std::size_t i) { triangles[i] = triangles_by_band(layers[i], size, steepest); });
  const Rgba8 blank = blank_of(style);
  const LineMask mask(line, 0, size, pixel_mask);
  std::atomic<std::size_t> pixel_count = 0;
  parallel_for((size.y + rows_in_band - 1) / rows_in_band, [&](std::size_t band) {
    const int top = static_cast<int>(band) * rows_in_band;
    std::vector<std::array<std::vector<PhotoPiece>, rows_in_band>> cuts(layers.size());
    for (std::size_t i = 0; i < layers.size(); ++i)
      cut_into_rows(layers[i], triangles[i][band], top, cuts[i]);
    std::vector<PhotoRow> rows(layers.size());
    const std::size_t stride = whole_vectors(size.x) + 2 * max_lanes;
    std::vector<std::uint32_t> pixels(line.slopes.size() * stride);
    std::vector<Run> runs;
    for (int y = top; y < std::min(top + rows_in_band, size.y); ++y) {
      if (!mask.wants_row(y)) continue;
      for (std::size_t i = 0; i < layers.size(); ++i) {
        join_pieces(cuts[i][y - top], tolerance);
        // What is guessed is blurred anyway, and needs fewer places.
        rows[i].places = i == 0 ? 3 : 1;
        rows[i].pieces = cuts[i][y - top];
        fill_photo_row(layers[i], y, range, rows[i]);
      }
      mask.find_runs(y, runs);
      int drawn = -1;
      for (const Run& run : runs) {
        pixel_count += run.end - run.first;
        if (std::exchange(drawn, run.view) == run.view) continue;
        sink.expect(0, 0, run, y);
        draw_photo_view(rows, line.slopes[run.view], blank,
                        std::span(pixels).subspan(run.view * stride, size.x));
      }
      if (runs.empty()) continue;
      sink.take({.view_count = static_cast<int>(line.slopes.size()),
                 .y = y,
                 .stride = static_cast<std::ptrdiff_t>(stride),
                 .colour = reinterpret_cast<const Rgba8*>(pixels.data()),
                 .runs = runs});
    }
  });
  return DrawStats{frame.triangle_count(), pixel_count};
}

}  // namespace epipole::cpu
