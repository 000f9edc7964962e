#include "io/image/colour_transform.h"

#include <lcms2.h>

#include <algorithm>
#include <array>
#include <glm/gtc/type_precision.hpp>
#include <map>

#include "base/parallel.h"

namespace epipole {
namespace {

using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;

/// Holds the primaries and the white point of a colour space.
struct Primaries {
  cmsCIExyYTRIPLE colours;
  // The default white is D65.
  cmsCIExyY white{0.3127, 0.329, 1};
};

// These values are from table 2 of ITU-T H.273.
constexpr Primaries bt709{{{0.64, 0.33, 1}, {0.3, 0.6, 1}, {0.15, 0.06, 1}}};
constexpr Primaries smpte170{{{0.63, 0.34, 1}, {0.31, 0.595, 1}, {0.155, 0.07, 1}}};
constexpr Primaries display_p3{{{0.68, 0.32, 1}, {0.265, 0.69, 1}, {0.15, 0.06, 1}}};

Profile profile_of(const Primaries& primaries, bool has_srgb_curve) {
  constexpr std::array srgb{2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
  const std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)> curve(
      cmsBuildParametricToneCurve(nullptr, has_srgb_curve ? 4 : 1, srgb.data()), cmsFreeToneCurve);
  const std::array curves{curve.get(), curve.get(), curve.get()};
  return {cmsCreateRGBProfile(&primaries.white, &primaries.colours, curves.data()),
          cmsCloseProfile};
}

std::shared_ptr<const ColourTransform> transform_between(const Profile& from, const Profile& to) {
  // Grey comes as three equal channels, of which the first is read.
  constexpr cmsUInt32Number grey_in_rgba =
      COLORSPACE_SH(PT_GRAY) | CHANNELS_SH(1) | EXTRA_SH(3) | BYTES_SH(1);
  cmsHTRANSFORM transform = cmsCreateTransform(
      from.get(), cmsGetColorSpace(from.get()) == cmsSigGrayData ? grey_in_rgba : TYPE_RGBA_8,
      to.get(), TYPE_RGBA_8, INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_BLACKPOINTCOMPENSATION);
  return transform == nullptr ? nullptr : std::make_shared<ColourTransform>(transform);
}

// The many sRGB profiles in use differ only by rounding.
bool changes_nothing(const ColourTransform& transform) {
  constexpr int steps = 6;
  Image before({steps * steps * steps, 1});
  for (int i = 0; i < before.width(); ++i) {
    const glm::u8vec3 bytes =
        glm::ivec3(i, i / steps, i / steps / steps) % steps * (255 / (steps - 1));
    before.at(i, 0) = {bytes.r, bytes.g, bytes.b};
  }
  Image after = before;
  transform.apply(after);
  return std::ranges::equal(before.pixels(), after.pixels(), [](Rgba8 a, Rgba8 b) {
    return std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)}) <= 2;
  });
}

}  // namespace

ColourTransform::ColourTransform(void* transform) : transform_(transform, cmsDeleteTransform) {}

std::shared_ptr<const ColourTransform> ColourTransform::from_profile(std::string_view profile) {
  if (profile.empty()) return nullptr;
  const Profile own(cmsOpenProfileFromMem(profile.data(), profile.size()), cmsCloseProfile);
  if (!own) return nullptr;
  auto transform = transform_between(own, {cmsCreate_sRGBProfile(), cmsCloseProfile});
  return !transform || changes_nothing(*transform) ? nullptr : transform;
}

std::shared_ptr<const ColourTransform> ColourTransform::from_primaries(std::string_view name,
                                                                       bool has_srgb_curve) {
  static const std::map<std::string_view, Primaries> known{
      {"bt2020", {{{0.708, 0.292, 1}, {0.17, 0.797, 1}, {0.131, 0.046, 1}}}},
      {"bt470bg", {{{0.64, 0.33, 1}, {0.29, 0.6, 1}, {0.15, 0.06, 1}}}},
      {"bt470m", {{{0.67, 0.33, 1}, {0.21, 0.71, 1}, {0.14, 0.08, 1}}, {0.31, 0.316, 1}}},
      {"smpte170m", smpte170},
      {"smpte240m", smpte170},
      {"smpte431", {display_p3.colours, {0.314, 0.351, 1}}},
      {"smpte432", display_p3}};
  const auto found = known.find(name);
  if (found == known.end()) return nullptr;
  return transform_between(profile_of(found->second, has_srgb_curve),
                           profile_of(bt709, has_srgb_curve));
}

void ColourTransform::apply(Image& image) const {
  parallel_rows(image.height(), [&](int y) {
    cmsDoTransform(transform_.get(), image.row(y), image.row(y), image.width());
  });
}

}  // namespace epipole
