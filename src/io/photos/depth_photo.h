#pragma once

#include "epipole/image.h"

namespace epipole {

/// Holds a photo with either its depth or the other eye's picture.
struct DepthPhoto {
  /// In a pair, this is the left eye's picture.
  Image colour{};
  Image right{};
  /// Nearness rises in step with one over the distance, in any unit. It is NaN where it is not
  /// known. It covers the whole photo, at any resolution.
  Raster<float> nearness{};
  /// A smaller range of nearness is stretched only as far as this one, or a codec's noise would
  /// tear the surfaces.
  float min_range = 0;
  /// A pixel's width over its height.
  double pixel_aspect = 1;
  /// The camera's focal length in heights of the photo, or 0 if that is not known. With one,
  /// nearness is one over the distance in metres.
  double focal_length = 0;
};

/// Says where the depth is in a picture that has it beside its colours.
enum class DepthSide : std::uint8_t { right, left, bottom, top };

bool is_grey(const Image& picture);
/// Returns the standard deviation of the grey levels.
double contrast_of(const Image& picture);

/// Finds the half of a picture that is grey and smooth. Throws Error if none is grey.
DepthSide depth_side_of(const Image& picture);
/// These take a picture apart. In the first, white is near. Throw Error if it is too small.
DepthPhoto split_rgbd(const Image& picture, DepthSide side, bool is_squeezed = false);
/// A pair of 16:9 in all counts as squeezed, as that is how 3D televisions take it.
DepthPhoto split_pair(const Image& picture, bool is_squeezed = false);

/// Returns the green of a picture, from 0 to 1.
Raster<float> nearness_of(const Image& grey);

/// Swaps near and far.
void invert(DepthPhoto& photo);

}  // namespace epipole
