#include "study/run/trial_window.h"

#include <GLFW/glfw3.h>
#include <fmt/format.h>

#include "display/packing/tiles.h"
#include "jobs/inputs/input_source.h"
#include "viewer/desktop/screen_choice.h"

namespace epipole::study {

using namespace viewer;

TrialWindow::TrialWindow(const Protocol& protocol, const RunJob& job) : job_(job) {
  const DisplayModel& model = protocol.display.model();
  const std::string title = "Epipole study";
  if (job.windowed) {
    const glm::ivec2 size = model.follows_window ? glm::ivec2(1280, 720) : model.picture_size;
    window_.emplace(desktop_, title, fitted(size, {{0, 0}, desktop_.room()}).size());
  } else {
    window_.emplace(choose_screen(desktop_.screens(), job.screen, model), title);
  }
  DisplaySettings settings = model.settings;
  const glm::ivec2 size = window_->area().size();
  if (model.follows_window) settings["size"] = fmt::format("{}x{}", size.x, size.y);
  const double aspect = Display(model.name, settings).model().aspect;
  settings["picture_height"] = fmt::format("{}", protocol.screen_width / aspect);
  display_ = Display(model.name, settings);
  form_renderer_.emplace(views().front().size().y, aspect);
}

Rect TrialWindow::picture_area() const {
  return fitted(display_.picture_size(), window_->area(), infinity);
}

std::vector<Rect> TrialWindow::views() const {
  const Rect area = picture_area();
  const glm::dvec2 scale = glm::dvec2(area.size()) / glm::dvec2(display_.picture_size());
  std::vector<Rect> list;
  for (const Tile& tile : tiles_of(display_.model())) {
    list.push_back(Rect{glm::round(scale * glm::dvec2(tile.area.low)),
                        glm::round(scale * glm::dvec2(tile.area.high))}
                       .moved(area.low));
    // The second tile holds depth, which a form must not disturb.
    if (std::holds_alternative<DepthPacking>(display_.model().packing)) break;
  }
  return list;
}

void TrialWindow::take_events(double seconds, Form& form, Stimulus* stimulus) {
  desktop_.take_events(seconds);
  if (is_interrupted_ || window_->is_closed() || stopped(job_.should_stop)) throw Interruption{};
  for (const Input& event : window_->events()) {
    if (event.kind == Input::Kind::key && event.code == GLFW_KEY_ESCAPE) throw Interruption{};
    const std::vector<Rect> all = views();
    const Rect view = std::ranges::min(all, {}, [&](const Rect& one) {
      return glm::distance(event.place, glm::dvec2(one.low + one.high) / 2.0);
    });
    const glm::dvec2 place = (event.place - glm::dvec2(view.low)) / glm::dvec2(view.size());
    const std::optional<double> before = form.value;
    form.take(event, place);
    is_behind_ |= form.value != before;
    if (stimulus != nullptr) stimulus->take(event, place);
  }
}

/// Shows one form over its stimulus.
class TrialWindow::Showing final : public StimulusScreen {
 public:
  Showing(TrialWindow& owner, Form& form, Stimulus* stimulus, double seconds,
          const std::function<void()>& on_shown)
      : owner_(owner), form_(form), stimulus_(stimulus), seconds_(seconds), on_shown_(on_shown) {
    owner_.is_behind_ = true;
  }

  std::optional<double> wait(double until) override {
    if (!std::exchange(has_begun_, true)) return 0;
    if (std::exchange(owner_.is_behind_, false) || window().is_stale()) draw();
    if (!start_) start_clock();
    const double left = *start_ + std::min(until, seconds_) - seconds_now();
    owner_.take_events(window().is_stale() ? 0 : std::min(left, poll_seconds), form_, stimulus_);
    time_ = seconds_now() - *start_;
    return is_over() ? std::nullopt : std::optional(time_);
  }

  [[nodiscard]] bool is_over() const override {
    return start_ && (form_.is_confirmed || time_ >= seconds_);
  }

  void set_picture(const ScreenTexture& picture, bool fills_display) override {
    picture_ = picture;
    fills_display_ = fills_display;
    owner_.is_behind_ = true;
  }

  [[nodiscard]] DesktopWindow& window() override { return *owner_.window_; }
  [[nodiscard]] double time() const { return time_; }

 private:
  void draw() {
    Rect above = owner_.picture_area();
    if (form_.asks) above.high.y -= static_cast<int>(above.size().y * (1 - Form::strip.low.y));
    // Footage is never enlarged, which would change its noise and its edges.
    window().draw(picture_, fills_display_ ? owner_.picture_area() : fitted(picture_.size, above));
    owner_.form_renderer_->draw(form_, window().area().size(), owner_.views());
    window().finish(true);
    glFinish();
  }

  void start_clock() {
    start_ = owner_.last_onset_ = seconds_now();
    // What was pressed before the stimulus could be seen is no answer to it.
    Form deaf{.asks = false};
    owner_.take_events(0, deaf, nullptr);
    if (on_shown_) on_shown_();
  }

  TrialWindow& owner_;
  Form& form_;
  Stimulus* stimulus_;
  double seconds_;
  const std::function<void()>& on_shown_;
  ScreenTexture picture_;
  bool fills_display_ = false;
  bool has_begun_ = false;
  /// The time at which the first picture was seen, by seconds_now().
  std::optional<double> start_;
  double time_ = 0;
};

double TrialWindow::show(Form& form, Stimulus* stimulus, double seconds,
                         const std::function<void()>& on_shown) {
  Showing showing(*this, form, stimulus, seconds, on_shown);
  if (stimulus != nullptr) stimulus->play(showing);
  while (!showing.is_over()) showing.wait(infinity);
  return showing.time();
}

double TrialWindow::present(Form& form, Stimulus& stimulus, double seconds, Response& response,
                            const std::function<void()>& on_shown) {
  const double taken = show(form, &stimulus, seconds, on_shown);
  const double onset = last_onset_;
  Form black{.asks = false};
  try {
    show(black, nullptr, 0);
  } catch (const Interruption&) {
    // An answer that has been given must still be saved. The next form ends the run.
    is_interrupted_ = true;
  }
  response.presentations.push_back({onset - opened_, last_onset_ - onset});
  return taken;
}

}  // namespace epipole::study
