#include "pipeline/budget/draw_allowance.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "scene/geometry/primitives.h"

namespace epipole {
namespace {

double weight_of(const Draw& draw) {
  // Any draw costs about as much as this many triangles, however small it is.
  constexpr double overhead = 100;
  return static_cast<double>(corner_count(*draw.mesh)) / geometry_of(*draw.mesh).corners + overhead;
}

}  // namespace

std::size_t DrawAllowance::thin(Frame& frame) {
  std::vector<std::size_t> order(frame.draws.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{},
                           [&](std::size_t i) { return frame.draws[i].priority; });
  kept_ = needed_ = next_ = 0;
  std::size_t dropped = 0;
  for (const std::size_t i : order) {
    Draw& draw = frame.draws[i];
    const double weight = weight_of(draw);
    const bool needed = draw.priority == critical_priority || needed_ == 0;
    if (needed) needed_ += weight;
    if (needed || (dropped == 0 && kept_ + weight <= allowance_)) {
      kept_ += weight;
      continue;
    }
    if (dropped++ == 0) next_ = weight;
    draw.mesh = nothing_;
  }
  return dropped;
}

bool DrawAllowance::shed(double milliseconds) {
  if (milliseconds <= target_ || kept_ <= needed_) return false;
  allowance_ = std::max(needed_, kept_ * 0.9 * target_ / milliseconds);
  return true;
}

void DrawAllowance::note(double milliseconds) {
  // A frame is quick if it takes less than this part of the target.
  constexpr double quick_share = 0.7;
  constexpr int max_patience = 512;
  slow_frames_ = milliseconds > target_ ? slow_frames_ + 1 : 0;
  quick_frames_ = milliseconds < quick_share * target_ ? quick_frames_ + 1 : 0;
  if (slow_frames_ >= 2 && shed(milliseconds)) {
    slow_frames_ = 0;
    patience_ =
        std::exchange(has_restored_, false) ? std::min(2 * patience_, max_patience) : patience_;
  }
  if (quick_frames_ < patience_ || next_ == 0) return;
  quick_frames_ = 0;
  if (std::exchange(has_restored_, true)) patience_ = min_patience;
  allowance_ = std::max(kept_ + next_, kept_ * std::min(0.85 * target_ / milliseconds, 2.0));
}

}  // namespace epipole
