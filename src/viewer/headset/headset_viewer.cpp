#include "viewer/headset/headset_viewer.h"

#include "base/fail.h"
#include "viewer/headset/headset.h"
#include "viewer/session/frame_log.h"
#include "viewer/session/live_source.h"

namespace epipole::viewer {
namespace {

Display display_for(const ViewJob& job, const Runtime& runtime) {
  const glm::ivec2 size = job.display.model().headset == HeadsetSize::given
                              ? job.display.view_size()
                              : runtime.eye_size;
  if (glm::min(size, runtime.max_eye_size) != size) {
    fail<OptionError>("this headset takes at most {}x{} pixels an eye", runtime.max_eye_size.x,
                      runtime.max_eye_size.y);
  }
  return Display("headset", {{"size", fmt::format("{}x{}", size.x, size.y)}});
}

RenderOptions without_camera(RenderOptions options) {
  options.camera = {};
  return options;
}

// Shows a ViewJob's frames in a headset. The runtime sets the pace and gives the eyes, and a window
// mirrors what the wearer sees.
class HeadsetSink final : public Sink {
 public:
  HeadsetSink(const ViewJob& job, const Warn& warn)
      : job_(job),
        log_(job),
        source_(with_host_of(job.display, job.scene), job.watch, warn),
        display_(display_for(job, runtime_)),
        window_(desktop_, "Epipole, in the headset",
                fitted(display_.picture_size(), {{0, 0}, desktop_.room()}).size()),
        pipeline_(display_, without_camera(options_for(job, *window_.context())), warn,
                  window_.context()) {}

  void run() { run_frame_loop(source_, pipeline_, *this); }

  std::optional<double> wait() override {
    // The headset is left to the runtime until there is something to show.
    if (!headset_ && source_.has_frame()) headset_.emplace(runtime_, window_, display_.view_size());
    desktop_.take_events(headset_ ? 0 : source_.seconds_to_wait());
    if (!log_.goes_on() || window_.is_dismissed() || (headset_ && !headset_->is_open()))
      return std::nullopt;
    moment_ = headset_ ? headset_->begin_frame() : std::nullopt;
    return seconds_now();
  }

  std::optional<FrameRequest> request(const SourceFrame& offered) override {
    if (offered.begins_scene) navigator_.reset();
    if (!moment_) return std::nullopt;
    if (!navigator_) {
      // Choosing cues takes many frames' time, during which the runtime shows its own background.
      headset_->end_frame(0);
      if (!offered.frame->draws.empty()) begin_scene(*offered.frame);
      return std::nullopt;
    }
    navigator_->update(moment_->hands, moment_->head(), moment_->seconds);
    FrameRequest wanted{.rig = &rig_};
    hands_.clear();
    for (const Hand& hand : moment_->hands) {
      if (!hand.pose) continue;
      hands_.push_back(navigator_->in_scene(*hand.pose));
      wanted.overlay.push_back(pointer_.at(hands_.back(), navigator_->metre()));
    }
    eyes_.assign(moment_->eyes.begin(), moment_->eyes.end());
    rig_ = {display_.view_size()};
    for (Eye& eye : eyes_) {
      eye.pose = navigator_->in_scene(eye.pose);
      rig_.lines.push_back(line_of(eye, navigator_->metre()));
    }
    return wanted;
  }

  void take(const DrawnFrame& drawn) override {
    const ScreenTexture eyes = window_.texture_of(*drawn.packed, display_.picture_size());
    Image picture;
    headset_->end_frame(eyes.texture, log_.saves() ? &picture : nullptr);
    window_.draw(eyes, fitted(eyes.size, window_.area()));
    window_.finish(false);
    ViewedFrame viewed = describe(pipeline_, source_.inputs());
    viewed.eyes = eyes_;
    viewed.metre = navigator_->metre();
    viewed.hands = hands_;
    log_.note(std::move(viewed), &picture);
  }

 private:
  // Lights and cues are chosen for where the wearer first stands.
  void begin_scene(const Frame& frame) {
    navigator_.emplace(frame, job_.true_scale, moment_->head());
    CueOptions cues = pipeline_.options().cues;
    if (cues.fps == 0) cues.fps = 1 / moment_->frame_seconds;
    const Viewpoint first = navigator_->first_view();
    const CameraOptions camera{.position = first.position,
                               .target = first.target,
                               .up = first.up,
                               .view_angle = first.view_angle,
                               .frames_outliers = true};
    pipeline_.configure(display_, cues, camera, {});
    pipeline_.advise(frame);
  }

  const ViewJob& job_;
  FrameLog log_;
  LiveSource source_;
  const Runtime runtime_;
  const Display display_;
  const Desktop desktop_{/*needs_x11=*/true};
  DesktopWindow window_;
  std::optional<Headset> headset_;
  FramePipeline pipeline_;
  const Pointer pointer_;
  std::optional<Navigator> navigator_;

  /// These belong to the frame that is being drawn. The poses are in the scene's coordinates.
  std::optional<Headset::Moment> moment_;
  std::vector<Eye> eyes_;
  std::vector<Pose> hands_;
  Rig rig_;
};

}  // namespace

void show_in_headset(const ViewJob& job, const Warn& warn) { HeadsetSink(job, warn).run(); }

}  // namespace epipole::viewer
