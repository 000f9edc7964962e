#include "jobs/outputs/output_names.h"

#include <regex>

#include "base/address.h"
#include "base/fail.h"
#include "base/text.h"
#include "display/display_model.h"
#include "io/video/video_writer.h"
#include "jobs/inputs/input_source.h"
#include "jobs/outputs/linear_packer.h"
#include "jobs/outputs/page_display.h"
#include "platform/file.h"
#include "scene/model/demo.h"

namespace epipole {

namespace fs = std::filesystem;

namespace {

// An output has a default name if it is empty, or is an extension alone.
bool is_default(const std::string& output) {
  return output.empty() || (output.starts_with('.') && output.find_last_of("./") == 0);
}

}  // namespace

std::string stem_of(const SceneOptions& scene) {
  const std::string input = scene.inputs.empty() ? "scene" : scene.inputs.front();
  if (is_address(input)) return "stream";
  if (names_a_demo(input)) return input.substr(5);
  // A scan or a capture may be a folder.
  const fs::path path = fs::absolute(input).lexically_normal();
  const fs::path stem = path.has_filename() && path.filename() != "meta.json"
                            ? path.stem()
                            : path.parent_path().filename();
  // What is drawn of a picture with its depth or second eye beside it must not claim to be one.
  if (names_a_photo(input)) return stem_without_hint(input);
  return extension_of(input) == ".gz" || names_a_scene(input) ? stem.stem() : stem;
}

std::string literal_pattern(const std::string& name) {
  std::string pattern;
  for (const char letter : name) pattern.append(letter == '%' ? 2 : 1, letter);
  return pattern;
}

OutputNames::OutputNames(const RenderJob& job, Formats formats)
    : pictures_(job.display.picture_count()),
      kind_(job.display.model().volume ? "slice" : "view"),
      is_default_(is_default(job.output)),
      has_description_(job.display.model().volume.has_value()) {
  if (job.output == "none") return;
  const bool takes_video = formats >= Formats::videos;
  const bool several = job.fits_frames || (job.all_frames ? has_stream(job.scene) : job.frames > 1);
  extension_ = is_default(job.output) ? job.output : fs::path(job.output).extension().string();
  if (job.output.empty()) extension_ = job.display.model().wiggles && takes_video ? ".gif" : ".png";
  is_video_ = takes_video && names_a_video_or_gif("a" + extension_);
  is_page_ = takes_video && names_a_page(extension_);
  if (is_page_ && (several || job.options.background.a == 0 || job.shard.count > 1))
    fail<OptionError>("{}: a page holds one still, opaque hologram, which one run draws",
                      job.output);
  if (!is_page_) check_format(job, formats);
  if (is_video_ || is_page_) pictures_ = 1;
  if (is_default(job.output)) {
    name_after_input(job, several);
    return;
  }

  parse(std::string_view(job.output).substr(0, job.output.size() - extension_.size()));
  if (is_video_ && is_numbered())
    fail<OptionError>("{}: a video holds all frames, and takes no number", job.output);
  if (several && !is_numbered() && !is_video_ && !has_host(job.scene)) {
    fail<OptionError>("{}: {} frames need a number in the name, such as frame_%04d{}", job.output,
                      job.all_frames || job.fits_frames ? "several" : std::to_string(job.frames),
                      extension_);
  }
}

void OutputNames::name_after_input(const RenderJob& job, bool several) {
  before_ = stem_of(job.scene);
  // A host may go on until the disk is full.
  if (several && !is_video_ && !(job.all_frames && has_host(job.scene))) {
    before_ += '_';
    frame_digits_ = 4;
  }
  if (!is_page_) after_ = job.display.name_suffix();
}

bool OutputNames::are_free(Outputs& outputs, std::size_t frames) const {
  for (std::size_t i = 0; i < frames * pictures_; ++i) {
    if (!outputs.is_free(name(i / pictures_, static_cast<int>(i % pictures_)))) return false;
  }
  return !has_description_ || outputs.is_free(description());
}

void OutputNames::claim(Outputs& outputs, std::size_t frames) {
  if (!writes()) return;
  frames = is_numbered() ? std::max<std::size_t>(frames, 1) : 1;
  while (is_default_ && !are_free(outputs, frames))
    before_.insert(before_.size() - (is_numbered() ? 1 : 0), alternative_suffix);
  for (std::size_t frame = 0; frame < frames; ++frame) claim_frame(outputs, frame);
  if (has_description_) outputs.claim(description(), Naming::derived);
}

void OutputNames::claim_frame(Outputs& outputs, std::size_t frame) const {
  for (int picture = 0; picture < pictures_; ++picture)
    outputs.claim(name(frame, picture), naming());
}

void OutputNames::check_format(const RenderJob& job, Formats formats) const {
  const std::string extension = lower_case(extension_);
  if (extension == ".png") return;
  if (is_linear() && formats == Formats::linear) {
    if (keeps_views_whole(job.display.model())) return;
    fail<OptionError>(
        "{}: EXR holds whole views, and this display's picture is made of parts of them; write a "
        "PNG, or add --separate-views",
        job.output);
  }
  if (!is_video_ && extension != ".jpg" && extension != ".jpeg") {
    fail<OptionError>("{}: a picture's name must end in .png, .jpg or .jpeg{}{}", job.output,
                      formats == Formats::linear ? " (or .exr, for linear colour and depth)" : "",
                      formats >= Formats::videos
                          ? ", a video's in .mp4, .mov, .webm, .mkv or .gif, and a page's in .html"
                          : "");
  }
  const char* const format = !is_video_ ? "JPEG" : extension == ".gif" ? "GIF" : "video";
  if (job.display.needs_exact_pixels() && (!is_video_ || extension == ".gif"))
    fail<OptionError>("{}: {} would mix this display's views; write a PNG", job.output, format);
  if (job.options.background.a == 0)
    fail<OptionError>("{}: {} cannot hold a transparent background; write a PNG", job.output,
                      format);
  if (is_video_ && pictures_ > 1 &&
      (job.display.model().volume || job.frames > 1 || job.all_frames))
    fail<OptionError>("{}: one video cannot hold these {}s; write PNGs", job.output, kind_);
}

void OutputNames::parse(std::string_view pattern) {
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const std::string_view rest = pattern.substr(at);
    const std::size_t end = rest.find_first_not_of("0123456789", 1);
    // "%20d" is more likely an escaped space than a request for blanks in a file's name, and the
    // "%d" of "100%done" begins a word.
    const auto begins_word = [&] {
      return rest.size() > 2 && std::isalpha(static_cast<unsigned char>(rest[2])) != 0;
    };
    const bool number = rest[0] == '%' && end <= std::min<std::size_t>(3, rest.size() - 1) &&
                        rest[end] == 'd' && (end == 1 ? !begins_word() : rest[1] == '0');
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
    result += fmt::format("_{}{:0{}}", kind_, picture, digits);
  }
  return result + extension_;
}

std::string OutputNames::description() const {
  std::string stem = before_;
  while (is_numbered() && after_.empty() && stem.ends_with('_')) stem.pop_back();
  return stem + after_ + (fs::path(stem + after_).has_filename() ? ".json" : "volume.json");
}

void choose_frames(RenderJob& job) {
  job.frames = 1;
  job.all_frames = job.fits_frames = false;
  const OutputNames names(job, OutputNames::Formats::linear);
  if (names.is_page() && !job.options.camera.turntable) return;
  const bool holds_several = names.is_video()
                                 ? job.display.picture_count() == 1
                                 : is_default(job.output) || !names.writes() || names.is_numbered();
  const bool names_animation =
      !job.scene.animation.empty() && lower_case(job.scene.animation) != "none" && !job.scene.time;
  if (has_stream(job.scene) && !job.options.camera.turntable) {
    job.all_frames = holds_several && (names.is_video() || !has_host(job.scene));
    return;
  }
  if (job.options.camera.turntable) job.frames = turntable_frames;
  job.fits_frames = holds_several && (names.is_video() || job.loop || names_animation);
}

}  // namespace epipole
