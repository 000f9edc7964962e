#include "ar/composite/footage_output.h"

#include "base/fail.h"
#include "epipole/image_file.h"
#include "platform/file.h"

namespace epipole::ar {

namespace fs = std::filesystem;

namespace {

RenderJob job_writing(std::string pattern) {
  RenderJob job;
  job.output = std::move(pattern);
  return job;
}

}  // namespace

FootageOutput::FootageOutput(std::string name, const Footage& footage, std::optional<int> frames,
                             Outputs& outputs, Naming naming)
    : footage_(footage),
      outputs_(outputs),
      name_(std::move(name)),
      is_default_(name_.empty()),
      naming_(naming) {
  if (frames) max_seconds_ = *frames / footage.facts().rate;
  if (is_default_ || name_ == "none") return;
  const bool is_photo = footage.photo() != nullptr;
  if (names_a_video(name_)) {
    if (is_photo)
      fail<OptionError>("{}: the footage is one picture; write a .png or a .jpg", name_);
  } else if (!names_a_picture(name_)) {
    fail<OptionError>("{}: the output's name must end in .png, .jpg, .mp4, .mov, .webm or .mkv",
                      name_);
  } else if (!pictures_.emplace(job_writing(name_)).is_numbered() && !is_photo && frames != 1) {
    fail<OptionError>(
        "{}: a video's frames need a number in the name, such as frame_%04d.png, or --frames 1",
        name_);
  }
  outputs.claim(pictures_ ? pictures_->name(0, 0) : name_, naming_);
}

void FootageOutput::claim() {
  if (is_default_) {
    const bool is_photo = footage_.photo() != nullptr;
    name_ = outputs_.free_name(fs::path(footage_.path()).stem().string() + "_ar",
                               is_photo ? ".png" : ".mp4");
    if (is_photo) pictures_.emplace(job_writing(literal_pattern(name_)));
  }
  const VideoFacts& facts = footage_.facts();
  const double frames = std::min(facts.seconds, max_seconds_.value_or(facts.seconds)) * facts.rate;
  if (pictures_) pictures_->claim(outputs_, std::lround(std::min(frames, 1e6)));
  if (names_a_video(name_)) outputs_.claim(name_, naming_);
}

void FootageOutput::write(const Image& frame, double seconds) {
  if (pictures_) {
    pictures_->claim_frame(outputs_, count_);
    write_image(written_.emplace_back(pictures_->name(count_++, 0)), frame);
  }
  if (!names_a_video(name_)) return;
  if (!video_) video_.emplace(name_, frame.size(), footage_.facts(), footage_.path(), max_seconds_);
  for (; static_cast<double>(count_) < seconds * footage_.facts().rate + 0.5; ++count_)
    video_->write(frame);
}

std::vector<std::string> FootageOutput::finish() {
  if (!video_) return written_;
  outputs_.claim(name_, is_default_ ? Naming::derived : naming_);
  video_->finish();
  return {name_};
}

}  // namespace epipole::ar
