#include "study/run/scene_stimulus.h"

#include <GLFW/glfw3.h>
#include <fmt/ranges.h>

#include "study/run/form.h"

namespace epipole::study {
namespace {

// A view from the side would turn depth into plain distance across the screen.
constexpr double max_turn = 15;

}  // namespace

SceneStimulus::SceneStimulus(const Display& display, const RenderOptions& options, double fps,
                             const std::shared_ptr<gpu::Context>& context, const Frame& typical,
                             Frame frame)
    : pipeline_(display, options, {}, context),
      source_(std::move(frame)),
      size_(display.picture_size()),
      fps_(fps) {
  pipeline_.advise(typical);
  // Baking is done before the clock starts.
  pipeline_.render(*source_.frame_at(0).frame);
}

std::string SceneStimulus::methods() const {
  return fmt::format("{}", fmt::join(pipeline_.advice().taken_methods(), " "));
}

bool SceneStimulus::can_turn() const {
  return has(pipeline_.plan().methods, cues::Method::mouse_motion);
}

double SceneStimulus::rocking() const { return pipeline_.plan().strength(cues::Method::rocking); }

void SceneStimulus::compare_with(SceneStimulus& reference, std::string& label) {
  reference_ = &reference;
  label_ = &label;
}

void SceneStimulus::take(const viewer::Input& event, glm::dvec2 place) {
  using enum viewer::Input::Kind;
  if (event.kind == key && event.code == GLFW_KEY_R && reference_ != nullptr) {
    shows_reference_ = !shows_reference_;
    std::swap(*label_, other_label_);
    drawn_turn_ = reference_->drawn_turn_ = std::nullopt;
  }
  if (event.kind == release) dragged_from_.reset();
  if (shows_reference_) return reference_->take(event, place);
  if (!can_turn()) return;
  if (event.kind == press && !Form::strip.holds(place)) dragged_from_ = place.x;
  if (event.kind == move && dragged_from_)
    turn_ += 60 * (place.x - *std::exchange(dragged_from_, place.x));
  if (event.kind == key && event.code == GLFW_KEY_A) turn_ -= 1.5;
  if (event.kind == key && event.code == GLFW_KEY_D) turn_ += 1.5;
  turn_ = std::clamp(turn_, -max_turn, max_turn);
}

// Shows one of the two scenes, until the form is done or they are swapped.
class SceneStimulus::Player final : public Sink {
 public:
  Player(SceneStimulus& owner, SceneStimulus& shown, StimulusScreen& screen)
      : owner_(owner), shown_(shown), screen_(screen) {}

  std::optional<double> wait() override {
    const double next_tick = shown_.rocking() > 0 ? (shown_.tick_ + 1) / shown_.fps_ : infinity;
    const std::optional<double> time = screen_.wait(shown_.drawn_turn_ ? next_tick : 0);
    if (!time || owner_.shows_reference_ != (&shown_ != &owner_)) return std::nullopt;
    const auto tick = static_cast<int>(*time * shown_.fps_);
    skipped_ = tick - shown_.tick_ - 1;
    owner_.tick_ = shown_.tick_ = tick;
    return time;
  }

  std::optional<FrameRequest> request(const SourceFrame& /*offered*/) override {
    const Motion motion{.rocking_period = rocking_seconds};
    const double turn = shown_.turn_ + motion.turn_at(shown_.tick_ / shown_.fps_, shown_.rocking());
    const std::optional<double> before = std::exchange(shown_.drawn_turn_, turn);
    if (before == turn) return std::nullopt;
    follows_another_ = before.has_value();
    started_at_ = viewer::seconds_now();
    return FrameRequest{.turn = turn};
  }

  void take(const DrawnFrame& drawn) override {
    screen_.set_picture(screen_.window().texture_of(*drawn.packed, shown_.size_),
                        /*fills_display=*/true);
    if (!follows_another_) return;
    const auto late = static_cast<int>((viewer::seconds_now() - started_at_) * shown_.fps_);
    shown_.dropped_ += shown_.rocking() > 0 ? std::max(skipped_, 0) : late;
  }

 private:
  SceneStimulus& owner_;
  SceneStimulus& shown_;
  StimulusScreen& screen_;
  /// These belong to the frame that is being drawn. `skipped_` counts the ticks since the last.
  int skipped_ = 0;
  bool follows_another_ = false;
  double started_at_ = 0;
};

void SceneStimulus::play(StimulusScreen& screen) {
  while (!screen.is_over()) {
    SceneStimulus& shown = shows_reference_ ? *reference_ : *this;
    Player player(*this, shown, screen);
    run_frame_loop(shown.source_, shown.pipeline_, player);
  }
}

}  // namespace epipole::study
