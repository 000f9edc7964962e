#include "study/run/footage_stimulus.h"

#include <GLFW/glfw3.h>

#include "base/fail.h"
#include "base/geometry.h"

namespace epipole::study {
namespace {

Image abreast(const Image& left, const Image& right) {
  const int gap = left.width() / 40;
  Image both({left.width() + gap + right.width(), std::max(left.height(), right.height())});
  for (int y = 0; y < left.height(); ++y) std::copy_n(left.row(y), left.width(), both.row(y));
  for (int y = 0; y < right.height(); ++y)
    std::copy_n(right.row(y), right.width(), both.row(y) + left.width() + gap);
  return both;
}

}  // namespace

FootageStimulus::FootageStimulus(std::vector<std::vector<std::string>> viewpoints, double seconds)
    : viewpoints_(std::move(viewpoints)), seconds_(seconds) {
  open();
}

void FootageStimulus::open() {
  clips_.clear();
  for (const std::string& file : viewpoints_[viewpoint_])
    clips_.push_back(std::make_unique<ar::Footage>(file));
  frames_.resize(clips_.size());
  if (!read()) fail("{} has no frame", clips_[0]->path());
  start_.reset();
  frame_ = 0;
}

bool FootageStimulus::read() {
  for (std::size_t i = 0; i < clips_.size(); ++i) {
    if (!clips_[i]->read(frames_[i])) return false;
  }
  return true;
}

void FootageStimulus::take(const viewer::Input& event, glm::dvec2 /*place*/) {
  if (event.kind != viewer::Input::Kind::key || viewpoints_.size() == 1) return;
  if (event.code != GLFW_KEY_UP && event.code != GLFW_KEY_DOWN && event.code != GLFW_KEY_SPACE)
    return;
  viewpoint_ =
      (viewpoint_ + (event.code == GLFW_KEY_UP ? viewpoints_.size() - 1 : 1)) % viewpoints_.size();
  open();
}

void FootageStimulus::play(StimulusScreen& screen) {
  while (const std::optional<double> time = screen.wait(next_change())) {
    if (start_ && *time < next_change()) continue;
    for (bool skips = false; start_ && *time >= next_change(); skips = true) {
      dropped_ += skips ? 1 : 0;
      if (++frame_ >= seconds_ * clips_[0]->facts().rate || !read()) open();
    }
    if (!start_) start_ = time;
    screen.set_picture(screen.window().texture_of(
                           frames_.size() == 1 ? frames_[0] : abreast(frames_[0], frames_[1])),
                       /*fills_display=*/false);
  }
}

double FootageStimulus::next_change() const {
  if (!start_) return 0;
  return clips_[0]->photo() != nullptr ? infinity
                                       : *start_ + (frame_ + 1) / clips_[0]->facts().rate;
}

}  // namespace epipole::study
