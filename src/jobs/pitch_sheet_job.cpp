#include "base/fail.h"
#include "base/option_ranges.h"
#include "display/packing/printing.h"
#include "epipole/job.h"
#include "io/image/codecs.h"
#include "io/outputs.h"
#include "platform/file.h"

namespace epipole {

void run(const PitchTestJob& job) {
  check_option(job.dpi, ranges::dpi);
  check_option(job.lpi, 1, job.dpi / 2, "the lenses an inch");
  check_option(job.step, 0.001, job.lpi / 10, "the step");
  check_option(job.width, 0.02, limits::picture_side * inch / job.dpi, "the width in metres");
  // The sheet is under 8 inches high.
  check_limit(static_cast<std::size_t>(8 * job.dpi * job.dpi * job.width / inch),
              limits::picture_pixels, "pixels in the sheet");
  if (extension_of(job.output) != ".png")
    fail<OptionError>("{}: the sheet's name must end in .png", job.output);
  Outputs(job.force).claim(job.output, naming_of(job));
  write_image(job.output,
              pitch_test_sheet(job.lpi, job.step, job.dpi,
                               static_cast<int>(std::lround(job.width / inch * job.dpi))),
              static_cast<int>(std::lround(job.dpi / inch)));
}

}  // namespace epipole
