#include <GLFW/glfw3.h>

#include "base/fail.h"
#include "base/text.h"
#include "display/mounted_panel.h"
#include "epipole/options.h"
#include "viewer/controls/overlay.h"
#include "viewer/desktop/screen_choice.h"
#include "viewer/window_viewer.h"

namespace epipole::viewer {
namespace {

bool begins_full_screen(const ViewJob& job) {
  return job.window.full_screen || !job.window.screen.empty() ||
         (lower_case(job.display.model().name) == mounted_panel && !job.window.simulates);
}

/// Says how the main window opens.
struct Opening {
  glm::ivec2 size;
  bool has_panel;
};

// The controls stay hidden where they alone would keep the picture from showing pixel for pixel.
Opening opening_of(const ViewJob& job, glm::ivec2 room) {
  const glm::ivec2 panel(usual_panel_width, 0);
  const glm::ivec2 picture = job.display.picture_size();
  const auto fits = [](glm::ivec2 size, glm::ivec2 space) { return glm::min(size, space) == size; };
  const glm::ivec2 usual = glm::min(glm::ivec2(1560, 960), room);
  const bool has_room = room.x >= 2 * panel.x;
  if (begins_full_screen(job)) return {glm::min(glm::ivec2(1100, 960), room), true};
  if (job.window.simulates || !fits(picture, room) ||
      (job.display.model().follows_window && !job.frames && job.output.empty()))
    return {usual, has_room};
  if (!fits(picture + panel, room)) return {picture, false};
  return {{picture.x + panel.x, std::max(picture.y, usual.y)}, true};
}

// Shows a ViewJob's frames on a desktop. It has the main window with its controls, and on request a
// second window that fills a screen.
class Viewer final : public Sink {
 public:
  Viewer(const ViewJob& job, const Warn& warn)
      : job_(job),
        opening_(opening_of(job, desktop_.room())),
        window_(desktop_, "Epipole", opening_.size),
        overlay_(window_),
        session_(job, window_.context(), warn, [this] { desktop_.wake(); }),
        commands_{.panel = opening_.has_panel, .full_screen = begins_full_screen(job)} {
    commands_.files = session_.choices().scene.inputs.empty() && session_.playlist() == nullptr &&
                      !job.window.test_picture;
    if (commands_.full_screen) open_screen();
  }

  void run() {
    run_frame_loop(session_, session_.pipeline(), *this);
    session_.leave_item();
  }

  // Shows what the last turn has made, and then waits for the user or for the next frame's time.
  std::optional<double> wait() override {
    if (session_.is_going_back()) return seconds_now();
    const bool is_first = !std::exchange(has_begun_, true);
    if (!is_first) show();
    if (!session_.goes_on()) return std::nullopt;
    desktop_.take_events(is_first ? 0 : seconds_to_wait());
    take_events();
    if (commands_.quit || window_.is_closed()) return std::nullopt;
    open_or_close_screen();
    session_.set_room(full_ ? full_->window.area().size() : picture_room().size());
    return seconds_now();
  }

  std::optional<FrameRequest> request(const SourceFrame& /*offered*/) override {
    if (commands_.save) session_.come_to_rest();
    if (session_.will_be_slow() && !session_.is_going_back()) draw_window("Preparing...");
    return session_.request();
  }

  void take(const DrawnFrame& drawn) override { session_.take(drawn); }
  bool recovers_from(const Error& error) override { return session_.recovers_from(error); }

 private:
  // Dear ImGui shows the effect of an event, and sizes a new window, a frame or two later.
  static constexpr int settling_frames = 3;

  /// Holds the second window, which fills a screen.
  struct FullScreen {
    FullScreen(const Screen& screen, DesktopWindow& first, Gestures own)
        : window(screen, first), gestures(std::move(own)) {}

    DesktopWindow window;
    Gestures gestures;
    /// The name of the display that the screen was checked for.
    std::string display;
    bool is_behind = true;
  };

  void show() {
    if (session_.finish()) take_picture();
    save_and_copy();
    if (full_ && (full_->is_behind || full_->window.is_stale())) draw_screen();
    if (session_.notices().update() || session_.sees_face() != saw_face_)
      owed_frames_ = settling_frames;
    saw_face_ = session_.sees_face();
    // An export's progress is shown each time that the loop wakes.
    is_behind_ |= session_.running_export() != nullptr;
    if (window_.is_stale() || seconds_until_redraw() <= 0) draw_window(status());
  }

  [[nodiscard]] Rect picture_room() const {
    Rect room = window_.area();
    if (commands_.panel) room.high.x -= overlay_.panel_width();
    return room;
  }

  [[nodiscard]] Rect place_in(const Rect& room, bool fills) const {
    const WindowPicture& shown = session_.picture();
    if (!shown.has_picture()) return room;
    return fitted(shown.full_size(), room, fills ? infinity : 1);
  }

  [[nodiscard]] std::string status() const {
    if (session_.picture().has_picture()) return "";
    if (session_.playlist() != nullptr) return "Loading...";
    return session_.choices().source ? "Waiting for the host..."
                                     : "Drop a model, a photo or a quilt here";
  }

  void open_screen() {
    const Choices& choices = session_.choices();
    const std::vector<Screen> screens = desktop_.screens();
    const bool is_simulated = choices.simulates();
    const Screen screen = choose_screen(
        screens, job_.window.screen, is_simulated ? Display().model() : choices.display.model(),
        [&](const std::string& text) { session_.notices().add(Notices::Kind::warning, text); });
    if (!full_ || glfwGetWindowMonitor(full_->window.handle()) != screen.monitor) {
      full_.reset();
      full_ = std::make_unique<FullScreen>(screen, window_, Gestures(session_, commands_));
    }
    full_->display = checked_name();
    window_.make_current();
  }

  [[nodiscard]] std::string checked_name() const {
    return session_.choices().display.model().name + (session_.choices().simulated_eye ? "/" : "");
  }

  void take_events() {
    for (const Input& event : window_.events()) {
      const bool is_taken = !gestures_.is_dragging() && overlay_.takes(event, commands_);
      if (is_taken && event.kind == Input::Kind::key) overlay_.press(event.code);
      if (!is_taken) gestures_.take(event, place_in(picture_room(), false));
      // A pointer that only crosses the picture changes nothing.
      if (event.kind != Input::Kind::move || is_taken || was_taken_) owed_frames_ = settling_frames;
      was_taken_ = is_taken;
    }
    if (!full_) return;
    for (const Input& event : full_->window.events()) {
      full_->gestures.take(event, place_in(full_->window.area(), true));
      if (event.kind != Input::Kind::move) owed_frames_ = settling_frames;
    }
    // If there is only one screen, the full-screen window would hide the help.
    if (commands_.help && desktop_.screens().size() == 1) commands_.full_screen = false;
    // GLFW takes a window off a screen that is unplugged.
    if (full_->window.is_closed() || glfwGetWindowMonitor(full_->window.handle()) == nullptr)
      commands_.full_screen = false;
  }

  void open_or_close_screen() {
    if (commands_.full_screen && (!full_ || full_->display != checked_name()))
      commands_.full_screen = session_.attempt([&] { open_screen(); });
    if (!commands_.full_screen) full_.reset();
  }

  // This runs after the picture has caught up with the earlier events.
  void save_and_copy() {
    if (std::exchange(commands_.save, false)) session_.save();
    if (std::exchange(commands_.copy, false)) {
      ViewJob job = session_.as_job();
      job.window.full_screen = commands_.full_screen;
      if (!commands_.full_screen) job.window.screen.clear();
      const std::string line = command_line_of(job);
      glfwSetClipboardString(nullptr, line.c_str());
      session_.notices().add(Notices::Kind::news, "Copied: " + line);
    }
  }

  void take_picture() {
    const WindowPicture& shown = session_.picture();
    screen_texture_ = {};
    if (shown.frame() != nullptr) {
      screen_texture_ = window_.texture_of(*shown.frame(), shown.display().drawn_part().size());
    } else if (shown.has_picture()) {
      screen_texture_ = window_.texture_of(shown.image());
    }
    if (full_) full_->is_behind = true;
    is_behind_ = true;
    const std::vector<std::string>& inputs = session_.choices().scene.inputs;
    const std::string name =
        inputs.empty() ? ""
                       : one_line(std::filesystem::path(inputs[0]).filename().string()) + " - ";
    if (const std::string title = name + "Epipole (H for help)";
        std::exchange(title_, title) != title)
      glfwSetWindowTitle(window_.handle(), title.c_str());
    warn_of_shrinking();
  }

  void warn_of_shrinking() {
    const WindowPicture& shown = session_.picture();
    const bool is_spoilt = !full_ && shown.has_picture() && !shown.is_simulated() &&
                           needs_own_size(shown.display()) &&
                           place_in(picture_room(), false).size() != shown.full_size();
    if (std::exchange(is_spoilt_, is_spoilt) || !is_spoilt) return;
    session_.notices().add(Notices::Kind::warning,
                           fmt::format("the window has no room for {}x{} pixels, so the picture is "
                                       "made smaller and its views are mixed; "
                                       "P simulates it, and F shows it on a screen of that size",
                                       shown.full_size().x, shown.full_size().y));
  }

  void draw_screen() {
    DesktopWindow& window = full_->window;
    window.make_current();
    window.draw(screen_texture_, place_in(window.area(), true));
    window.finish(true);
    full_->is_behind = false;
    window_.make_current();
  }

  void draw_window(const std::string& status) {
    window_.draw(screen_texture_, place_in(picture_room(), false));
    overlay_.draw(session_, commands_, status);
    // Waiting for two screens would halve the frame rate.
    window_.finish(!full_);
    owed_frames_ = std::max(owed_frames_ - 1, 0);
    is_behind_ = false;
    drawn_at_ = seconds_now();
  }

  [[nodiscard]] double seconds_until_redraw() const {
    if (owed_frames_ == 0 && !is_behind_) return infinity;
    // Without a GPU, a preview of every frame would slow the full screen down.
    const bool is_preview = owed_frames_ == 0 && full_ && window_.context()->is_software;
    return drawn_at_ +
           (is_preview                        ? 1
            : owed_frames_ > 0 && !is_behind_ ? 0.01
                                              : 0) -
           seconds_now();
  }

  [[nodiscard]] double seconds_to_wait() const {
    if (window_.is_stale() || (full_ && full_->window.is_stale()) || commands_.save ||
        commands_.copy || commands_.full_screen != (full_ != nullptr))
      return 0;
    // ShouldStop is asked ten times a second.
    return std::min({session_.seconds_to_wait(), seconds_until_redraw(), 0.1});
  }

  const ViewJob& job_;
  Desktop desktop_;
  Opening opening_;
  DesktopWindow window_;
  Overlay overlay_;
  Session session_;
  WindowCommands commands_;
  Gestures gestures_{session_, commands_};
  std::unique_ptr<FullScreen> full_;

  ScreenTexture screen_texture_;
  std::string title_;
  /// This is true if the main window shows an older picture.
  bool is_behind_ = false;
  int owed_frames_ = settling_frames;
  double drawn_at_ = 0;
  bool has_begun_ = false;
  bool was_taken_ = false;
  bool saw_face_ = false;
  bool is_spoilt_ = false;
};

}  // namespace

void show_in_window(const ViewJob& job, const Warn& warn) { Viewer(job, warn).run(); }

}  // namespace epipole::viewer
