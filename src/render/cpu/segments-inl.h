// Writes segments from vectors.
#if defined(EPIPOLE_RENDER_CPU_SEGMENTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EPIPOLE_RENDER_CPU_SEGMENTS_INL_H
#undef EPIPOLE_RENDER_CPU_SEGMENTS_INL_H
#else
#define EPIPOLE_RENDER_CPU_SEGMENTS_INL_H
#endif

#include "render/cpu/lanes-inl.h"
#include "render/cpu/slicing.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

/// A Projected for each lane, with its row in this line.
struct Point {
  Floats x;
  Floats row;
  Floats parallax;
  Floats nearness;
};

HWY_INLINE void append_end(const Point& point, Mask chosen, std::size_t at, Segments::Ends& ends) {
  append(point.x, chosen, &ends.x[at]);
  append(point.parallax, chosen, &ends.parallax[at]);
  append(point.nearness, chosen, &ends.nearness[at]);
}

HWY_INLINE std::size_t append_segments(const Point& from, const Point& to, Ints ids, Mask chosen,
                                       std::size_t at, Segments& segments) {
  append_end(from, chosen, at, segments.left);
  append_end(to, chosen, at, segments.right);
  append(ids, chosen, &segments.ids[at]);
  return at + hn::CountTrue(df, chosen);
}

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
