#include "ar/capture/footage.h"
#include "ar/capture/noise.h"
#include "base/fail.h"
#include "base/option_ranges.h"
#include "io/outputs.h"
#include "platform/file.h"

namespace epipole::ar {
namespace {

// Cuts a frame down to a million pixels at most, by keeping bands of rows from all over it.
Image thinned(const Image& frame) {
  constexpr int band = 32;
  const int step = static_cast<int>(frame.pixels().size() / 1'000'000) + 1;
  if (step == 1 || frame.height() < band * step) return frame;
  Image result({frame.width(), frame.height() / (band * step) * band});
  for (int y = 0; y < result.height(); ++y)
    std::copy_n(frame.row(y / band * band * step + y % band), frame.width(), result.row(y));
  return result;
}

}  // namespace

std::vector<NoiseLevel> run(const NoiseJob& job) {
  check_option(job.frames, ranges::noise_frames);
  if (extension_of(job.output) != ".json")
    fail<OptionError>("{}: the noise's name must end in .json", job.output);
  Outputs outputs(job.force);
  outputs.add_inputs({job.footage});
  outputs.claim(job.output, naming_of(job));
  Footage footage(job.footage);
  std::vector<Image> frames;
  for (Image frame; std::ssize(frames) < job.frames && footage.read(frame);) {
    // A frame that is merely repeated would make the noise seem less.
    if (Image kept = thinned(frame); frames.empty() || kept != frames.back())
      frames.push_back(std::move(kept));
  }
  NoiseModel model = within(job.footage, [&] { return measure_noise(frames); });
  write_noise(job.output, model);
  return model;
}

}  // namespace epipole::ar
