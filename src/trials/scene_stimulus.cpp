#include "trials/scene_stimulus.h"

#include <GLFW/glfw3.h>
#include <fmt/ranges.h>

#include "trials/form.h"

namespace epipole::study {
namespace {

// A view from the side would turn depth into plain distance across the screen.
constexpr double most_turn = 15;

}  // namespace

SceneStimulus::SceneStimulus(const Display& display, const RenderOptions& options, double fps,
                             const std::shared_ptr<gpu::Context>& context, const Frame& typical,
                             Frame frame)
    : engine_(display, options, {}, context),
      frame_(std::move(frame)),
      size_(display.picture_size()),
      fps_(fps) {
  engine_.advise(typical);
  // Baking is done before the clock starts.
  engine_.render(frame_, 0);
}

std::string SceneStimulus::methods() const {
  return fmt::format("{}", fmt::join(engine_.advice().taken_methods(), " "));
}

bool SceneStimulus::can_turn() const {
  return has(engine_.plan().methods, cues::Method::mouse_motion);
}

double SceneStimulus::rocking() const {
  return rocking_degrees * engine_.plan().strength(cues::Method::rocking);
}

void SceneStimulus::compare_with(SceneStimulus& reference, std::string& label) {
  reference_ = &reference;
  label_ = &label;
}

void SceneStimulus::take(const present::Input& event, glm::dvec2 place) {
  using enum present::Input::Kind;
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
  turn_ = std::clamp(turn_, -most_turn, most_turn);
}

std::optional<present::Sheet> SceneStimulus::advance(double time, present::DesktopWindow& window) {
  const auto tick = static_cast<int>(time * fps_);
  const int skipped = tick - std::exchange(tick_, tick) - 1;
  if (shows_reference_) return reference_->advance(time, window);
  const double turn = turn_ + rocking() * std::sin(2 * pi * tick / fps_ / rocking_seconds);
  const std::optional<double> before = std::exchange(drawn_turn_, turn);
  if (before == turn) return std::nullopt;
  const double start = present::seconds_now();
  const present::Sheet sheet = window.sheet_of(engine_.render(frame_, turn), size_);
  if (before)
    dropped_ += rocking() > 0 ? std::max(skipped, 0)
                              : static_cast<int>((present::seconds_now() - start) * fps_);
  return sheet;
}

double SceneStimulus::next_change() const {
  if (shows_reference_) return reference_->next_change();
  return rocking() > 0 ? (tick_ + 1) / fps_ : infinity;
}

}  // namespace epipole::study
