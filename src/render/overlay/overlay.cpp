#include "render/overlay/overlay.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace epipole {
namespace {

// Two channels are multiplied at once, and the compiler spreads the loop over lanes.
void blend_over_opaque(const Rgba8* __restrict from, Rgba8* __restrict to, int count) {
  for (int x = 0; x < count; ++x) {
    const auto top = std::bit_cast<std::uint32_t>(from[x]);
    const auto under = std::bit_cast<std::uint32_t>(to[x]);
    const std::uint32_t clear = 255 - (top >> 24U);
    const auto dimmed = [clear](std::uint32_t pair) {
      const std::uint32_t product = (pair & 0xFF00FFU) * clear + 0x800080U;
      return (product + (product >> 8U & 0xFF00FFU)) & 0xFF00FF00U;
    };
    to[x] = std::bit_cast<Rgba8>(top + (dimmed(under) >> 8U) + dimmed(under >> 8U));
  }
}

// The colours under the overlay are not multiplied by their alpha.
void blend_over_clear(const Rgba8* from, Rgba8* to, int count) {
  for (int x = 0; x < count; ++x) {
    if (from[x].a == 0) continue;
    const glm::vec4 top(from[x].r, from[x].g, from[x].b, from[x].a);
    const float weight = static_cast<float>(to[x].a) / 255 * (1 - top.a / 255);
    const glm::vec4 sum = top + glm::vec4(to[x].r, to[x].g, to[x].b, 255) * weight;
    const glm::u8vec4 bytes =
        glm::min(glm::vec4(glm::vec3(sum) * 255.0F / sum.a, sum.a) + 0.5F, 255.0F);
    to[x] = {bytes.r, bytes.g, bytes.b, bytes.a};
  }
}

int pixel_within(float x, int first, int end) {
  return static_cast<int>(std::clamp(x, static_cast<float>(first), static_cast<float>(end)));
}

}  // namespace

Overlay::Overlay(std::vector<OverlayLine> lines, const Rig& rig) : lines_(std::move(lines)) {
  const int height = rig.view_size.y;
  for (const OverlayLine& line : lines_) {
    std::vector<Row>& rows = rows_.emplace_back(height);
    for (const Segment& segment : line.segments) {
      const auto [top, bottom] = std::minmax(segment.from.y, segment.to.y);
      const float reach = (segment.width + 1) / 2;
      const int end = pixel_within(bottom + reach + 0.5F, 0, height);
      for (int y = pixel_within(top - reach + 0.5F, 0, height); y < end; ++y)
        rows[y].segments.push_back(&segment);
      needs_depth_ |= std::isfinite(segment.depth_bias);
    }
    for (const auto& [picture, left, top, shift] : line.sprites) {
      for (int y = std::max(top, 0); y < std::min(top + picture->height(), height); ++y) {
        const Rgba8* const pixels = picture->row(y - top);
        int first = 0;
        int end = picture->width();
        while (first < end && pixels[first].a == 0) ++first;
        while (first < end && pixels[end - 1].a == 0) --end;
        if (first < end)
          rows[y].strips.push_back(
              {pixels + first, end - first, left + static_cast<float>(first), shift});
      }
    }
  }
}

Run OverlaySink::blend(const ViewRow& row, const Run& run, Rgba8* pixels) const {
  const ViewLine& line = rig_.lines[row.line];
  const float slope = line.slopes[run.view];
  const Overlay::Row& own = overlay_.rows_[row.line][row.y];
  const auto over = is_opaque_ ? blend_over_opaque : blend_over_clear;
  std::copy(row.colours_of(run) + run.first, row.colours_of(run) + run.end, pixels + run.first);
  Run changed{run.view, run.end, run.first};
  const auto note = [&](int first, int end) {
    changed = {run.view, std::min(changed.first, first), std::max(changed.end, end)};
  };

  const auto pixels_in_unit = static_cast<float>(rig_.view_size.x / (2 * line.focal_plane.aspect));
  const auto perspective = static_cast<float>(line.focal_plane.perspective);
  for (const Segment* const segment : own.segments) {
    const glm::vec2 from(segment->from.x + slope * segment->from.z,
                         segment->from.y - static_cast<float>(row.y) - 0.5F);
    const glm::vec2 way(segment->to.x + slope * segment->to.z - from.x,
                        segment->to.y - segment->from.y);
    const float per_square = 1 / (glm::dot(way, way) + 1e-9F);
    const float reach = (segment->width + 1) / 2;
    // This is the part of the segment that lies within reach of the row.
    const glm::vec2 parts = glm::clamp(
        glm::vec2(-reach - from.y, reach - from.y) / (way.y == 0 ? 1e-9F : way.y), 0.0F, 1.0F);
    const glm::vec2 columns = from.x + way.x * parts;
    const int first =
        pixel_within(std::min(columns.x, columns.y) - reach + 0.5F, run.first, run.end);
    const int end = pixel_within(std::max(columns.x, columns.y) + reach + 0.5F, run.first, run.end);
    if (first < end) note(first, end);
    const Rgba8 colour = segment->colour;
    for (int x = first; x < end; ++x) {
      const glm::vec2 offset(static_cast<float>(x) + 0.5F - from.x, -from.y);
      const float part = std::clamp(glm::dot(offset, way) * per_square, 0.0F, 1.0F);
      const float coverage = std::min(reach - glm::length(offset - way * part), 1.0F);
      if (coverage <= 0) continue;
      const float z = row.depth != nullptr ? row.depth[run.view * row.stride + x] : no_depth;
      if (z != no_depth && -z / (1 - z * perspective) * pixels_in_unit + segment->depth_bias <
                               std::lerp(segment->from.z, segment->to.z, part))
        continue;
      const glm::u8vec4 ink = glm::vec4(colour.r, colour.g, colour.b, 255) *
                              (coverage * static_cast<float>(colour.a) / 255);
      const Rgba8 top{ink.r, ink.g, ink.b, ink.a};
      is_opaque_ ? blend_over_opaque(&top, pixels + x, 1) : blend_over_clear(&top, pixels + x, 1);
    }
  }

  for (const Overlay::Strip& strip : own.strips) {
    // Whole pixels keep the text sharp. The offset makes the conversion round down.
    constexpr int offset = 1 << 16;
    const int left =
        pixel_within(strip.left + slope * strip.shift + (offset + 0.5F), 0, 4 * offset) - offset;
    const int first = std::max(left, run.first);
    const int end = std::min(left + strip.count, run.end);
    if (first >= end) continue;
    over(strip.pixels + (first - left), pixels + first, end - first);
    note(first, end);
  }
  return changed;
}

void OverlaySink::take(const ViewRow& row) {
  const Overlay::Row& own = overlay_.rows_[row.line][row.y];
  if (own.segments.empty() && own.strips.empty()) return sink_.take(row);
  const int width = rig_.view_size.x;
  const auto widen = [](Run& drawn, const Run& changed) {
    if (changed.first >= changed.end) return;
    drawn = drawn.first >= drawn.end ? changed
                                     : Run{changed.view, std::min(drawn.first, changed.first),
                                           std::max(drawn.end, changed.end)};
  };
  thread_local std::vector<Rgba8> pixels;
  ViewRow blended = row;
  if (!sink_.takes_views_apart()) {
    pixels.resize(std::max<std::size_t>(pixels.size(), row.view_count * row.stride + width));
    std::vector<Run> drawn(row.drawn.begin(), row.drawn.end());
    row.for_each_run(width, [&](const Run& run) {
      const Run changed = blend(row, run, &pixels[run.view * row.stride]);
      if (!drawn.empty()) widen(drawn[run.view - drawn[0].view], changed);
    });
    blended.colour = pixels.data();
    blended.drawn = drawn;
    return sink_.take(blended);
  }
  // One view at a time stays in the fastest cache. With no stride, every view's row is that one.
  pixels.resize(std::max<std::size_t>(pixels.size(), width));
  blended.colour = pixels.data();
  blended.stride = 0;
  row.for_each_run(width, [&](const Run& run) {
    const Run changed = blend(row, run, pixels.data());
    Run drawn = row.drawn.empty() ? run : row.drawn[run.view - row.drawn[0].view];
    widen(drawn, changed);
    blended.runs = {&run, 1};
    if (!row.drawn.empty()) blended.drawn = {&drawn, 1};
    if (row.depth != nullptr) blended.depth = row.depth + run.view * row.stride;
    sink_.take(blended);
  });
}

}  // namespace epipole
