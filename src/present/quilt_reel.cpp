#include "present/quilt_reel.h"

#include "base/fail.h"
#include "present/desktop.h"

namespace epipole::present {

QuiltReel::QuiltReel(std::string path, std::optional<double> usual_aspect)
    : path_(std::move(path)), usual_aspect_(usual_aspect), facts_(probe_video(path_)) {}

double QuiltReel::seconds_to_wait() const { return due_ - seconds_now(); }

Slide QuiltReel::next() {
  due_ = std::max(due_, seconds_now() - 0.1) + 1 / facts_.rate;
  Image frame;
  if (!reader_ || !reader_->read(frame)) {
    reader_.emplace(path_,
                    VideoReader::Options{.most_width = limits::picture_side, .facts = facts_});
    if (!reader_->read(frame)) fail("{}: it has no frame", path_);
  }
  if (layout_ && layout_->picture_size == frame.size()) return {*layout_, std::move(frame)};
  Slide slide = quilt_of(path_, std::move(frame), usual_aspect_);
  layout_ = slide.display;
  return slide;
}

}  // namespace epipole::present
