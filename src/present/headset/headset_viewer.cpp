#include "base/fail.h"
#include "present/feed.h"
#include "present/headset/headset.h"
#include "present/viewer.h"

namespace epipole::present {

void show_in_headset(const ViewJob& job, const Warn& warn) {
  FrameLog log(job);
  Feed feed(with_host_of(job.display, job.scene), job.watch, warn);
  const Runtime runtime;
  const glm::ivec2 size = job.display.model().headset == HeadsetSize::given
                              ? job.display.view_size()
                              : runtime.eye_size;
  if (glm::min(size, runtime.most_eye_size) != size) {
    fail<OptionError>("this headset takes at most {}x{} pixels an eye", runtime.most_eye_size.x,
                      runtime.most_eye_size.y);
  }
  const Display display("headset", {{"size", fmt::format("{}x{}", size.x, size.y)}});
  const Desktop desktop(/*needs_x11=*/true);
  DesktopWindow window(desktop, "Epipole, in the headset",
                       fitted(display.picture_size(), {{0, 0}, desktop.room()}).size());
  const auto is_open = [&](double seconds_to_wait) {
    desktop.take_events(seconds_to_wait);
    return !window.is_dismissed();
  };
  while (!feed.advance()) {
    if (!log.goes_on() || !is_open(feed.seconds_to_wait())) return;
  }
  Headset headset(runtime, window, size);
  RenderOptions options = options_for(job, *window.context());
  options.camera = {};
  const Pointer pointer;
  std::optional<Engine> engine;
  std::optional<Navigator> navigator;

  while (log.goes_on() && is_open(0) && headset.is_open()) {
    const std::optional<Headset::Moment> moment = headset.begin_frame();
    if (feed.advance() && feed.source().begins_scene()) navigator.reset();
    if (!moment) continue;
    Frame frame = feed.source().frame();
    if (!navigator) {
      // Choosing cues takes many frames' time, for which the runtime shows its own surroundings.
      headset.end_frame(0);
      if (frame.draws.empty()) continue;
      navigator.emplace(frame, job.true_scale, moment->head());
      if (options.cues.fps == 0) options.cues.fps = 1 / moment->frame_seconds;
      engine.emplace(display, options, warn, window.context());
      frame.viewpoint = navigator->first_view();
      engine->advise(frame);
      continue;
    }
    navigator->update(moment->hands, moment->head(), moment->seconds);
    Tracked tracked{{size}};
    std::vector<Pose> hands;
    for (const Hand& hand : moment->hands) {
      if (hand.pose)
        tracked.hands.push_back(
            pointer.at(hands.emplace_back(navigator->in_scene(*hand.pose)), navigator->metre()));
    }
    std::vector<Eye> eyes(moment->eyes.begin(), moment->eyes.end());
    for (Eye& eye : eyes) {
      eye.pose = navigator->in_scene(eye.pose);
      tracked.rig.lines.push_back(line_of(eye, navigator->metre()));
    }
    frame.viewpoint = navigator->first_view();
    const Sheet sheet = window.sheet_of(engine->render(frame, 0, &tracked), display.picture_size());
    Image picture;
    headset.end_frame(sheet.texture, log.saves() ? &picture : nullptr);
    window.draw(sheet, fitted(sheet.size, window.area()));
    window.finish(false);
    ViewedFrame viewed = describe(*engine, options.renderer, feed.source());
    viewed.eyes = std::move(eyes);
    viewed.metre = navigator->metre();
    viewed.hands = std::move(hands);
    log.note(std::move(viewed), &picture);
  }
}

}  // namespace epipole::present
