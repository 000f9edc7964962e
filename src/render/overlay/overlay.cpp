#include "render/overlay/overlay.h"

#include <algorithm>
#include <cmath>

#include "render/simd/buffer.h"

namespace epipole {

Overlay::Overlay(std::vector<OverlayLine> lines, const Rig& rig) : lines_(std::move(lines)) {
  for (const OverlayLine& line : lines_) {
    std::vector<Row>& rows = rows_.emplace_back(rig.view_size.y);
    for (const Segment& segment : line.segments) add(segment, rows);
    for (const Sprite& sprite : line.sprites) add(sprite, rows);
  }
}

void Overlay::add(const Segment& segment, std::vector<Row>& rows) {
  const auto row_at = [&](float y) {
    return static_cast<int>(std::clamp(y + 0.5F, 0.0F, static_cast<float>(rows.size())));
  };
  const auto [top, bottom] = std::minmax(segment.from.y, segment.to.y);
  const float reach = (segment.width + 1) / 2;
  const glm::vec2 from_x(segment.from.x, segment.from.z);
  const glm::vec2 way_x = glm::vec2(segment.to.x, segment.to.z) - from_x;
  const float way_y = segment.to.y - segment.from.y;
  for (int y = row_at(top - reach), end = row_at(bottom + reach); y < end; ++y) {
    const float from_y = segment.from.y - static_cast<float>(y) - 0.5F;
    const glm::vec2 parts = glm::clamp(
        glm::vec2(-reach - from_y, reach - from_y) / (way_y == 0 ? 1e-9F : way_y), 0.0F, 1.0F);
    rows[y].crossings.push_back({from_x, way_x, from_x + way_x * parts.x, from_x + way_x * parts.y,
                                 from_y, way_y, reach, segment.depth_bias, segment.colour});
  }
  needs_depth_ |= std::isfinite(segment.depth_bias);
}

void Overlay::add(const Sprite& sprite, std::vector<Row>& rows) {
  const Image& picture = *sprite.picture;
  const std::size_t stride = picture.width() + cpu::max_lanes;
  const auto [entry, is_new] =
      padded_.try_emplace(&picture, stride * picture.height() + cpu::max_lanes, Rgba8{0, 0, 0, 0});
  Rgba8* const padded = &entry->second[cpu::max_lanes];
  for (int y = 0; is_new && y < picture.height(); ++y)
    std::copy_n(picture.row(y), picture.width(), padded + y * stride);
  const int bottom = std::min(sprite.top + picture.height(), static_cast<int>(rows.size()));
  for (int y = std::max(sprite.top, 0); y < bottom; ++y) {
    const Rgba8* const pixels = padded + (y - sprite.top) * stride;
    int first = 0;
    int end = picture.width();
    while (first < end && pixels[first].a == 0) ++first;
    while (first < end && pixels[end - 1].a == 0) --end;
    if (first < end)
      rows[y].strips.push_back(
          {pixels + first, end - first, sprite.left + static_cast<float>(first), sprite.shift});
  }
}

void OverlaySink::take(const ViewRow& row) {
  const auto& [crossings, strips] = overlay_.rows_[row.line][row.y];
  if (crossings.empty() && strips.empty()) return sink_.take(row);
  const int width = rig_.view_size.x;
  const ViewLine& line = rig_.lines[row.line];
  const OverlayRow own{crossings, strips, is_opaque_,
                       static_cast<float>(line.focal_plane.perspective),
                       static_cast<float>(width / (2 * line.focal_plane.aspect))};
  const auto blend_into = [&](const Run& run, const Run& drawn, Rgba8* out) {
    const float* const depths = row.depth == nullptr ? nullptr : row.depth + run.view * row.stride;
    return blend(own, {line.slopes[run.view], row.colours_of(run), depths, drawn, row.blank}, run,
                 out);
  };
  thread_local cpu::Buffer<Rgba8> pixels;
  ViewRow blended = row;
  if (!sink_.takes_views_apart()) {
    pixels.reserve(row.view_count * row.stride + width);
    std::vector<Run> drawn(row.drawn.begin(), row.drawn.end());
    row.for_each_run(width, [&](const Run& run) {
      Run whole = run;
      Run& part = drawn.empty() ? whole : drawn[run.view - drawn[0].view];
      part = blend_into(run, part, &pixels[run.view * row.stride]);
    });
    blended.colour = pixels.data();
    blended.drawn = drawn;
    return sink_.take(blended);
  }
  // One view at a time stays in the fastest cache. With no stride, every view's row is that one.
  pixels.reserve(width);
  blended.colour = pixels.data();
  blended.stride = 0;
  row.for_each_run(width, [&](const Run& run) {
    const Run drawn = blend_into(
        run, row.drawn.empty() ? run : row.drawn[run.view - row.drawn[0].view], pixels.data());
    blended.runs = {&run, 1};
    if (!row.drawn.empty()) blended.drawn = {&drawn, 1};
    if (row.depth != nullptr) blended.depth = row.depth + run.view * row.stride;
    sink_.take(blended);
  });
}

}  // namespace epipole
