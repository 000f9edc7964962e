#pragma once

#include <deque>

#include "present/coarsener.h"
#include "present/notices.h"
#include "present/studio.h"
#include "vision/head_thread.h"

namespace epipole::present {

/// What goes on in a window, apart from the window: the user's choices, and when to draw them how
/// finely. A change that fails is undone, and becomes a notice.
class Session {
 public:
  /// `job` must outlive it. Another thread calls `wake` when update() has work. Throws OptionError
  /// or Error.
  Session(const ViewJob& job, const std::shared_ptr<gpu::Context>& context, const Warn& warn,
          std::function<void()> wake);

  [[nodiscard]] const Choices& choices() const { return choices_; }
  [[nodiscard]] const Display& first_display() const { return job_.display; }
  [[nodiscard]] const Studio& studio() const { return studio_; }
  [[nodiscard]] Notices& notices() { return notices_; }
  /// Of the last picture, or null if that is not of a scene.
  [[nodiscard]] const Advice* advice() const;
  /// Of the latest frames, oldest first.
  [[nodiscard]] const std::deque<float>& milliseconds() const { return milliseconds_; }
  [[nodiscard]] bool is_coarse() const { return is_coarse_; }

  /// Returns false, with a notice, if `work` throws Error.
  bool attempt(const std::function<void()>& work);
  /// `edit` changes a copy of the choices, and may throw Error.
  void choose(const std::function<void(Choices&)>& edit);
  /// The job's own display keeps its settings under its name.
  void switch_display(const std::string& name);
  /// Models replace the scene; a latitude-longitude map lights it; a display's file takes over.
  void drop(const std::vector<std::string>& paths);
  /// `move` is also given the distance at which the camera began.
  void move_camera(const std::function<Viewpoint(const Viewpoint&, double)>& move);
  /// `place` runs from 0 to 1 over the picture, from its top left.
  void focus_on(glm::dvec2 place);
  /// These two need no new frame.
  void compare(double part);
  void simulate(const std::optional<Onlooker>& onlooker);
  void measure_costs();
  void set_room(glm::ivec2 size);

  [[nodiscard]] const FaceOptions& face_options() const { return face_; }
  [[nodiscard]] bool sees_face() const { return news_.sees_face; }
  /// Opens or closes the camera as they say.
  void set_face_options(const FaceOptions& options);
  void recentre_head();

  /// Takes in the feed and the head. Returns whether draw() will be slow enough to announce.
  bool update();
  /// Returns whether there is a new picture. Throws Error if it cannot even go back.
  bool draw();
  /// Until update() should be called again.
  [[nodiscard]] double seconds_to_wait() const;
  [[nodiscard]] bool goes_on() const;

  /// Writes the picture at its finest under a new name, in the current folder.
  void save();
  /// The job that would begin as this stands.
  [[nodiscard]] ViewJob as_job() const;

 private:
  enum class Need : std::uint8_t { nothing, finishing, drawing };

  void need(Need what) { need_ = std::max(need_, what); }
  /// The picture is to be drawn, and will likely be so again soon.
  void stir(bool by_user);
  void open_camera(const FaceOptions& options);
  void take_feed();
  void take_reel();
  void take_head();
  [[nodiscard]] bool turns() const;
  [[nodiscard]] Sway sway() const;
  [[nodiscard]] Studio::Take take(bool resting) const;
  void draw_or_go_back(bool resting);
  void log(bool is_repeat);

  const ViewJob& job_;
  /// With `frames` or `output`, each frame is fine and of the display's own size.
  bool is_batch_;
  std::function<void()> wake_;
  Notices notices_;
  Warn warn_;
  FrameLog log_;
  Choices choices_;
  /// Those of the last picture.
  std::optional<Choices> drawn_;
  Studio studio_;
  std::string reload_error_;

  FaceOptions face_;
  std::unique_ptr<vision::HeadThread> head_;
  vision::HeadThread::News news_;

  Need need_ = Need::drawing;
  bool measures_costs_ = false;
  std::optional<glm::ivec2> room_;
  double home_distance_ = 1;
  Coarsener coarsener_;
  /// In seconds_now().
  double start_;
  double stirred_at_ = -infinity;
  double handled_at_ = -infinity;
  /// Whether the last picture was drawn on the move, and whether that made it coarse.
  bool is_unsettled_ = false;
  bool is_coarse_ = false;
  std::deque<float> milliseconds_;
};

}  // namespace epipole::present
