#pragma once

#include "epipole/scene.h"
#include "io/photos/depth_photo.h"

namespace epipole {

/// Says how a photo's nearness becomes depth. All three are in the nearness's own unit, which for a
/// pair is pixels of the working size.
struct NearnessRange {
  float far = 0;
  float near = 1;
  /// This lies on the focal plane.
  float subject = 0.5F;
};

/// Makes scenes of photos. The first sets the range, so that the depth of a clip does not pump.
class ReliefMaker {
 public:
  /// From far to near, a point's FocalPlane::parallax() changes by this much.
  static constexpr float whole_parallax = 0.7F;

  /// Depth is worked out at a size of at most `max_side` pixels. The usual one is finer than a
  /// panel's views.
  explicit ReliefMaker(int max_side = 768) : max_side_(max_side) {}

  /// Returns a frame whose viewpoint sees just the photo, 2 m high at the focal plane unless its
  /// true size is known.
  Frame frame_of(DepthPhoto photo);
  /// There must have been a frame.
  [[nodiscard]] const NearnessRange& range() const { return *range_; }

 private:
  int max_side_;
  std::optional<NearnessRange> range_;
};

}  // namespace epipole
