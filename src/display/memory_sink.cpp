#include <algorithm>
#include <cassert>

#include "base/fail.h"
#include "display/views.h"

namespace epipole {
namespace {

template <class Pixel>
bool any_has(std::span<const ViewMemory> views, Pixel* ViewMemory::*pixels) {
  return std::ranges::any_of(views,
                             [&](const ViewMemory& view) { return view.*pixels != nullptr; });
}

}  // namespace

MemorySink::MemorySink(std::span<const ViewMemory> views) : views_(views) {
  if (any_has(views, &ViewMemory::colour) && any_has(views, &ViewMemory::linear))
    fail<OptionError>("views are drawn as sRGB or as linear colour, and not as both at once");
}

bool MemorySink::wants_depth() const { return any_has(views_, &ViewMemory::distance); }
bool MemorySink::wants_linear() const { return any_has(views_, &ViewMemory::linear); }

bool MemorySink::wants_colour() const {
  return wants_linear() || any_has(views_, &ViewMemory::colour);
}

void MemorySink::begin(const Rig& rig) {
  if (std::ssize(views_) != rig.view_count())
    fail<OptionError>("the rig has {} views, but there is memory for {}", rig.view_count(),
                      views_.size());
  for (const ViewMemory& view : views_) {
    if (view.stride != 0 && std::abs(view.stride) < rig.view_size.x)
      fail<OptionError>("a stride of {} pixels is less than the views' width of {}", view.stride,
                        rig.view_size.x);
  }
  rig_ = &rig;
}

void MemorySink::take(const ViewRow& row) {
  assert(rig_ != nullptr && "begin() comes first");
  const int width = rig_->view_size.x;
  const FocalPlane& focal_plane = rig_->lines[row.line].focal_plane;
  row.for_each_run(width, [&](const Run& run) {
    const ViewMemory& view = views_[row.first_view + run.view];
    const std::ptrdiff_t from = run.view * row.stride + run.first;
    const std::ptrdiff_t to = row.y * (view.stride == 0 ? width : view.stride) + run.first;
    const int count = run.end - run.first;
    if (view.colour != nullptr) std::copy_n(row.colour + from, count, view.colour + to);
    if (view.linear != nullptr) std::copy_n(row.linear + from, count, view.linear + to);
    for (int x = 0; view.distance != nullptr && x < count; ++x)
      view.distance[to + x] = distance_of(row.depth[from + x], focal_plane);
  });
}

}  // namespace epipole
