#include "ar/composite/occluder_files.h"

#include "base/fail.h"
#include "io/image/depth_map.h"
#include "io/image/mats.h"
#include "jobs/outputs/output_names.h"

namespace epipole::ar {
namespace {

void check_shape(const std::string& name, glm::ivec2 size, glm::ivec2 footage) {
  if (std::abs(1.0 * size.x * footage.y / size.y / footage.x - 1) > 0.02)
    fail("{}: it is {}x{}, which is another shape than the footage's {}x{}", name, size.x, size.y,
         footage.x, footage.y);
}

}  // namespace

OccluderFiles::OccluderFiles(const Occluders& occluders, glm::ivec2 size, Outputs& outputs)
    : occluders_(occluders), size_(size) {
  outputs.add_inputs({occluders.mask, occluders.depth_map});
  if (!occluders.mask.empty() && !names_a_picture(occluders.mask))
    mask_video_.emplace(occluders.mask);
}

std::optional<std::string> OccluderFiles::file_of(const std::string& pattern) {
  if (pattern.empty()) return std::nullopt;
  RenderJob job;
  job.output = std::filesystem::path(pattern).replace_extension(".png");
  const OutputNames names(job);
  if (!names.is_numbered()) return frame_ == 0 ? std::optional(pattern) : std::nullopt;
  const auto name = [&](std::size_t number) {
    return std::filesystem::path(names.name(number, 0))
        .replace_extension(std::filesystem::path(pattern).extension())
        .string();
  };
  // Epipole numbers frames from 0, and ffmpeg from 1.
  std::error_code ignored;
  return name(frame_ + (std::filesystem::exists(name(0), ignored) ? 0 : 1));
}

void OccluderFiles::take_mask(const Image& picture) {
  check_shape(occluders_.mask, picture.size(), size_);
  cv::Mat alpha;
  cv::extractChannel(mat_of(picture), alpha, 3);
  // A cut-out hides the model where it is opaque, whatever its colour.
  const bool is_cut_out = cv::countNonZero(alpha != 255) > 0;
  mask_ = Raster<std::uint8_t>(size_);
  cv::Mat levels = is_cut_out ? alpha : grey_of(picture);
  // Programs that segment pictures write small numbers as labels, with 0 for the background.
  if (cv::countNonZero(levels > 3) == 0) levels = levels > 0;
  cv::resize(levels, cv::Mat(size_.y, size_.x, CV_8U, mask_.row(0)), {size_.x, size_.y});
}

void OccluderFiles::advance() {
  if (mask_video_) {
    Image picture;
    if (!mask_video_->read(picture))
      fail("{}: it ends after {} frames, before the footage does", occluders_.mask, frame_);
    take_mask(picture);
  } else if (const auto file = file_of(occluders_.mask)) {
    take_mask(read_photo(*file).image);
  }
  if (const auto file = file_of(occluders_.depth_map)) {
    const Raster<float> given = read_depth_map(*file, occluders_.depth_scale);
    check_shape(*file, given.size(), size_);
    if (frame_ == 0 &&
        quantile(std::vector(given.pixels().begin(), given.pixels().end()), 0.5) < 0.03F)
      fail(
          "{}: it puts half of the picture within 3 cm of the camera; --depth-scale gives the "
          "metres in one step",
          *file);
    distances_ = Raster<float>(size_);
    cv::resize(mat_of(given), mat_of(distances_), {size_.x, size_.y}, 0, 0,
               cv::INTER_NEAREST_EXACT);
  }
  ++frame_;
}

}  // namespace epipole::ar
