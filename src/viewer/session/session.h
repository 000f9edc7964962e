#pragma once

#include <deque>

#include <set>
#include "viewer/session/export.h"
#include "viewer/session/frame_log.h"
#include "viewer/session/notices.h"
#include "viewer/session/playlist.h"
#include "viewer/session/window_picture.h"
#include "vision/faces/head_thread.h"

namespace epipole::viewer {

/// Holds what goes on in a window, apart from the window itself: the user's choices, and when to
/// draw them. It is the frame loop's source, and does the sink's work for the Viewer. A change that
/// fails is undone, and becomes a notice.
class Session final : public Source {
 public:
  /// `job` must outlive it. Another thread calls `wake` when there is something new to draw. Throws
  /// OptionError or Error.
  Session(const ViewJob& job, const std::shared_ptr<gpu::Context>& context, const Warn& warn,
          std::function<void()> wake);

  [[nodiscard]] const Choices& choices() const { return choices_; }
  [[nodiscard]] const Display& first_display() const { return job_.display; }
  [[nodiscard]] const WindowPicture& picture() const { return picture_; }
  [[nodiscard]] FramePipeline& pipeline() { return pipeline_; }
  [[nodiscard]] const FramePipeline& pipeline() const { return pipeline_; }
  [[nodiscard]] Notices& notices() { return notices_; }
  /// Returns the advice for the last picture, or null if that is not of a scene.
  [[nodiscard]] const Advice* advice() const;
  /// Returns the times of the latest frames, oldest first.
  [[nodiscard]] const std::deque<float>& milliseconds() const { return milliseconds_; }
  [[nodiscard]] bool is_coarse() const { return is_coarse_; }

  /// Returns false, with a notice, if `work` throws Error.
  bool attempt(const std::function<void()>& work);
  /// `edit` changes a copy of the choices, and may throw Error.
  void choose(const std::function<void(Choices&)>& edit);
  /// The job's own display keeps its settings under its name.
  void switch_display(const std::string& name);
  /// Opens files that were dropped on the window. Models replace the scene, a latitude-longitude
  /// map lights it, and a display's file changes the display.
  void drop(const std::vector<std::string>& paths);
  /// `move` is also given the distance at which the camera began.
  void move_camera(const std::function<Viewpoint(const Viewpoint&, double)>& move);
  /// `place` runs from 0 to 1 over the picture, from its top left.
  void focus_on(glm::dvec2 place);
  /// These two need no new frame.
  void compare(double part);
  void simulate(const std::optional<SimulatedEye>& simulated_eye);
  /// Gives the volumes this width and level, as MediaOptions::window does.
  void set_window(glm::dvec2 window);
  void measure_costs();
  void set_room(glm::ivec2 size);

  // These are in session_files.cpp.

  [[nodiscard]] const History& history() const { return history_; }
  /// Returns the playlist, or null if there is none.
  [[nodiscard]] const Playlist* playlist() const { return playlist_ ? &*playlist_ : nullptr; }
  /// Loads the scene again with another upward axis.
  void set_up_axis(const std::string& axis);
  /// Goes so many items on, or back. Without a playlist, the items are the files beside this one.
  void step(int places);
  /// Remembers how the item on show is seen, if it is one of a playlist.
  void leave_item();
  [[nodiscard]] bool is_paused() const { return is_paused_; }
  /// Holds or plays the animation, the video and the playlist.
  void pause(bool is_paused);
  /// Returns the job that writes what is on show as a file with this extension.
  [[nodiscard]] ViewJob job_to_export(const std::string& extension) const;
  void start_export(const std::string& extension);
  /// Writes the scene as it is shown to a new NAME.scene.json.
  void save_scene_file();
  /// Returns the export that is running, or null.
  [[nodiscard]] Export* running_export() { return export_ ? &*export_ : nullptr; }

  [[nodiscard]] const FaceOptions& face_options() const { return face_; }
  [[nodiscard]] bool sees_face() const { return news_.sees_face; }
  /// Opens or closes the camera, as the options say.
  void set_face_options(const FaceOptions& options);
  void recentre_head();

  // Each turn of the frame loop calls these in order. take() is called only if a scene is drawn.

  /// Reads the inputs and the tracked head.
  SourceFrame frame_at(double seconds) override;
  /// Returns true if the next picture will be slow enough to announce.
  [[nodiscard]] bool will_be_slow() const;
  /// Asks for the next picture to be drawn at full quality.
  void come_to_rest();
  std::optional<FrameRequest> request();
  void take(const DrawnFrame& drawn);
  /// Goes back to the choices of the last picture, and returns false if it cannot. Until they have
  /// been drawn again there is no picture.
  bool recovers_from(const Error& fault);
  [[nodiscard]] bool is_going_back() const { return is_going_back_ && !turn_; }
  /// Returns whether there is a new picture.
  bool finish();

  /// Returns the time until the loop should turn again.
  [[nodiscard]] double seconds_to_wait() const;
  [[nodiscard]] bool goes_on() const;

  /// Writes the picture under a new name, in the current folder.
  void save();
  /// Returns the job that would start a window in this one's current state.
  [[nodiscard]] ViewJob as_job() const;

 private:
  enum class Need : std::uint8_t { nothing, finishing, drawing };

  /// Holds what request() has begun, and finish() will end.
  struct Turn {
    double start = 0;  ///< The time is by seconds_now().
    bool draws = false;
    bool is_resting = false;
    /// This is true for a frame like the next ones, with nothing to fit or measure first.
    bool is_steady = false;
    FrameRequest request{};
  };

  void need(Need what) { need_ = std::max(need_, what); }
  /// Notes that the picture must be drawn, and will likely change again soon.
  void stir(bool by_user);
  void open_camera(const FaceOptions& options);
  /// Returns a numbered name that no file in the current folder has.
  [[nodiscard]] std::string new_name(const std::string& ending) const;
  void open_first();
  void warn_once(const std::string& text);
  /// Plays the files, from `current` if one is on show. They go on by themselves if `advances`.
  void begin_playlist(std::vector<std::string> files, std::optional<std::size_t> current,
                      bool advances);

  void take_item();
  void take_export();
  void take_source();
  void follow_scene_file();
  /// Returns the seconds into the animation, which must have a length.
  [[nodiscard]] double shown_time() const;
  void take_quilt();
  void take_head();
  [[nodiscard]] bool turns() const;
  [[nodiscard]] HeadOffset head_offset() const;
  [[nodiscard]] bool must_prepare() const;
  [[nodiscard]] Pace pace() const;
  void log(bool is_repeat);

  const ViewJob& job_;
  /// These are the job's options with those of the last scene file.
  RenderOptions scene_options_;
  /// With `frames` or `output`, each frame has full quality and the display's own size.
  bool is_batch_;
  std::function<void()> wake_;
  Notices notices_;
  Warn warn_;
  FrameLog log_;
  Choices choices_;
  /// The choices with which the last picture was drawn.
  std::optional<Choices> drawn_;
  /// The pipeline repeats its warnings whenever it plans, so those that were given are kept.
  std::set<std::string> warnings_;
  FramePipeline pipeline_;
  /// The number of the scene that the pipeline was last told of.
  int announced_scene_ = 0;
  WindowPicture picture_;
  std::string reload_error_;

  History history_;
  std::optional<Playlist> playlist_;
  bool advances_ = false;
  bool is_paused_ = false;
  /// The item on show gives way to the next at this time, by seconds_now(). It is empty until the
  /// item has been drawn.
  std::optional<double> item_ends_at_;
  std::shared_ptr<std::vector<std::string>> item_warnings_;
  std::optional<Export> export_;

  FaceOptions face_;
  std::unique_ptr<vision::HeadThread> head_;
  vision::HeadThread::News news_;

  Need need_ = Need::drawing;
  bool measures_costs_ = false;
  std::optional<glm::ivec2> room_;
  double home_distance_ = 1;
  std::optional<Turn> turn_;
  bool is_going_back_ = false;
  /// The time that the last frame took outside the pipeline's drawing.
  double extra_milliseconds_ = 0;
  /// These times are by seconds_now().
  double start_;
  double stirred_at_ = -infinity;
  double handled_at_ = -infinity;
  /// These say whether the last picture was drawn on the move, and whether that made it coarse.
  bool is_unsettled_ = false;
  bool is_coarse_ = false;
  std::deque<float> milliseconds_;
};

}  // namespace epipole::viewer
