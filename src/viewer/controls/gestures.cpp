#include "viewer/controls/gestures.h"

#include <GLFW/glfw3.h>

#include "display/packing/tiles.h"
#include "viewer/session/orbit.h"

namespace epipole::viewer {
namespace {

constexpr double zoom_step = 1.15;

// A key steps through these displays, which are one of each kind.
constexpr std::array<std::string_view, 9> tour{"monitor",      "anaglyph",     "side-by-side",
                                               "interleaved",  "rgbd",         "lkg-portrait",
                                               "sample-panel", "lenticular-9", "hogel"};

}  // namespace

std::span<const Binding> bindings() {
  static constexpr std::array list{
      Binding{"Drag, or arrows", "Orbit"},
      Binding{"Middle or Shift + drag, or Shift + arrows", "Pan"},
      Binding{"Wheel, right drag, or + and -", "Zoom"},
      Binding{"Double click", "Put the focal plane there"},
      Binding{"Enter or R", "Reset the camera"},
      Binding{"Drop a file", "Open a model, a photo, a folder, an HDRI or a display file"},
      Binding{"O", "Open, play and export files"},
      Binding{"N, Shift + N, or Page Down and Up", "Next or previous file"},
      Binding{"Space", "Pause or play"},
      Binding{"D, Shift + D", "Next or previous kind of display"},
      Binding{"B", "Compare before and after the depth cues"},
      Binding{"P", "Simulate the panel"},
      Binding{"Ctrl + drag, or , and .", "Move the eye before the simulated panel"},
      Binding{"T", "Test picture with numbered views"},
      Binding{"F", "Full screen"},
      Binding{"Z", "Take the head's place as straight ahead"},
      Binding{"S or F12", "Save the picture"},
      Binding{"C", "Copy the settings as a command line"},
      Binding{"Tab", "Show or hide the controls"},
      Binding{"H, ? or F1", "Show or hide this help"},
      Binding{"Esc", "Close the help, an error or full screen; else quit"},
      Binding{"Q", "Quit"}};
  return list;
}

const std::vector<std::string>& window_presets() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> found;
    for (const DisplayPreset& preset : display_presets()) {
      if (suits_window(Display(preset.name))) found.push_back(preset.name);
    }
    return found;
  }();
  return names;
}

void toggle_simulation(Session& session) {
  const DisplayModel& display = session.choices().shown_display();
  if (!can_simulate(display)) {
    session.notices().add(Notices::Kind::news,
                          "Only lenses, hogels and quilts can be simulated; try sample-panel");
    return;
  }
  session.simulate(session.choices().simulated_eye ? std::nullopt
                                                   : std::optional(first_simulated_eye(display)));
}

double Gestures::mouse_gain() const {
  return session_.advice() == nullptr
             ? 0
             : session_.pipeline().plan().strength(cues::Method::mouse_motion);
}

void Gestures::zoom(double factor) {
  session_.move_camera(
      [&](const Viewpoint& camera, double usual) { return zoomed(camera, factor, usual); });
}

void Gestures::press(const Input& event, const Rect& picture) {
  held_ = event;
  if (event.code != GLFW_MOUSE_BUTTON_LEFT) return;
  constexpr double double_click_seconds = 0.4;
  constexpr int double_click_pixels = 6;
  const bool is_double = seconds_now() < clicked_at_ + double_click_seconds &&
                         glm::distance(event.place, clicked_place_) < double_click_pixels;
  clicked_place_ = event.place;
  clicked_at_ = is_double ? -infinity : seconds_now();
  if (is_double)
    session_.focus_on((event.place + 0.5 - glm::dvec2(picture.low)) / glm::dvec2(picture.size()));
}

void Gestures::drag(glm::dvec2 pixels, const Rect& picture) {
  const WindowPicture& shown = session_.picture();
  if (!shown.has_picture() || pixels == glm::dvec2(0)) return;
  const glm::dvec2 step = glm::dvec2(pixels.x, -pixels.y) / static_cast<double>(picture.size().y);
  // A finished quilt has no camera to move, so any drag on one moves the eye.
  if (shown.is_simulated() && session_.choices().simulated_eye &&
      ((held_->modifiers & GLFW_MOD_CONTROL) != 0 || !shown.is_of_scene())) {
    SimulatedEye simulated_eye = *session_.choices().simulated_eye;
    simulated_eye.lean = glm::clamp(simulated_eye.lean - step, -1.7, 1.7);
    session_.simulate(simulated_eye);
    return;
  }
  const double gain = mouse_gain();
  if (gain == 0) return;
  if (held_->code == GLFW_MOUSE_BUTTON_RIGHT) {
    zoom(std::exp(3 * gain * step.y));
  } else if (held_->code == GLFW_MOUSE_BUTTON_MIDDLE || (held_->modifiers & GLFW_MOD_SHIFT) != 0) {
    // What is on the focal plane stays under the pointer.
    const DisplayModel& display = shown.display();
    const double views_high = shown.is_simulated() ? 1
                                                   : 1.0 * display.drawn_part().size().y /
                                                         tiles_of(display)[0].area.size().y;
    session_.move_camera(
        [&](const Viewpoint& camera, double) { return panned(camera, -step * views_high * gain); });
  } else {
    constexpr double degrees_per_pixel = 0.3;
    const glm::dvec2 degrees = glm::dvec2(-pixels.x, pixels.y) * degrees_per_pixel * gain;
    session_.move_camera([&](const Viewpoint& camera, double) { return orbited(camera, degrees); });
  }
}

void Gestures::escape() {
  commands_.quit = !std::exchange(commands_.help, false) &&
                   !session_.notices().dismiss(Notices::Kind::error) &&
                   !std::exchange(commands_.full_screen, false);
}

void Gestures::key(const Input& event) {
  const auto is = [&](int code) { return event.code == code ? 1.0 : 0.0; };
  const glm::dvec2 arrow(is(GLFW_KEY_RIGHT) - is(GLFW_KEY_LEFT),
                         is(GLFW_KEY_UP) - is(GLFW_KEY_DOWN));
  if (arrow != glm::dvec2(0)) {
    // The scene goes the arrow's way, as it does with a drag.
    session_.move_camera([&](const Viewpoint& camera, double) {
      return (event.modifiers & GLFW_MOD_SHIFT) != 0 ? panned(camera, -0.04 * arrow)
                                                     : orbited(camera, -5.0 * arrow);
    });
  }
  if (event.code == GLFW_KEY_ESCAPE) escape();
  if (event.code == GLFW_KEY_TAB && event.modifiers == 0) commands_.panel = !commands_.panel;
  if (event.code == GLFW_KEY_ENTER || event.code == GLFW_KEY_KP_ENTER) character('r');
  if (event.code == GLFW_KEY_PAGE_DOWN) character('n');
  if (event.code == GLFW_KEY_PAGE_UP) character('N');
  if (event.code == GLFW_KEY_F1) character('h');
  if (event.code == GLFW_KEY_F12) character('s');
}

void Gestures::step_display(int steps) {
  // The job's own display takes the place of its name, or comes first.
  const Display& own = session_.first_display();
  std::vector<std::string_view> names(tour.begin(), tour.end());
  if (std::ranges::count(names, own.model().name) == 0)
    names.insert(names.begin(), own.model().name);
  const auto now =
      std::ranges::find(names, session_.choices().display.model().name) - names.begin();
  const std::string name(names[(now + steps + std::ssize(names)) % std::ssize(names)]);
  session_.switch_display(name);
  session_.notices().add(Notices::Kind::news, "Display: " + name);
}

void Gestures::step_simulated_eye(int steps) {
  if (!session_.picture().is_simulated() || !session_.choices().simulated_eye) return;
  const DisplayModel& display = session_.choices().shown_display();
  const int view = std::clamp(view_nearest(display, *session_.choices().simulated_eye) + steps, 0,
                              display.view_count() - 1);
  session_.simulate(simulated_eye_of(display, view));
}

void Gestures::character(int code) {
  if (code == 'd' || code == 'D') step_display(code == 'd' ? 1 : -1);
  if (code == 'n' || code == 'N') session_.step(code == 'n' ? 1 : -1);
  switch (code >= 'A' && code <= 'Z' ? code - 'A' + 'a' : code) {
    case '+':
    case '=':
      return zoom(zoom_step);
    case '-':
      return zoom(1 / zoom_step);
    case ',':
      return step_simulated_eye(-1);
    case '.':
      return step_simulated_eye(1);
    case 'b':
      return session_.compare(session_.choices().compared > 0 ? 0 : 0.5);
    case 'p':
      return toggle_simulation(session_);
    case 'r':
      return session_.choose([](Choices& choices) { choices.camera.reset(); });
    case 't':
      return session_.choose(
          [](Choices& choices) { choices.test_picture = !choices.test_picture; });
    case 'z':
      return session_.recentre_head();
    case ' ':
      return session_.pause(!session_.is_paused());
    case 'o':
      commands_.files = !commands_.files || !commands_.panel;
      commands_.panel = true;
      break;
    case 's':
      commands_.save = true;
      break;
    case 'c':
      commands_.copy = true;
      break;
    case 'f':
      commands_.full_screen = !commands_.full_screen;
      break;
    case 'h':
    case '?':
      commands_.help = !commands_.help;
      break;
    case 'q':
      commands_.quit = true;
      break;
    default:
      break;
  }
}

void Gestures::take(const Input& event, const Rect& picture) {
  switch (event.kind) {
    case Input::Kind::press:
      return press(event, picture);
    case Input::Kind::release:
      return held_.reset();
    case Input::Kind::move:
      if (held_) drag(event.place - std::exchange(held_->place, event.place), picture);
      return;
    case Input::Kind::scroll:
      if (mouse_gain() > 0) zoom(std::pow(zoom_step, event.notches * mouse_gain()));
      return;
    case Input::Kind::key:
      return key(event);
    case Input::Kind::character:
      return character(event.code);
    case Input::Kind::drop:
      return session_.drop(event.paths);
  }
}

}  // namespace epipole::viewer
