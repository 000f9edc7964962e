#include "viewer/session/quilt_player.h"

#include "base/fail.h"
#include "io/video/video_writer.h"
#include "viewer/desktop/desktop.h"

namespace epipole::viewer {

QuiltPlayer::QuiltPlayer(std::string path, std::optional<double> usual_aspect, bool watch,
                         Warn warn)
    : path_(std::move(path)), usual_aspect_(usual_aspect), warn_(std::move(warn)) {
  if (watch) watcher_.emplace();
}

double QuiltPlayer::seconds_to_wait() const { return due_ - seconds_now(); }

std::optional<PackedPicture> QuiltPlayer::next() {
  constexpr double seconds_between_polls = 0.1;
  due_ = std::max(due_, seconds_now() - 0.1) + (facts_ ? 1 / facts_->rate : seconds_between_polls);
  std::optional<PackedPicture> packed;
  try {
    if (!watcher_ && !std::exchange(has_begun_, true)) return begin();
    if (watcher_ && watcher_->poll([&] { packed = begin(); }, warn_)) return packed;
    // What was begun but not accepted came from a file that is still being written.
    if (packed) facts_.reset();
    return facts_ ? std::optional(next_frame()) : std::nullopt;
  } catch (const Error&) {
    facts_.reset();
    throw;
  }
}

PackedPicture QuiltPlayer::begin() {
  facts_.reset();
  if (!names_a_video(path_)) return read_quilt(path_, usual_aspect_);
  reader_.reset();
  facts_ = probe_video(path_);
  due_ = seconds_now() + 1 / facts_->rate;
  return next_frame();
}

PackedPicture QuiltPlayer::next_frame() {
  Image frame;
  if (!reader_ || !reader_->read(frame)) {
    reader_.emplace(path_,
                    VideoReader::Options{.max_width = limits::picture_side, .facts = facts_});
    if (!reader_->read(frame)) fail("{}: it has no frame", path_);
  }
  if (layout_ && layout_->picture_size == frame.size()) return {*layout_, std::move(frame)};
  PackedPicture packed = quilt_of(path_, std::move(frame), usual_aspect_);
  layout_ = packed.display;
  return packed;
}

}  // namespace epipole::viewer
