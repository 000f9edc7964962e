#include "viewer/session/session.h"

#include "base/fail.h"
#include "display/packing/tiles.h"
#include "epipole/image_file.h"
#include "jobs/inputs/scene_setup.h"
#include "scene/model/media_models.h"
#include "viewer/desktop/desktop.h"
#include "viewer/session/cue_editing.h"
#include "viewer/session/orbit.h"

namespace epipole::viewer {
namespace {

using cues::Method;
using enum Notices::Kind;

// After this long without a change, the picture is drawn at full quality.
constexpr double resting_seconds = 0.2;

ViewJob with_options(ViewJob job, const RenderOptions& options) {
  job.options = options;
  return job;
}

}  // namespace

Session::Session(const ViewJob& job, const std::shared_ptr<gpu::Context>& context, const Warn& warn,
                 std::function<void()> wake)
    : job_(job),
      scene_options_(with_scene_file(job.scene, job.options)),
      is_batch_(job.frames || !job.output.empty()),
      wake_(std::move(wake)),
      notices_(warn),
      warn_([this](const std::string& text) { notices_.add(warning, text); }),
      log_(job),
      choices_{.scene = with_host_of(job.display, job.scene),
               .display = job.display,
               .cues = scene_options_.cues,
               .background = scene_options_.background,
               .backdrop = scene_options_.backdrop,
               .home = scene_options_.camera,
               .test_picture = job.window.test_picture},
      pipeline_(
          job.display, options_for(with_options(job, scene_options_), *context),
          [this](const std::string& text) { warn_once(text); }, context),
      start_(seconds_now()) {
  open_first();
  if (job.window.simulates) {
    if (!can_simulate(choices_.shown_display())) {
      fail<OptionError>(
          "only lenses, hogels and quilts can be simulated, and with no region; try --display "
          "sample-panel");
    }
    choices_.simulated_eye = first_simulated_eye(choices_.shown_display());
  }
  open_camera(job.window.face);
}

void Session::warn_once(const std::string& text) {
  if (warnings_.size() < 1000 && warnings_.insert(text).second) warn_(text);
}

const Advice* Session::advice() const {
  const bool has_plan = picture_.is_of_scene() && !choices_.frame.draws.empty() &&
                        !pipeline_.advice().methods.empty();
  return has_plan ? &pipeline_.advice() : nullptr;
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
  leave_item();
  choose([&](Choices& next) {
    const std::string map = next.scene.hdri;
    std::vector<std::string> inputs;
    for (const std::string& path : paths) {
      const std::string extension = extension_of(path);
      if (extension == ".json" && !names_a_scene(path)) {
        next.switch_to(Display(path));
      } else if (extension == ".hdr" || extension == ".exr") {
        next.scene.hdri = path;
      } else {
        inputs.push_back(path);
      }
    }
    if (inputs.empty() && next.scene.hdri == map) return;
    // A folder, or several pictures, cannot make one scene.
    if (std::vector<std::string> items = items_among(inputs);
        items != inputs || (items.size() > 1 && std::ranges::all_of(items, names_a_photo))) {
      if (items.empty()) fail("{}: this folder holds nothing to show", inputs[0]);
      return begin_playlist(std::move(items), std::nullopt, true);
    }
    if (!inputs.empty()) {
      next.camera.reset();
      next.home.position = next.home.target = std::nullopt;
      next.test_picture = false;
      // These options name parts of the old files, so they are cleared.
      next.scene.animation = next.scene.data.colour_by = "";
      next.scene.data.columns.clear();
      next.scene.data.label_by = next.scene.data.assembly = next.scene.camera = "";
      next.scene.figure = {};
      next.scene.photo = {};
      next.scene.data.media = {};
    }
    if (inputs.empty()) inputs = next.scene.inputs;
    warnings_.clear();
    next.open(inputs, job_.watch && std::ranges::none_of(inputs, names_a_recording), warn_);
    playlist_.reset();
    if (inputs.size() == 1) history_.note_opened(inputs[0]);
  });
}

void Session::stir(bool by_user) {
  stirred_at_ = seconds_now();
  if (by_user) handled_at_ = stirred_at_;
  need(Need::drawing);
}

void Session::move_camera(const std::function<Viewpoint(const Viewpoint&, double)>& move) {
  // Until a changed scene has been drawn, the pipeline's camera is that of the old one.
  if (advice() == nullptr || must_prepare()) return;
  if (!choices_.camera) {
    choices_.camera = levelled(pipeline_.camera(choices_.frame));
    home_distance_ = glm::distance(choices_.camera->position, choices_.camera->target);
  }
  choices_.camera = move(*choices_.camera, home_distance_);
  stir(true);
}

void Session::focus_on(glm::dvec2 place) {
  if (advice() == nullptr) return;
  const DisplayModel& display = picture_.display();
  const glm::dvec2 size = display.drawn_part().size();
  const std::vector<Tile> tiles =
      picture_.is_simulated() ? std::vector<Tile>{{display.drawn_part(),
                                                   view_nearest(display, *choices_.simulated_eye)}}
                              : tiles_of(display);
  for (const auto& [area, view] : tiles) {
    const glm::dvec2 within = (place * size - glm::dvec2(area.low)) / glm::dvec2(area.size());
    if (within != glm::clamp(within, 0.0, 1.0)) continue;
    const auto camera = pipeline_.camera_focused_on(choices_.frame, view, within);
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

void Session::simulate(const std::optional<SimulatedEye>& simulated_eye) {
  need(simulated_eye.has_value() == choices_.simulated_eye.has_value() ? Need::finishing
                                                                       : Need::drawing);
  choices_.simulated_eye = simulated_eye;
}

void Session::set_window(glm::dvec2 window) {
  choices_.scene.data.media.window = window;
  epipole::set_window(choices_.frame, window);
  stir(true);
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

void Session::take_source() {
  if (!choices_.source) return;
  const InputSource& source = choices_.source->inputs();
  bool fresh = false;
  // A failure of the job's own inputs ends the job. A failure of dropped files does not.
  if (!playlist_ && choices_.scene.inputs == with_host_of(job_.display, job_.scene).inputs) {
    fresh = choices_.source->advance();
  } else if (!attempt([&] { fresh = choices_.source->advance(); })) {
    choices_.source->halt();
  }
  if (std::exchange(reload_error_, source.reload_error()) != reload_error_ &&
      !reload_error_.empty())
    notices_.pin(reload_error_);
  if (!fresh) return;
  if (source.begins_scene()) {
    follow_scene_file();
    ++choices_.scene_number;
    notices_.dismiss(error);
    need(Need::drawing);
  } else if (choices_.source->is_repeat()) {
    if (picture_.is_of_scene() && need_ == Need::nothing && !turns()) log(true);
    return;
  } else if (!choices_.test_picture) {
    stir(false);
  }
  choices_.take_frame();
}

void Session::take_quilt() {
  if (!choices_.player || choices_.test_picture || is_paused_ ||
      choices_.player->seconds_to_wait() > 0 || need_ == Need::drawing)
    return;
  attempt([&] {
    std::optional<PackedPicture> packed = choices_.player->next();
    if (!packed) return;
    choices_.quilt = std::make_shared<PackedPicture>(std::move(*packed));
    if (job_.watch) notices_.dismiss(error);
    need(Need::drawing);
  });
  if (choices_.player->has_ended()) choices_.player.reset();
}

void Session::take_head() {
  if (!head_) return;
  const vision::HeadThread::News before = std::exchange(news_, head_->news());
  if (news_.head != before.head && picture_.is_simulated()) {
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
         (choices_.home.turntable || has(pipeline_.plan().methods, Method::rocking));
}

HeadOffset Session::head_offset() const {
  return {news_.head.lean, news_.head.distance, face_.use == HeadUse::offset};
}

SourceFrame Session::frame_at(double /*seconds*/) {
  take_item();
  take_export();
  take_source();
  take_quilt();
  take_head();
  if (turns()) stir(false);
  if (is_unsettled_ && seconds_now() > stirred_at_ + resting_seconds) need(Need::drawing);
  if (!choices_.shows_scene()) return {};
  const int before = std::exchange(announced_scene_, choices_.scene_number);
  const UpChoice& up = choices_.source->inputs().up();
  if (before != choices_.scene_number && up.is_doubtful) notices_.add(news, up.note);
  return {&choices_.frame, need_ == Need::drawing, before != choices_.scene_number};
}

bool Session::must_prepare() const {
  return choices_.shows_scene() &&
         (!drawn_ || !drawn_->shows_scene() || drawn_->scene_number != choices_.scene_number ||
          !is_same(drawn_->display, choices_.display) ||
          (choices_.cues.fps > 0 && drawn_->cues.fps == 0));
}

bool Session::will_be_slow() const {
  return need_ == Need::drawing && !is_batch_ && !playlist_ && (measures_costs_ || must_prepare());
}

void Session::come_to_rest() {
  stirred_at_ = -infinity;
  if (is_unsettled_) need(Need::drawing);
}

Pace Session::pace() const {
  // A scene that moves by itself may be slower than one that follows the hand.
  constexpr double handled_milliseconds = 50;
  constexpr double watched_milliseconds = 100;
  const double usual = turn_->start < handled_at_ + 1 ? handled_milliseconds : watched_milliseconds;
  return {.is_resting = turn_->is_resting,
          .may_coarsen = job_.window.coarsens && !is_batch_,
          .usual_milliseconds = turn_->is_steady ? std::optional(usual) : std::nullopt,
          .extra_milliseconds = extra_milliseconds_};
}

std::optional<FrameRequest> Session::request() {
  if (need_ == Need::nothing) return std::nullopt;
  const double now = seconds_now();
  turn_ = {.start = now,
           .draws = std::exchange(need_, Need::nothing) == Need::drawing,
           .is_resting = now > stirred_at_ + resting_seconds,
           .is_steady = !must_prepare() && !measures_costs_};
  if (!turn_->draws) return std::nullopt;
  const bool measures_costs = std::exchange(measures_costs_, false);
  picture_.begin(choices_, room_);
  if (!choices_.shows_scene()) return std::nullopt;

  pipeline_.set_background(choices_.background, choices_.backdrop);
  pipeline_.configure(picture_.sized_display(), choices_.cues, choices_.home,
                      {.steers = true, .follows_face = face_.follows});
  pipeline_.steer(
      {choices_.camera_options(), choices_.simulates() ? HeadOffset{} : head_offset(), pace()});
  if (measures_costs) {
    pipeline_.advise(choices_.frame);
    pipeline_.measure_costs();
  }
  constexpr double turntable_seconds = 12;
  turn_->request = {.motion = {.turn_period = choices_.home.turntable ? turntable_seconds : 0,
                               .rocking_period = rocking_seconds},
                    .time = drawn_ ? now - start_ : 0};
  return turn_->request;
}

void Session::take(const DrawnFrame& drawn) {
  PackedFrame* const plain =
      choices_.compared > 0 ? &pipeline_.render_plain(choices_.frame, turn_->request) : nullptr;
  picture_.set_scene(pipeline_.last_display(), *drawn.packed, plain);
}

bool Session::recovers_from(const Error& fault) {
  if (playlist_ && choices_.source && (!drawn_ || drawn_->scene_number != choices_.scene_number)) {
    // An item that loads but cannot be drawn is skipped too.
    warn_(fmt::format("{}: {}; it is skipped", choices_.scene.inputs[0], fault.what()));
    choices_.source.reset();
    turn_.reset();
    need(Need::drawing);
    step(1);
    return true;
  }
  if (!drawn_ || is_batch_ || is_going_back_) return false;
  notices_.add(error, fault.what());
  choices_ = *drawn_;
  is_going_back_ = true;
  turn_.reset();
  need(Need::drawing);
  return true;
}

bool Session::finish() {
  if (!turn_) return false;
  const Turn turn = *std::exchange(turn_, std::nullopt);
  is_going_back_ = false;
  const bool is_of_scene = picture_.is_of_scene();
  if (turn.draws) {
    if (!drawn_) start_ = seconds_now();
    // Before a host's first frame there is nothing to go back to.
    if (picture_.has_picture() || (!choices_.source && !playlist_)) drawn_ = choices_;
    is_coarse_ = is_of_scene && pipeline_.last_coarseness() > 0;
    is_unsettled_ =
        !turn.is_resting && !is_batch_ && is_of_scene &&
        (is_coarse_ || choices_.camera || pipeline_.last_frame().work.dropped_draws > 0);
  }
  picture_.finish(choices_, head_offset());
  if (!picture_.has_picture()) return true;
  // A slow frame must not use up the wait for the next movement.
  if (!turn.is_resting) stirred_at_ = seconds_now();

  if (turn.draws && is_of_scene) {
    const double own = pipeline_.last_frame().milliseconds;
    const double whole = turn.is_steady ? 1000 * (seconds_now() - turn.start) : own;
    extra_milliseconds_ = turn.is_resting ? extra_milliseconds_ : std::max(whole - own, 0.0);
    milliseconds_.push_back(static_cast<float>(whole));
  }
  if (milliseconds_.size() > 120) milliseconds_.pop_front();
  log(false);
  return true;
}

void Session::log(bool is_repeat) {
  ViewedFrame frame{.renderer = pipeline_.options().renderer};
  if (picture_.is_of_scene()) frame = describe(pipeline_, choices_.source->inputs());
  if (is_repeat) std::tie(frame.milliseconds, frame.work) = std::pair(0.0, Work{});
  log_.note(std::move(frame), log_.saves() ? &picture_.image() : nullptr);
}

double Session::seconds_to_wait() const {
  if (need_ != Need::nothing || turns()) return 0;
  if (playlist_ && playlist_->is_stepping() && !choices_.player) return 0.01;
  if (choices_.player && !choices_.test_picture && !is_paused_)
    return choices_.player->seconds_to_wait();
  return std::min(choices_.source ? choices_.source->seconds_to_wait() : infinity,
                  is_unsettled_ ? stirred_at_ + resting_seconds - seconds_now() : infinity);
}

bool Session::goes_on() const {
  const bool is_over = need_ == Need::nothing && !playlist_ && !turns() && !head_ &&
                       (!choices_.player || choices_.test_picture) &&
                       (!choices_.shows_scene() ? !choices_.source || choices_.test_picture
                                                : choices_.source->inputs().has_ended());
  return log_.goes_on() && !(job_.frames && is_over);
}

std::string Session::new_name(const std::string& ending) const {
  const std::string stem = choices_.shows_scene() ? stem_of(choices_.scene) : "epipole";
  std::string name;
  std::error_code ignored;
  for (int number = 1; name.empty() || exists(std::filesystem::symlink_status(name, ignored));
       ++number)
    name = fmt::format("{}_{:03}{}", stem, number, ending);
  return name;
}

void Session::save() {
  if (!picture_.has_picture()) return;
  const std::string name =
      new_name((picture_.is_simulated() ? "" : picture_.display().name_suffix) + ".png");
  std::error_code ignored;
  if (attempt([&] { write_image(name, picture_.image()); }))
    notices_.add(news, "Saved " + std::filesystem::absolute(name, ignored).string());
}

ViewJob Session::as_job() const {
  ViewJob job = job_;
  job.scene = choices_.scene;
  job.display = choices_.display;
  job.options.cues = choices_.cues;
  job.options.background = choices_.background;
  job.options.backdrop = choices_.backdrop;
  job.is_playlist = false;

  job.options.camera = to_model(choices_.camera_options().value_or(choices_.home), choices_.up);
  // A camera's position bears on the choice of the axis, which must not change.
  if (choices_.camera && judges_up_axis(job.scene)) job.scene.up = choices_.up;
  // Automatic choice was made for the first camera, and might differ for this one.
  if (choices_.camera && choices_.cues.fps == 0 && advice() != nullptr)
    job.options.cues.methods = manual_list(*advice());
  if (has_scene_file(job.scene)) state_changes(scene_options_, job.options, job.scene);
  job.window.test_picture = choices_.test_picture;
  job.window.simulates = picture_.is_simulated();
  job.window.face = face_;
  return job;
}

}  // namespace epipole::viewer
