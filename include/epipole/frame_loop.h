#pragma once

// This is the frame loop that serves files, windows, headsets and studies. A program can write its
// own Source and Sink for it. This header is provisional: it may change in a later release. See
// docs/programming/own-displays.md.

#include "epipole/pipeline.h"
#include "epipole/views.h"

namespace epipole {

/// Turns the scene about its upright axis as time passes. The periods and the time have one unit,
/// such as seconds or frames. A period of 0 leaves that motion out.
struct Motion {
  /// The time of one full turn.
  double turn_period = 0;
  /// The time of one cycle of rocking. The scene rocks only if the plan has that method.
  double rocking_period = 0;
  /// The part of a cycle that has passed at time 0. A cycle begins in the middle.
  double rocking_phase = 0;

  /// Returns the turn in degrees, counter-clockwise from above. The strength is from 0 to 1.
  [[nodiscard]] double turn_at(double time, double rocking_strength) const;
};

/// Says how one frame is to be drawn. The pointers must stay valid until it has been drawn.
struct FrameRequest {
  /// The degrees by which the scene is turned. The motion's turn at `time` is added to them.
  double turn = 0;
  Motion motion{};
  double time = 0;
  /// Puts the eyes where a tracker says, in place of the fitted camera's. The scene is then not
  /// turned. Unless `views` takes them, the views must be as many and as large as the display's.
  const Rig* rig = nullptr;
  /// These are drawn with the frame but get none of its depth cues, as suits a user's controllers.
  std::vector<Draw> overlay{};
  /// Takes the views as they are, in place of the display's packing.
  ViewSink* views = nullptr;
};

/// Holds the pictures that a display's packing has made of one frame.
class PackedFrame {
 public:
  PackedFrame() = default;
  PackedFrame(const PackedFrame&) = delete;
  PackedFrame& operator=(const PackedFrame&) = delete;
  virtual ~PackedFrame() = default;

  /// Returns the pictures, and reads them back first if they are on a GPU.
  virtual const std::vector<Image>& pictures() = 0;
  /// Returns the OpenGL texture that has the picture's bytes, top row first, or 0 if there is none.
  /// The texture may be larger than the picture.
  [[nodiscard]] virtual unsigned texture() const { return 0; }
};

/// Holds the outcome of drawing one frame. It lasts until the pipeline is used again.
struct DrawnFrame {
  /// It is null if a ViewSink took the views.
  PackedFrame* packed = nullptr;
  Rig rig{};
  Framing framing{};
  Work work{};
  /// The time spent on preparing, drawing and packing. Framing and planning are not counted.
  double milliseconds = 0;
};

/// Holds what a Source offers for one moment.
struct SourceFrame {
  /// It is null until there is a frame, and lasts until the source is asked again.
  const Frame* frame = nullptr;
  /// This is true if the frame has arrived since the source was last asked.
  bool is_new = true;
  /// Asks for the camera and the depth cues to be fitted again.
  bool begins_scene = false;
  /// If this is given, a new scene's camera and cues are fitted to it, so that displays which join
  /// late agree with the others.
  std::optional<Frame> key_frame{};
};

/// Gives the frame for a time. Files, recordings and hosts are sources; see epipole/inputs.h.
class Source {
 public:
  Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  /// Returns the frame for a time. A source that has a clock of its own, such as a host, returns
  /// its latest frame whatever the time.
  virtual SourceFrame frame_at(double seconds) = 0;
};

/// Gives one frame for all times.
class StillSource final : public Source {
 public:
  explicit StillSource(Frame frame) : frame_(std::move(frame)) {}
  SourceFrame frame_at(double /*seconds*/) override {
    return {&frame_, std::exchange(is_new_, false)};
  }

 private:
  Frame frame_;
  bool is_new_ = true;
};

/// Sets the pace of the loop, and takes its pictures. Each turn of the loop calls wait(), asks the
/// source, calls request(), draws, and calls take().
class Sink {
 public:
  Sink() = default;
  Sink(const Sink&) = delete;
  Sink& operator=(const Sink&) = delete;
  virtual ~Sink() = default;

  /// Returns once the sink is ready for a frame, with the seconds that it is to show. Returning
  /// nothing ends the loop.
  virtual std::optional<double> wait() = 0;
  /// Says how the source's frame is to be drawn. Returning nothing skips the frame.
  virtual std::optional<FrameRequest> request(const SourceFrame& /*offered*/) {
    return FrameRequest{};
  }
  virtual void take(const DrawnFrame& drawn) = 0;
  /// Gets any Error from request(), from drawing or from take(). The loop goes on only if this
  /// returns true, and otherwise rethrows the error.
  virtual bool recovers_from(const Error& /*error*/) { return false; }
};

/// Draws one frame. Throws OptionError for a rig that is not valid or does not fit, and Error.
const DrawnFrame& draw(Pipeline& pipeline, const Frame& frame, const FrameRequest& request);

/// Runs the loop until the sink ends it. Throws as draw() does, and whatever the two ends throw.
void run(Source& source, Pipeline& pipeline, Sink& sink);

}  // namespace epipole
