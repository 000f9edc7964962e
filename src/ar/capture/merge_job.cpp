#include "ar/capture/bracket.h"
#include "ar/capture/exposure_times.h"
#include "ar/capture/lights.h"
#include "ar/capture/probe.h"
#include "base/fail.h"
#include "base/option_ranges.h"
#include "epipole/image_file.h"
#include "io/image/codecs.h"
#include "io/image/mats.h"
#include "io/image/photo.h"
#include "io/outputs.h"
#include "platform/file.h"

namespace epipole::ar {
namespace {

Bracket read_bracket(const MergeJob& job, std::vector<double>& seconds) {
  if (!job.times.empty()) seconds = exposure_times(job.times, job.inputs);
  Bracket bracket;
  double first_gain = 0;
  for (const std::string& input : job.inputs) {
    Photo photo = read_photo(input);
    if (job.times.empty() && !photo.seconds)
      fail(
          "{}: it has no exposure time in its EXIF; give the times with --times, as in 2,0.5,1/8, "
          "or as a file",
          input);
    if (job.times.empty()) seconds.push_back(*photo.seconds);
    if (bracket.empty()) first_gain = photo.gain;
    const glm::ivec2 size = photo.image.size();
    if (!bracket.empty() && size != bracket[0].image.size())
      fail("{}: it is {}x{}, but {} is {}x{}", input, size.x, size.y, bracket[0].name,
           bracket[0].image.width(), bracket[0].image.height());
    check_limit(photo.image.pixels().size() * job.inputs.size(), limits::picture_pixels,
                "pixels in the bracket");
    // A bracket may vary its aperture or its ISO speed too.
    bracket.push_back(
        {input, std::move(photo.image),
         seconds[bracket.size()] * (job.times.empty() ? photo.gain / first_gain : 1)});
  }
  std::ranges::stable_sort(bracket, {}, &Exposed::exposure);
  constexpr double min_exposure_ratio = 1.2;
  if (bracket.back().exposure < min_exposure_ratio * bracket.front().exposure)
    fail("all the pictures have the same exposure, so they are no bracket");
  for (std::size_t i = 1; i < bracket.size(); ++i) {
    const auto brightness = [&](std::size_t k) { return cv::mean(mat_of(bracket[k].image))[1]; };
    if (brightness(i) < 0.9 * brightness(i - 1) - 1)
      fail(
          "{} is darker than {}, though its exposure is longer; see that the times are in seconds, "
          "and in the pictures' order",
          bracket[i].name, bracket[i - 1].name);
  }
  return bracket;
}

}  // namespace

MergeReport run(const MergeJob& job, const Warn& warn) {
  check_hdr_name(job.output);
  Outputs outputs(job.force);
  outputs.add_inputs(job.inputs);
  outputs.add_inputs({job.times});
  outputs.claim(job.output, naming_of(job));
  check_option(job.fisheye_degrees, ranges::fisheye_angle);
  check_option(job.elevation.value_or(0), ranges::probe_elevation);
  check_limit(job.inputs.size(), 32, "pictures in a bracket");
  if (job.probe == Probe::none && (job.circle || job.elevation))
    fail<OptionError>("a circle and an elevation are for a mirror ball or a fisheye");
  if (job.inputs.empty() ||
      (job.inputs.size() == 1 && (job.probe == Probe::none || names_a_picture(job.inputs[0]))))
    fail<OptionError>("a bracket needs two or more pictures of different exposures");

  MergeReport result;
  HdrImage picture;
  if (job.inputs.size() == 1) {
    picture = cleaned(read_hdr_image(job.inputs[0]), limits::texture_side);
  } else {
    Bracket bracket = read_bracket(job, result.seconds);
    const auto darkest = bracket[0].image.pixels();
    result.clipped = static_cast<double>(std::ranges::count_if(
                         darkest, [](Rgba8 pixel) { return pixel.g >= 250; })) /
                     static_cast<double>(darkest.size());
    if (result.clipped > 1e-5)
      report(warn,
             "even {} is clipped in {:.2g}% of its pixels, so those lamps come out too weak; add a "
             "shorter exposure",
             bracket[0].name, 100 * result.clipped);
    for (const std::string& name : job.aligns ? align(bracket) : std::vector<std::string>())
      report(warn, "{}: it has too little in common with its neighbour to be aligned", name);
    picture = merge(bracket);
  }
  if (job.probe != Probe::none) picture = unwrap(picture, job);
  write_hdr_image(job.output, picture);
  result.size = picture.size();
  return result;
}

}  // namespace epipole::ar
