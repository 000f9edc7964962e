#include "render/cpu/reuse/cut_out_trimmer.h"

#include <utility>

namespace epipole::cpu {

void CutOutTrimmer::trim(const ShadingContext& context, const Line& line, int sample_row,
                         Segments& masked, Segments& solid) {
  // Alpha is read at the ends of cells, and an edge is placed between two by interpolation.
  constexpr float cells_in_sample = 2;
  const SampleGrid& grid = context.stage->grid;
  const auto longest = static_cast<float>(2 * grid.pixels.x * grid.samples);
  divided_.clear();
  excesses_.clear();
  if (masked.count > 0) {
    fragments_.y.fill(static_cast<float>(sample_row));
    fragments_.weight.fill(1 / static_cast<float>(grid.samples * grid.samples));
  }
  Band::Run run;
  bool is_smooth = false;
  for (std::size_t i = 0, count = std::exchange(masked.count, 0); i < count; ++i) {
    Divided segment{masked.left.at(i), masked.right.at(i), masked.ids[i], 0};
    const auto ends_in = [&](float shift) {
      return glm::vec2(segment.left.x, segment.right.x) +
             shift * glm::vec2(segment.left.parallax, segment.right.parallax);
    };
    const auto width_in = [&](float shift) { return ends_in(shift).y - ends_in(shift).x; };
    // The middle view gives the best mip level for all, unless it sees the segment nearly edge on.
    const auto [low, high] = line.end_shifts;
    const float widest = width_in(high) > width_in(low) ? high : low;
    const float shift =
        width_in((low + high) / 2) > width_in(widest) / 2 ? (low + high) / 2 : widest;
    const glm::vec2 ends = ends_in(shift);
    if (!run.holds(segment.id)) {
      run = context.band->run_of(segment.id);
      is_smooth = run.surface->has_smooth_texels();
      if (run.surface != fragments_.surface) flush(context);
      fragments_.surface = run.surface;
    }
    if (!is_smooth || !(std::abs(ends.y - ends.x) < longest)) {
      masked.add(segment.left, segment.right, segment.id);
      continue;
    }
    segment.cells = 1 + static_cast<int>(std::max(ends.y - ends.x, 0.0F) * cells_in_sample);
    test_cells(context, segment, ends, shift / grid.scale.x);
    divided_.push_back(segment);
  }
  flush(context);
  keep_passed(solid);
}

void CutOutTrimmer::test_cells(const ShadingContext& context, const Divided& segment,
                               glm::vec2 ends, float slope) {
  // Exactly at a triangle's edge, a texture may already have wrapped round.
  constexpr float inset = 0.1F;
  const float last = static_cast<float>(segment.cells) - inset;
  const float step = (ends.y - ends.x) / static_cast<float>(segment.cells);
  for (int cell = 0; cell <= segment.cells; ++cell) {
    const std::size_t at = fragments_.count++;
    fragments_.ids[at] = segment.id;
    fragments_.x[at] = ends.x + std::clamp(static_cast<float>(cell), inset, last) * step;
    fragments_.slope[at] = slope;
    if (at + 1 == Fragments::batch) flush(context);
  }
}

void CutOutTrimmer::flush(const ShadingContext& context) {
  if (fragments_.count == 0) return;
  test_alpha(context, fragments_, shades_);
  excesses_.insert(excesses_.end(), shades_.alpha.data(),
                   &shades_.alpha[std::exchange(fragments_.count, 0)]);
}

void CutOutTrimmer::keep_passed(Segments& solid) const {
  solid.clear((excesses_.size() + divided_.size()) / 2);
  const float* excess = excesses_.data();
  for (const auto& [left, right, id, cells] : divided_) {
    // The segment's own ends are kept exactly, so that no crack opens between triangles.
    Projected start = left;
    for (int cell = 0; cell < cells; ++cell, ++excess) {
      if ((excess[0] >= 0) == (excess[1] >= 0)) continue;
      const float part = (static_cast<float>(cell) + excess[0] / (excess[0] - excess[1])) /
                         static_cast<float>(cells);
      const Projected edge{glm::mix(left.x, right.x, part), 0,
                           glm::mix(left.parallax, right.parallax, part),
                           glm::mix(left.nearness, right.nearness, part)};
      if (excess[0] >= 0) solid.add(start, edge, id);
      start = edge;
    }
    if (*excess++ >= 0) solid.add(start, right, id);
  }
}

}  // namespace epipole::cpu
