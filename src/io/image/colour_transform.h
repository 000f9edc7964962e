#pragma once

#include <memory>
#include <string_view>

#include "epipole/image.h"

namespace epipole {

/// Brings pixels to sRGB through Little CMS. Colours outside its gamut are clipped, and alpha is
/// kept. Several threads may use one at once.
class ColourTransform {
 public:
  /// Makes a transform from an ICC profile for RGB or grey. It is null if the profile is as good as
  /// sRGB, is for inks, or cannot be read, as viewers too then show the numbers as they are.
  static std::shared_ptr<const ColourTransform> from_profile(std::string_view profile);

  /// Makes a transform for video, from ffmpeg's name of its primaries. The transfer curve stays as
  /// it is: sRGB's, or else BT.1886's. It is null for BT.709, which has sRGB's primaries, and for
  /// an unknown name.
  static std::shared_ptr<const ColourTransform> from_primaries(std::string_view name,
                                                               bool has_srgb_curve);

  /// Takes over a handle of Little CMS.
  explicit ColourTransform(void* transform);

  void apply(Image& image) const;

 private:
  std::unique_ptr<void, void (*)(void*)> transform_;
};

}  // namespace epipole
