#include "trials/booth.h"

#include <GLFW/glfw3.h>
#include <fmt/format.h>

#include "display/tiles.h"
#include "pipeline/source.h"
#include "present/screen_choice.h"

namespace epipole::study {

using namespace present;

Booth::Booth(const Protocol& protocol, const RunJob& job) : job_(job) {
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
  painter_.emplace(views().front().size().y, aspect);
}

Rect Booth::picture_area() const {
  return fitted(display_.picture_size(), window_->area(), infinity);
}

std::vector<Rect> Booth::views() const {
  const Rect area = picture_area();
  const glm::dvec2 scale = glm::dvec2(area.size()) / glm::dvec2(display_.picture_size());
  std::vector<Rect> list;
  for (const Tile& tile : tiles_of(display_.model())) {
    list.push_back(Rect{glm::round(scale * glm::dvec2(tile.area.low)),
                        glm::round(scale * glm::dvec2(tile.area.high))}
                       .moved(area.low));
    // The second is depth, which a form must not disturb.
    if (std::holds_alternative<DepthPacking>(display_.model().packing)) break;
  }
  return list;
}

void Booth::take_events(double seconds, Form& form, Stimulus* stimulus) {
  desktop_.take_events(seconds);
  if (window_->is_closed() || stopped(job_.should_stop)) throw Interruption{};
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

double Booth::show(Form& form, Stimulus* stimulus, double seconds,
                   const std::function<void()>& on_shown) {
  Sheet sheet;
  const auto update = [&](double time) {
    const auto next = stimulus == nullptr ? std::nullopt : stimulus->advance(time, *window_);
    sheet = next.value_or(sheet);
    if (!std::exchange(is_behind_, false) && !next && !window_->is_stale()) return;
    Rect above = picture_area();
    if (form.asks) above.high.y -= static_cast<int>(above.size().y * (1 - Form::strip.low.y));
    // Footage is never enlarged, which would change its noise and its edges.
    window_->draw(sheet, stimulus != nullptr && stimulus->fills_display()
                             ? picture_area()
                             : fitted(sheet.size, above));
    painter_->draw(form, window_->area().size(), views());
    window_->finish(true);
    glFinish();
  };
  is_behind_ = true;
  update(0);
  const double start = seconds_now();
  // What was pressed before it could be seen is no answer to it.
  Form deaf{.asks = false};
  take_events(0, deaf, nullptr);
  if (on_shown) on_shown();
  for (;;) {
    const double until =
        std::min(seconds, stimulus == nullptr ? infinity : stimulus->next_change());
    // ShouldStop is asked ten times a second.
    take_events(window_->is_stale() ? 0 : std::min(start + until - seconds_now(), 0.1), form,
                stimulus);
    const double time = seconds_now() - start;
    if (form.is_confirmed || time >= seconds) return time;
    update(time);
  }
}

}  // namespace epipole::study
