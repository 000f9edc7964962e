// These helpers write and read segments a vector at a time. Both may run up to a vector past the
// last segment, into the buffers' padding.
#if defined(EPIPOLE_SEGMENTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EPIPOLE_SEGMENTS_INL_H
#undef EPIPOLE_SEGMENTS_INL_H
#else
#define EPIPOLE_SEGMENTS_INL_H
#endif

#include "render/cpu/raster/slicing.h"
#include "render/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

/// Holds a Projected in each lane, with the row that it has in this line.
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

/// Reads the vector of segments from index `i` on. A sample's nearness is always computed from its
/// span's start by these steps, so it does not depend on which other spans or views there are.
class SegmentReader {
 public:
  /// Holds the columns at which one view sees the segments' ends.
  struct Seen {
    Floats left;
    Floats right;
  };

  HWY_INLINE explicit SegmentReader(const Segments& segments)
      : left_(segments.left), right_(segments.right), ids_(segments.ids.data()) {}

  /// Returns the ends in the view that has this ViewShift::shift.
  [[nodiscard]] HWY_INLINE Seen ends(Floats shift, std::size_t i) const {
    return {hn::MulAdd(shift, load(left_.parallax + i), load(left_.x + i)),
            hn::MulAdd(shift, load(right_.parallax + i), load(right_.x + i))};
  }
  /// Returns the change in nearness from one sample to the next.
  [[nodiscard]] HWY_INLINE Floats step(Floats left, Floats right, std::size_t i) const {
    return (load(right_.nearness + i) - load(left_.nearness + i)) / (right - left);
  }
  /// Returns the nearness at `along` samples from the left end.
  [[nodiscard]] HWY_INLINE Floats nearness(Floats along, Floats step, std::size_t i) const {
    return hn::MulAdd(along, step, load(left_.nearness + i));
  }
  [[nodiscard]] HWY_INLINE Ints ids(std::size_t i) const { return load(ids_ + i); }

 private:
  // Holds plain pointers, which the compiler can keep in registers across the vector stores.
  struct Ends {
    explicit Ends(const Segments::Ends& ends)
        : x(ends.x.data()), parallax(ends.parallax.data()), nearness(ends.nearness.data()) {}

    const float* x;
    const float* parallax;
    const float* nearness;
  };

  Ends left_;
  Ends right_;
  const TriangleId* ids_;
};

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
