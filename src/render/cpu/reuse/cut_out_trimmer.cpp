#include "render/cpu/reuse/cut_out_trimmer.h"

#include <utility>

namespace epipole::cpu {

void CutOutTrimmer::trim(const ShadingContext& context, const Line& line, int sample_row,
                         Segments& masked, Segments& solid) {
  // An edge then lies within a quarter of a sample of its place, even in the widest view.
  constexpr float cells_in_sample = 2;
  const SampleGrid& grid = context.stage->grid;
  const auto longest = static_cast<float>(2 * grid.pixels.x * grid.samples);
  divided_.clear();
  passed_.clear();
  if (masked.count > 0) {
    fragments_.y.fill(static_cast<float>(sample_row));
    fragments_.weight.fill(1 / static_cast<float>(grid.samples * grid.samples));
  }
  Band::Run run;
  for (std::size_t i = 0, count = std::exchange(masked.count, 0); i < count; ++i) {
    Divided segment{masked.left.at(i), masked.right.at(i), masked.ids[i], 0};
    const auto ends_in = [&](std::size_t view) {
      return glm::vec2(segment.left.x, segment.right.x) +
             line.end_shifts[view] * glm::vec2(segment.left.parallax, segment.right.parallax);
    };
    const std::size_t widest = ends_in(1).y - ends_in(1).x > ends_in(0).y - ends_in(0).x ? 1 : 0;
    const glm::vec2 ends = ends_in(widest);
    if (!(std::abs(ends.y - ends.x) < longest)) {
      masked.add(segment.left, segment.right, segment.id);
      continue;
    }
    if (!run.holds(segment.id)) {
      run = context.band->run_of(segment.id);
      if (run.surface != fragments_.surface) flush(context);
      fragments_.surface = run.surface;
    }
    segment.cells = 1 + static_cast<int>(std::max(ends.y - ends.x, 0.0F) * cells_in_sample);
    test_cells(context, segment, ends, line.end_slopes[widest]);
    divided_.push_back(segment);
  }
  flush(context);
  keep_passed(solid);
}

void CutOutTrimmer::test_cells(const ShadingContext& context, const Divided& segment,
                               glm::vec2 ends, float slope) {
  const float step = (ends.y - ends.x) / static_cast<float>(segment.cells);
  for (int cell = 0; cell < segment.cells; ++cell) {
    const std::size_t at = fragments_.count++;
    fragments_.ids[at] = segment.id;
    fragments_.x[at] = ends.x + (static_cast<float>(cell) + 0.5F) * step;
    fragments_.slope[at] = slope;
    if (at + 1 == Fragments::batch) flush(context);
  }
}

void CutOutTrimmer::flush(const ShadingContext& context) {
  if (fragments_.count == 0) return;
  find_alpha(context, fragments_, shades_);
  const std::size_t known = passed_.size();
  const std::size_t count = std::exchange(fragments_.count, 0);
  passed_.resize(known + count);
  std::ranges::transform(
      std::span(shades_.alpha).first(count), &passed_[known],
      [least = context.stage->style->min_alpha](float alpha) { return alpha >= least ? 1 : 0; });
}

void CutOutTrimmer::keep_passed(Segments& solid) const {
  solid.clear((passed_.size() + divided_.size()) / 2);
  const std::uint8_t* cells = passed_.data();
  for (const auto& [left, right, id, count] : divided_) {
    const std::uint8_t* const end = cells + count;
    // The segment's own ends are kept exactly, so that no crack opens between triangles.
    const auto point_at = [&, &from = left, &to = right](const std::uint8_t* cell) -> Projected {
      if (cell == end) return to;
      const float part = static_cast<float>(cell - cells) / static_cast<float>(end - cells);
      return {from.x + (to.x - from.x) * part, 0,
              from.parallax + (to.parallax - from.parallax) * part,
              from.nearness + (to.nearness - from.nearness) * part};
    };
    for (const std::uint8_t* first = std::find(cells, end, 1); first != end;) {
      const std::uint8_t* const last = std::find(first, end, 0);
      solid.add(point_at(first), point_at(last), id);
      first = std::find(last, end, 1);
    }
    cells = end;
  }
}

}  // namespace epipole::cpu
