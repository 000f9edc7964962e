#include "present/session.h"

#include "base/fail.h"
#include "display/tiles.h"
#include "epipole/image_file.h"
#include "pipeline/scene_setup.h"
#include "present/cue_editing.h"
#include "present/desktop.h"
#include "present/orbit.h"

namespace epipole::present {
namespace {

using cues::Method;
using enum Notices::Kind;

// After so long without a change, the picture is drawn at its finest.
constexpr double resting_seconds = 0.2;

}  // namespace

Session::Session(const ViewJob& job, const std::shared_ptr<gpu::Context>& context, const Warn& warn,
                 std::function<void()> wake)
    : job_(job),
      is_batch_(job.frames || !job.output.empty()),
      wake_(std::move(wake)),
      notices_(warn),
      warn_([this](const std::string& text) { notices_.add(warning, text); }),
      log_(job),
      choices_{.scene = with_host_of(job.display, job.scene),
               .display = job.display,
               .cues = job.options.cues,
               .home = to_world(job.options.camera, job.scene),
               .test_picture = job.window.test_picture},
      studio_(options_for(job, *context), context, warn_),
      start_(seconds_now()) {
  choices_.open(choices_.scene.inputs, job.watch, warn_);
  if (job.window.simulates) {
    if (!can_simulate(choices_.shown_display())) {
      fail<OptionError>(
          "only lenses, hogels and quilts can be simulated, and with no region; try --display "
          "sample-panel");
    }
    choices_.onlooker = first_onlooker(choices_.shown_display());
  }
  open_camera(job.window.face);
}

const Advice* Session::advice() const {
  const Engine* engine = studio_.engine();
  return engine != nullptr && !choices_.frame.draws.empty() && !engine->advice().methods.empty()
             ? &engine->advice()
             : nullptr;
}

bool Session::attempt(const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const Error& fault) {
    notices_.add(error, fault.what());
    return false;
  }
}

void Session::choose(const std::function<void(Choices&)>& edit) {
  Choices next = choices_;
  if (!attempt([&] { edit(next); })) return;
  choices_ = std::move(next);
  notices_.dismiss(error);
  need(Need::drawing);
}

void Session::switch_display(const std::string& name) {
  notices_.dismiss(warning);
  choose([&](Choices& next) {
    next.switch_to(name == job_.display.model().name ? job_.display : Display(name));
  });
}

void Session::drop(const std::vector<std::string>& paths) {
  choose([&](Choices& next) {
    const std::string map = next.scene.hdri;
    std::vector<std::string> inputs;
    for (const std::string& path : paths) {
      const std::string extension = extension_of(path);
      if (extension == ".json") {
        next.switch_to(Display(path));
      } else if (extension == ".hdr" || extension == ".exr") {
        next.scene.hdri = path;
      } else {
        inputs.push_back(path);
      }
    }
    if (inputs.empty() && next.scene.hdri == map) return;
    if (!inputs.empty()) {
      next.camera.reset();
      next.home.position = next.home.target = std::nullopt;
      next.test_picture = false;
      // These name parts of the old files.
      next.scene.animation = next.scene.data.colour_by = "";
      next.scene.data.columns.clear();
    }
    if (inputs.empty()) inputs = next.scene.inputs;
    next.open(inputs, job_.watch && std::ranges::none_of(inputs, names_a_recording), warn_);
  });
}

void Session::stir(bool by_user) {
  stirred_at_ = seconds_now();
  if (by_user) handled_at_ = stirred_at_;
  need(Need::drawing);
}

void Session::move_camera(const std::function<Viewpoint(const Viewpoint&, double)>& move) {
  // Until a changed scene has been drawn, the engine's camera is that of the old one.
  if (advice() == nullptr || studio_.must_prepare(choices_)) return;
  if (!choices_.camera) {
    choices_.camera = levelled(studio_.engine()->camera(choices_.frame));
    home_distance_ = glm::distance(choices_.camera->position, choices_.camera->target);
  }
  choices_.camera = move(*choices_.camera, home_distance_);
  stir(true);
}

void Session::focus_on(glm::dvec2 place) {
  if (advice() == nullptr) return;
  const DisplayModel& display = studio_.display();
  const glm::dvec2 size = display.drawn_part().size();
  const std::vector<Tile> tiles =
      studio_.is_simulated()
          ? std::vector<Tile>{{display.drawn_part(), view_nearest(display, *choices_.onlooker)}}
          : tiles_of(display);
  for (const auto& [area, view] : tiles) {
    const glm::dvec2 within = (place * size - glm::dvec2(area.low)) / glm::dvec2(area.size());
    if (within != glm::clamp(within, 0.0, 1.0)) continue;
    const auto camera = studio_.engine()->camera_focused_on(choices_.frame, view, within);
    if (!camera) return;
    move_camera([&](Viewpoint now, double) {
      return Viewpoint{camera->position, camera->target, now.up, now.view_angle};
    });
    notices_.add(news, "The focal plane, and the centre of turning, are now at that depth");
    return;
  }
}

void Session::compare(double part) {
  need((part > 0) == (choices_.compared > 0) && !is_coarse_ ? Need::finishing : Need::drawing);
  choices_.compared = part;
}

void Session::simulate(const std::optional<Onlooker>& onlooker) {
  need(onlooker.has_value() == choices_.onlooker.has_value() ? Need::finishing : Need::drawing);
  choices_.onlooker = onlooker;
}

void Session::measure_costs() {
  measures_costs_ = true;
  need(Need::drawing);
}

void Session::set_room(glm::ivec2 size) {
  if (is_batch_ || std::min(size.x, size.y) < 1) return;
  const std::optional<glm::ivec2> before = std::exchange(room_, size);
  if (before && before != size && choices_.display.model().follows_window) stir(true);
}

void Session::open_camera(const FaceOptions& options) {
  if (options.follows != face_.follows || options.tracker != face_.tracker) {
    head_.reset();
    news_ = {};
    face_.follows = false;
    if (options.follows) {
      head_ = std::make_unique<vision::HeadThread>(options.video,
                                                   options.tracker == FaceTrackerKind::cascade
                                                       ? vision::make_cascade_tracker()
                                                       : vision::make_colour_tracker(),
                                                   wake_);
    }
  }
  face_ = options;
}

void Session::set_face_options(const FaceOptions& options) {
  const bool followed = face_.follows;
  attempt([&] { open_camera(options); });
  if (face_.follows != followed)
    choices_.cues.methods = list_without(choices_.cues.methods, Method::face_tracking);
  need(Need::drawing);
}

void Session::recentre_head() {
  if (head_) head_->recentre();
}

void Session::take_feed() {
  if (!choices_.feed) return;
  const Source& source = choices_.feed->source();
  bool fresh = false;
  // What the job began with ends it by failing. What was dropped on the window does not.
  if (choices_.scene.inputs == with_host_of(job_.display, job_.scene).inputs) {
    fresh = choices_.feed->advance();
  } else if (!attempt([&] { fresh = choices_.feed->advance(); })) {
    choices_.feed->halt();
  }
  if (std::exchange(reload_error_, source.reload_error()) != reload_error_ &&
      !reload_error_.empty())
    notices_.pin(reload_error_);
  if (!fresh) return;
  if (source.begins_scene()) {
    ++choices_.scene_number;
    notices_.dismiss(error);
    need(Need::drawing);
  } else if (choices_.feed->is_repeat()) {
    if (studio_.engine() != nullptr && need_ == Need::nothing && !turns()) log(true);
    return;
  } else if (!choices_.test_picture) {
    stir(false);
  }
  choices_.frame = source.frame();
}

void Session::take_reel() {
  if (!choices_.reel || choices_.test_picture || choices_.reel->seconds_to_wait() > 0 ||
      need_ == Need::drawing)
    return;
  attempt([&] {
    std::optional<Slide> slide = choices_.reel->next();
    if (!slide) return;
    choices_.quilt = std::make_shared<Slide>(std::move(*slide));
    if (job_.watch) notices_.dismiss(error);
    need(Need::drawing);
  });
  if (choices_.reel->has_ended()) choices_.reel.reset();
}

void Session::take_head() {
  if (!head_) return;
  const vision::HeadThread::News before = std::exchange(news_, head_->news());
  if (news_.head != before.head && studio_.is_simulated()) {
    need(Need::finishing);
  } else if (news_.head != before.head && choices_.shows_scene()) {
    stir(true);
  }
  if (!news_.has_ended) return;
  notices_.add(news_.error.empty() ? news : error,
               news_.error.empty() ? "The face's video is over" : news_.error);
  FaceOptions closed = face_;
  closed.follows = false;
  set_face_options(closed);
}

bool Session::turns() const {
  return advice() != nullptr &&
         (choices_.home.turntable || has(studio_.engine()->plan().methods, Method::rocking));
}

Sway Session::sway() const {
  return {news_.head.lean, news_.head.distance, face_.use == HeadUse::offset};
}

bool Session::update() {
  take_feed();
  take_reel();
  take_head();
  if (turns()) stir(false);
  if (is_unsettled_ && seconds_now() > stirred_at_ + resting_seconds) need(Need::drawing);
  return need_ == Need::drawing && !is_batch_ &&
         (measures_costs_ || studio_.must_prepare(choices_));
}

Studio::Take Session::take(bool resting) const {
  constexpr double turntable_degrees_a_second = 30;
  const double seconds = seconds_now() - start_;
  double turn = choices_.home.turntable ? std::fmod(turntable_degrees_a_second * seconds, 360) : 0;
  if (advice() != nullptr) {
    turn += rocking_degrees * studio_.engine()->plan().strength(Method::rocking) *
            std::sin(2 * pi * seconds / rocking_seconds);
  }
  const bool coarsens = job_.window.coarsens && !is_batch_ && !resting;
  return {room_,
          face_.follows,
          turn,
          {.sway = choices_.simulates() ? Sway{} : sway(),
           .coarseness = coarsens ? coarsener_.level() : 0,
           .can_coarsen = coarsens && coarsener_.can_coarsen(),
           .resting = resting},
          measures_costs_};
}

void Session::draw_or_go_back(bool resting) {
  const Studio::Take first = take(resting);
  measures_costs_ = false;
  if (!drawn_ || is_batch_) {
    studio_.draw(choices_, first);
  } else if (!attempt([&] { studio_.draw(choices_, first); })) {
    choices_ = *drawn_;
    studio_.draw(choices_, take(resting));
  }
  if (!drawn_) start_ = seconds_now();
  // Before a host's first frame there is nothing to go back to.
  if (studio_.has_picture() || !choices_.feed) drawn_ = choices_;
  is_coarse_ = first.handling.coarseness > 0 && studio_.engine() != nullptr;
  is_unsettled_ = !resting && !is_batch_ && studio_.engine() != nullptr &&
                  (is_coarse_ || choices_.camera || studio_.engine()->work().dropped_draws > 0);
}

bool Session::draw() {
  if (need_ == Need::nothing) return false;
  const double start = seconds_now();
  const bool draws = std::exchange(need_, Need::nothing) == Need::drawing;
  const bool resting = start > stirred_at_ + resting_seconds;
  const bool is_steady = !studio_.must_prepare(choices_) && !measures_costs_;
  if (draws) draw_or_go_back(resting);
  studio_.finish(choices_, sway());
  if (!studio_.has_picture()) return true;
  // A slow frame must not use up the wait for the next movement.
  if (!resting) stirred_at_ = seconds_now();

  const double milliseconds = 1000 * (seconds_now() - start);
  if (draws && is_steady && !resting && advice() != nullptr &&
      (is_coarse_ || !studio_.engine()->can_shed_methods())) {
    // A scene that moves by itself may be slower than one that follows the hand.
    const double usual = start < handled_at_ + 1 ? 50 : 100;
    coarsener_.note(milliseconds, choices_.cues.fps > 0 ? 1000 / choices_.cues.fps : usual);
  }
  if (draws && studio_.engine() != nullptr)
    milliseconds_.push_back(
        static_cast<float>(is_steady ? milliseconds : studio_.engine()->milliseconds()));
  if (milliseconds_.size() > 120) milliseconds_.pop_front();
  log(false);
  return true;
}

void Session::log(bool is_repeat) {
  ViewedFrame frame{.renderer = studio_.renderer()};
  if (studio_.engine() != nullptr)
    frame = describe(*studio_.engine(), studio_.renderer(), choices_.feed->source());
  if (is_repeat) std::tie(frame.milliseconds, frame.work) = std::pair(0.0, Work{});
  log_.note(std::move(frame), log_.saves() ? &studio_.picture() : nullptr);
}

double Session::seconds_to_wait() const {
  if (need_ != Need::nothing || turns()) return 0;
  if (choices_.reel && !choices_.test_picture) return choices_.reel->seconds_to_wait();
  return std::min(choices_.feed ? choices_.feed->seconds_to_wait() : infinity,
                  is_unsettled_ ? stirred_at_ + resting_seconds - seconds_now() : infinity);
}

bool Session::goes_on() const {
  const bool is_over = need_ == Need::nothing && !turns() && !head_ &&
                       (!choices_.reel || choices_.test_picture) &&
                       (!choices_.shows_scene() ? !choices_.feed || choices_.test_picture
                                                : choices_.feed->source().has_ended());
  return log_.goes_on() && !(job_.frames && is_over);
}

void Session::save() {
  stirred_at_ = -infinity;
  if (is_unsettled_) need(Need::drawing);
  draw();
  if (!studio_.has_picture()) return;
  const std::string stem = choices_.shows_scene() ? stem_of(choices_.scene) : "epipole";
  const std::string suffix = studio_.is_simulated() ? "" : studio_.display().name_suffix;
  std::string name;
  std::error_code ignored;
  for (int number = 1; name.empty() || exists(std::filesystem::symlink_status(name, ignored));
       ++number)
    name = fmt::format("{}_{:03}{}.png", stem, number, suffix);
  if (attempt([&] { write_image(name, studio_.picture()); }))
    notices_.add(news, "Saved " + std::filesystem::absolute(name, ignored).string());
}

ViewJob Session::as_job() const {
  ViewJob job = job_;
  job.scene = choices_.scene;
  job.display = choices_.display;
  job.options.cues = choices_.cues;
  job.options.camera = to_model(choices_.camera_options().value_or(choices_.home), job.scene);
  // Automatic choice was made for the first camera, and might differ for this one.
  if (choices_.camera && choices_.cues.fps == 0 && advice() != nullptr)
    job.options.cues.methods = manual_list(*advice());
  job.window.test_picture = choices_.test_picture;
  job.window.simulates = studio_.is_simulated();
  job.window.face = face_;
  return job;
}

}  // namespace epipole::present
