#include "epipole/view.h"
#include "viewer/desktop/window.h"

namespace epipole {

using namespace viewer;

/// Holds the window and the picture that it shows.
struct PictureWindow::State {
  std::string title;
  Desktop desktop{};
  std::optional<DesktopWindow> window{};
  ScreenTexture screen_texture{};
  /// The time at which the footage began, by seconds_now().
  double start = 0;
  bool is_open = true;

  void draw() {
    window->draw(screen_texture, fitted(screen_texture.size, window->area(), 1e9));
    window->finish(false);
  }

  void wait(double seconds) {
    desktop.take_events(seconds);
    is_open = is_open && !window->is_dismissed();
    if (window->is_stale()) draw();
  }
};

PictureWindow::PictureWindow(std::string title) : state_(new State{std::move(title)}) {}
PictureWindow::~PictureWindow() = default;

void PictureWindow::show(const Image& picture, double seconds) {
  State& state = *state_;
  if (!state.window)
    state.window.emplace(state.desktop, state.title,
                         fitted(picture.size(), {{0, 0}, state.desktop.room()}).size());
  state.screen_texture = state.window->texture_of(picture);
  // A picture that is late does not make the later ones hurry.
  state.start = std::max(state.start, seconds_now() - seconds);
  do {
    state.wait(state.start + seconds - seconds_now());
  } while (state.is_open && seconds_now() < state.start + seconds);
  state.draw();
}

bool PictureWindow::is_open(double seconds) {
  if (state_->window) state_->wait(seconds);
  return state_->is_open;
}

}  // namespace epipole
