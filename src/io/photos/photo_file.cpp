#include "io/photos/photo_file.h"

#include "base/fail.h"
#include "base/text.h"
#include "io/image/codecs.h"
#include "io/image/depth_map.h"
#include "io/image/heif.h"
#include "io/image/mats.h"
#include "io/image/photo.h"
#include "io/photos/jpeg_depth.h"
#include "platform/file.h"

namespace epipole {
namespace {

// No display has larger views, and a phone's full size would take most of the time.
constexpr int max_photo_side = 2048;
constexpr float unknown_nearness = std::numeric_limits<float>::quiet_NaN();

// Black is the farthest depth if the levels run down to it, and otherwise marks what is not known.
Raster<float> nearness_of_8_bits(const Image& grey) {
  std::array<std::size_t, 256> counts{};
  for (const Rgba8 pixel : grey.pixels()) ++counts[pixel.g];
  Raster<float> nearness = nearness_of(grey);
  const bool has_gap = std::all_of(&counts[1], &counts[9], [](std::size_t n) { return n == 0; });
  if (has_gap && counts[0] < grey.pixels().size() / 8)
    std::ranges::replace(nearness.pixels(), 0.0F, unknown_nearness);
  return nearness;
}

Raster<float> read_nearness(const PhotoHints& hints) {
  const std::string& path = hints.depth_map;
  if (!holds_distances(within(path, [&] { return read_file(path); }))) {
    if (hints.focal_length > 0)
      fail("{}: a focal length needs distances, as a 16-bit PNG or an EXR", path);
    const Image picture = read_photo(path).image;
    if (!is_grey(picture)) fail("{}: a depth map must be grey, and this is in colour", path);
    return nearness_of_8_bits(picture);
  }
  Raster<float> values = read_depth_map(path, 1);
  // Programs that guess depth stretch it to white, and make white near. Cameras write distances,
  // which stay far below that, though some mark what they miss with white itself.
  const bool is_guessed = hints.focal_length == 0 && extension_of(path) != ".exr" &&
                          std::ranges::any_of(values.pixels(), [](float value) {
                            return value > 60000 && value < 65535;
                          });
  const float none = is_guessed || extension_of(path) == ".exr" ? 0 : unknown_nearness;
  const auto steps = static_cast<float>(extension_of(path) == ".exr" ? 1 : 1 / hints.depth_scale);
  for (float& value : values.pixels())
    value = std::isinf(value) ? none : is_guessed ? value : steps / value;
  return values;
}

Raster<float> nearness_of(const GoogleDepth& depth, int orientation) {
  Raster<float> values = nearness_of(upright(decode_image(depth.picture, false), orientation));
  const auto span = static_cast<float>(depth.far_over_near - 1);
  for (float& value : values.pixels()) value = span > 0 ? 1 / (1 + value * span) : -value;
  return values;
}

DepthPhoto decode_depth_photo(std::string_view bytes, const PhotoHints& hints) {
  if (hints.is_rgbd || hints.is_pair || !hints.depth_map.empty()) {
    Image picture = decode_photo(bytes).image;
    if (!hints.depth_map.empty()) return {std::move(picture)};
    if (hints.is_rgbd) return split_rgbd(picture, depth_side_of(picture), hints.is_squeezed);
    if (!is_heif(bytes) && !right_eye_in(bytes)) {
      DepthPhoto pair = split_pair(picture, hints.is_squeezed);
      if (is_grey(pair.colour) != is_grey(pair.right))
        fail(
            "only one half of it is grey, so it is no stereo pair; if that is depth, add --as "
            "rgbd");
      return pair;
    }
  }
  if (is_heif(bytes)) {
    auto [colour, right, depth] = decode_heif(bytes, true);
    return {std::move(colour), std::move(right), nearness_of(depth)};
  }
  Photo photo = decode_photo(bytes);
  if (const auto right = right_eye_in(bytes))
    return {std::move(photo.image), upright(decode_image(*right), photo.orientation)};
  const auto depth = google_depth_in(bytes);
  return {
      std::move(photo.image), {}, depth ? nearness_of(*depth, photo.orientation) : Raster<float>()};
}

}  // namespace

DepthPhoto read_depth_photo(const std::string& path, const PhotoHints& hints) {
  DepthPhoto photo = within(path, [&] { return decode_depth_photo(read_file(path), hints); });
  if (!hints.depth_map.empty()) {
    photo.nearness = read_nearness(hints);
    photo.focal_length = hints.focal_length / photo.colour.height();
    const glm::dvec2 scale = glm::dvec2(photo.nearness.size()) / glm::dvec2(photo.colour.size());
    if (std::abs(scale.x / scale.y - 1) > 0.05)
      fail("{}: it is {}x{}, which is another shape than the photo's {}x{}", hints.depth_map,
           photo.nearness.width(), photo.nearness.height(), photo.colour.width(),
           photo.colour.height());
  }
  if (photo.nearness.empty() && photo.right.empty())
    fail(
        "{}: this photo has no depth. Make a depth map with a program such as Depth Anything, and "
        "name it with --depth-map. If it has its depth or a second eye beside it, add --as rgbd "
        "or --as stereo",
        path);
  if (!photo.right.empty() && photo.right.size() != photo.colour.size())
    fail("{}: the pictures of its two eyes differ in size", path);
  // A JPS is made for crossed eyes.
  if (extension_of(path) == ".jps" && !photo.right.empty()) invert(photo);
  for (Image* const eye : {&photo.colour, &photo.right}) {
    if (std::max(eye->width(), eye->height()) > max_photo_side)
      *eye = reduced_to(mat_of(*eye), max_photo_side);
  }
  return photo;
}

}  // namespace epipole
