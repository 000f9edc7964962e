#include "pipeline/output_names.h"

#include "base/fail.h"
#include "base/text.h"
#include "epipole/image_file.h"
#include "io/image/codecs.h"
#include "net/address.h"
#include "pipeline/source.h"

namespace epipole {

namespace fs = std::filesystem;

std::string stem_of(const SceneOptions& scene) {
  const std::string input = scene.inputs.empty() ? "" : scene.inputs.front();
  if (net::is_address(input)) return "stream";
  return lower_case(input).starts_with("demo:") ? input.substr(5) : fs::path(input).stem().string();
}

OutputNames::OutputNames(const RenderJob& job) : pictures_(job.display.picture_count()) {
  if (job.output == "none") return;
  const bool several = job.all_frames ? has_stream(job.scene) : job.frames > 1;
  if (job.output.empty()) {
    before_ = stem_of(job.scene);
    // A host may go on until the disk is full.
    if (several && !(job.all_frames && has_host(job.scene))) {
      before_ += '_';
      frame_digits_ = 4;
    }
    after_ = job.display.name_suffix();
    extension_ = ".png";
    // A model's texture often has the model's own name, and must not be written over.
    std::error_code ignored;
    while (fs::exists(name(0, 0), ignored) && !is_own_png(name(0, 0)))
      before_.insert(before_.size() - (is_numbered() ? 1 : 0), "_render");
    return;
  }

  if (image_format_of(job.output) == ImageFormat::jpeg) {
    if (job.display.needs_exact_pixels()) {
      fail<OptionError>("{}: JPEG would mix this display's views; write a PNG", job.output);
    }
    if (job.options.background.a == 0) {
      fail<OptionError>("{}: JPEG cannot hold a transparent background; write a PNG", job.output);
    }
  }
  extension_ = fs::path(job.output).extension().string();
  parse(std::string_view(job.output).substr(0, job.output.size() - extension_.size()));
  if (several && !is_numbered() && !has_host(job.scene)) {
    fail<OptionError>("{}: {} frames need a number in the name, such as frame_%04d.png", job.output,
                      job.all_frames ? "several" : std::to_string(job.frames));
  }
  check_output(name(0, 0), {});
}

void OutputNames::parse(std::string_view pattern) {
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const std::string_view rest = pattern.substr(at);
    const std::size_t end = rest.find_first_not_of("0123456789", 1);
    // "%20d" is more likely an escaped space than a wish for blanks in a file's name.
    const bool number =
        rest[0] == '%' && end <= 3 && rest[end] == 'd' && (end == 1 || rest[1] == '0');
    if (number && frame_digits_ < 0) {
      frame_digits_ = end == 3 ? rest[2] - '0' : 0;
      at += end;
      continue;
    }
    (frame_digits_ < 0 ? before_ : after_) += rest[0];
    if (rest.starts_with("%%")) ++at;
  }
}

std::string OutputNames::name(std::size_t frame, int picture) const {
  std::string result = before_;
  if (frame_digits_ >= 0) result += fmt::format("{:0{}}", frame, std::max(frame_digits_, 1));
  result += after_;
  if (pictures_ > 1) {
    const std::size_t digits = std::max<std::size_t>(2, std::to_string(pictures_ - 1).size());
    result += fmt::format("_view{:0{}}", picture, digits);
  }
  return result + extension_;
}

void choose_frames(RenderJob& job) {
  job.frames = 1;
  job.all_frames = false;
  if (job.options.camera.turntable) {
    job.frames = 36;
  } else if (has_stream(job.scene) && !has_host(job.scene)) {
    const OutputNames names(job);
    job.all_frames = job.output.empty() || !names.writes() || names.is_numbered();
  }
}

}  // namespace epipole
