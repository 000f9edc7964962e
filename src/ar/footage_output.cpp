#include "ar/footage_output.h"

#include "base/fail.h"
#include "base/file.h"
#include "epipole/image_file.h"

namespace epipole::ar {

namespace fs = std::filesystem;

FootageOutput::FootageOutput(std::string name, const Footage& footage, std::optional<int> frames)
    : footage_(footage), name_(std::move(name)) {
  if (frames) most_seconds_ = *frames / footage.facts().rate;
  const bool is_photo = footage.photo() != nullptr;
  std::string pattern = name_;
  if (name_.empty()) {
    name_ = fs::path(footage.path()).stem().string() + (is_photo ? "_ar.png" : "_ar.mp4");
    for (const char letter : name_) pattern += letter == '%' ? "%%" : std::string(1, letter);
  }
  if (name_ == "none") return;
  if (names_a_video(name_)) {
    if (is_photo)
      fail<OptionError>("{}: the footage is one picture; write a .png or a .jpg", name_);
    check_output(name_, {footage.path()});
    return;
  }
  if (!names_a_picture(name_))
    fail<OptionError>("{}: the output's name must end in .png, .jpg, .mp4, .mov, .webm or .mkv",
                      name_);
  RenderJob job;
  job.output = pattern;
  pictures_.emplace(job);
  if (!is_photo && frames != 1 && !pictures_->is_numbered())
    fail<OptionError>(
        "{}: a video's frames need a number in the name, such as frame_%04d.png, or --frames 1",
        name_);
  check_output(pictures_->name(0, 0), {footage.path()});
}

void FootageOutput::write(const Image& frame, double seconds) {
  if (pictures_) write_image(written_.emplace_back(pictures_->name(count_++, 0)), frame);
  if (!names_a_video(name_)) return;
  if (!video_)
    video_.emplace(name_, frame.size(), footage_.facts(), footage_.path(), most_seconds_);
  for (; static_cast<double>(count_) < seconds * footage_.facts().rate + 0.5; ++count_)
    video_->write(frame);
}

std::vector<std::string> FootageOutput::finish() {
  if (!video_) return written_;
  video_->finish();
  return {name_};
}

}  // namespace epipole::ar
