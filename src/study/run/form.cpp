#include "study/run/form.h"

#include <GLFW/glfw3.h>

#include <algorithm>

namespace epipole::study {
namespace {

void slide_to(Form& form, double value) {
  form.value = std::clamp(std::round(value / form.step) * form.step, 0.0, form.range);
}

void take_key(Form& form, int key, int modifiers) {
  if (key == GLFW_KEY_ENTER || key == GLFW_KEY_KP_ENTER) form.is_confirmed = form.can_confirm();
  if (key != GLFW_KEY_LEFT && key != GLFW_KEY_RIGHT) return;
  if (form.has_options()) form.value = key == GLFW_KEY_LEFT ? 0 : 1;
  if (form.range == 0) return;
  const double stride = ((modifiers & GLFW_MOD_SHIFT) != 0 ? 50 : 10) * form.range / 1000;
  slide_to(form, form.value.value_or(form.range / 2) +
                     std::max(stride, form.step) * (key == GLFW_KEY_LEFT ? -1 : 1));
}

}  // namespace

void Form::take(const viewer::Input& event, glm::dvec2 place) {
  using enum viewer::Input::Kind;
  if (!asks || is_confirmed) return;
  if (event.kind == key) take_key(*this, event.code, event.modifiers);
  if (event.kind == release) is_sliding = false;
  if (event.kind == press && event.code == GLFW_MOUSE_BUTTON_LEFT) {
    // The ends are easy to overshoot.
    const glm::dvec2 slack(0.02, 0);
    is_sliding = range > 0 && Area{slider.low - slack, slider.high + slack}.holds(place);
    for (int i = 0; i < 2; ++i) {
      if (has_options() && options[i].holds(place)) value = i;
    }
    is_confirmed = button.holds(place) && can_confirm();
  }
  if (is_sliding && (event.kind == press || event.kind == move))
    slide_to(*this, range * (place.x - slider.low.x) / (slider.high.x - slider.low.x));
}

}  // namespace epipole::study
