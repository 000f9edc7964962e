#include "base/fail.h"
#include "epipole/image_file.h"
#include "pipeline/engine.h"
#include "pipeline/file_source.h"
#include "pipeline/output_names.h"
#include "pipeline/source.h"
#include "present/headset.h"

namespace epipole {
namespace {

using namespace present;
using Clock = std::chrono::steady_clock;

// What a window and a headset share: the frames as they fall due, and what becomes of pictures.
class Showing {
 public:
  Showing(const ViewJob& job, const Warn& warn)
      : job_(job),
        names_({.display = job.display,
                .options = job.options,
                .output = job.output.empty() ? "none" : job.output}),
        source_(with_host_of(job.display, job.scene), {.watch = job.watch, .loop = true}, warn) {}

  bool start() { return source_.start(job_.should_stop); }
  [[nodiscard]] const Source& source() const { return source_; }
  [[nodiscard]] bool saves() const { return names_.writes(); }
  [[nodiscard]] bool goes_on() const {
    return !stopped(job_.should_stop) && (!job_.frames || count_ < *job_.frames);
  }

  // Never waits. A recording plays at its own pace, or slower if it cannot be drawn so fast.
  bool advance() {
    if (Clock::now() < due_) return false;
    const std::optional<Stamp> before = source_.stamp();
    const bool fresh = source_.advance(0);
    const double seconds =
        source_.is_live() ? 0 : seconds_between(before, source_.stamp()).value_or(0.1);
    due_ = std::max(Clock::now(), due_ + std::chrono::duration_cast<Clock::duration>(
                                             std::chrono::duration<double>(seconds)));
    return fresh;
  }

  [[nodiscard]] RenderOptions options_for(const gpu::Context& context) const {
    RenderOptions options = job_.options;
    options.camera = to_world(options.camera, job_.scene);
    options.renderer =
        job_.renderer.value_or(context.is_software ? RendererKind::cpu : RendererKind::gpu);
    return options;
  }

  void note(ViewedFrame frame, const Image* picture) {
    frame.stamp = source_.stamp();
    if (picture != nullptr) write_image(frame.output = names_.name(count_, 0), *picture);
    ++count_;
    if (job_.on_frame) job_.on_frame(frame);
  }

 private:
  const ViewJob& job_;
  OutputNames names_;
  Source source_;
  Clock::time_point due_ = Clock::now();
  std::int64_t count_ = 0;
};

ViewedFrame describe(const Engine& engine, const RenderOptions& options) {
  return {.renderer = options.renderer,
          .methods = engine.advice().taken_methods(),
          .milliseconds = engine.milliseconds(),
          .work = engine.work()};
}

void show_in_window(const ViewJob& job, const Warn& warn) {
  Showing showing(job, warn);
  DesktopWindow window("Epipole", job.display.picture_size(), true);
  if (const glm::ivec2 size = job.display.picture_size();
      job.display.needs_exact_pixels() && glm::min(window.size(), size) != size) {
    report(warn,
           "the screen has no room for {}x{} pixels, so the picture is made smaller and its views "
           "are mixed",
           size.x, size.y);
  }
  const RenderOptions options = showing.options_for(*window.context());
  Engine engine(job.display, options, warn, window.context());
  if (!showing.start()) return;
  const Clock::time_point start = Clock::now();
  const bool turns = options.camera.turntable;
  GLuint texture = 0;
  for (bool fresh = true; showing.goes_on(); fresh = showing.advance()) {
    if (fresh || turns) {
      if (fresh && showing.source().begins_scene()) engine.reframe();
      constexpr double degrees_a_second = 30;
      const double turn =
          degrees_a_second * std::chrono::duration<double>(Clock::now() - start).count();
      Painter& painter = engine.render(showing.source().frame(), turns ? turn : 0);
      texture = window.texture_of(painter);
      showing.note(describe(engine, options),
                   showing.saves() ? painter.pictures().data() : nullptr);
    }
    if (fresh || turns || window.is_stale()) window.show(texture, job.display.picture_size());
    const double idle_seconds = showing.source().stamp() ? 0.004 : 0.1;
    if (!window.is_open(fresh || turns ? 0 : idle_seconds)) break;
    if (job.frames && !turns && showing.source().has_ended()) break;
  }
}

void show_in_headset(const ViewJob& job, const Warn& warn) {
  Showing showing(job, warn);
  const Runtime runtime;
  const glm::ivec2 size = job.display.model().headset == HeadsetSize::given
                              ? job.display.view_size()
                              : runtime.eye_size;
  if (glm::min(size, runtime.most_eye_size) != size) {
    fail<OptionError>("this headset takes at most {}x{} pixels an eye", runtime.most_eye_size.x,
                      runtime.most_eye_size.y);
  }
  const Display display("headset", {{"size", fmt::format("{}x{}", size.x, size.y)}});
  DesktopWindow window("Epipole, in the headset", display.picture_size(), false);
  if (!showing.start()) return;
  Headset headset(runtime, window, size);
  RenderOptions options = showing.options_for(*window.context());
  options.camera = {};
  const Pointer pointer;
  std::optional<Engine> engine;
  std::optional<Navigator> navigator;

  while (showing.goes_on() && window.is_open(0) && headset.is_open()) {
    const std::optional<Headset::Moment> moment = headset.begin_frame();
    if (showing.advance() && showing.source().begins_scene()) navigator.reset();
    if (!moment) continue;
    Frame frame = showing.source().frame();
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
    const GLuint texture = window.texture_of(engine->render(frame, 0, &tracked));
    Image picture;
    headset.end_frame(texture, showing.saves() ? &picture : nullptr);
    window.show(texture, display.picture_size());
    ViewedFrame viewed = describe(*engine, options);
    viewed.eyes = std::move(eyes);
    viewed.metre = navigator->metre();
    viewed.hands = std::move(hands);
    showing.note(std::move(viewed), showing.saves() ? &picture : nullptr);
  }
}

}  // namespace

void run(const ViewJob& job, const Warn& warn) {
  check_option(job.frames.value_or(1), 1, 1e9, "the number of frames");
  if (job.display.picture_count() > 1)
    fail<OptionError>(
        "separate views are files, which 'epipole render' writes; --display grid shows several at "
        "once");
  if (job.display.model().headset == HeadsetSize::no_headset) {
    if (job.true_scale) fail<OptionError>("true scale is for --display headset");
    show_in_window(job, warn);
    return;
  }
  if (job.display.model().region) fail<OptionError>("a headset cannot show a region");
  if (job.options.camera != CameraOptions{})
    report(warn,
           "a headset follows the head, so the camera's options and the turntable are unused");
  show_in_headset(job, warn);
}

}  // namespace epipole
