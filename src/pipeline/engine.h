#pragma once

#include <tbb/task_arena.h>

#include "pipeline/director.h"
#include "pipeline/framing.h"
#include "pipeline/governor.h"
#include "pipeline/lighting.h"
#include "render/detail.h"
#include "render/gpu/gpu.h"

namespace epipole {

/// Eyes that stand where a tracker says, and not where framing puts them.
struct Tracked {
  /// A line for each of the display's views.
  Rig rig;
  /// Drawn with the frame, but outside its cues.
  std::vector<Draw> hands{};
};

/// What Pipeline does, with what a window or a headset needs besides.
class Engine {
 public:
  /// `context` is a window's, or null. With one, pictures stay on the GPU unless they are asked
  /// for.
  Engine(Display display, const RenderOptions& options, Warn warn,
         std::shared_ptr<gpu::Context> context = nullptr);

  /// The result lasts as long as the engine.
  Painter& render(const Frame& frame, double turn, const Tracked* tracked = nullptr);
  const Advice& advise(const Frame& frame);
  void reframe() { settled_ = false; }

  [[nodiscard]] Framing framing() const { return framing_; }
  [[nodiscard]] Work work() const { return work_; }
  [[nodiscard]] const Advice& advice() const { return advice_; }
  [[nodiscard]] double milliseconds() const { return milliseconds_; }

 private:
  Style style_for(const Frame& frame, const Window& window, double turn);
  cues::Situation situation_of(const Frame& frame);
  /// Returns the milliseconds that it took, on the CPU or on the GPU. A trial is drawn whole, so
  /// that it shows what a frame can cost.
  double draw(Frame frame, const cues::Plan& methods, double turn, const Tracked* tracked,
              bool trial);
  /// Trials take turns between `frame` and `later`.
  void fit(const Frame& frame, const Frame& later, const Warn& warn);
  void settle(const Frame& frame);
  void advance(const Frame& frame, double turn, const Tracked* tracked);

  Display display_;
  RenderOptions options_;
  Warn warn_;
  cues::Planner planner_;
  tbb::task_arena arena_;
  /// Framing and baking use it, whichever renderer draws the picture.
  std::shared_ptr<Renderer> renderer_ = make_slice_renderer();
  bool live_;
  std::shared_ptr<gpu::Context> context_;
  std::unique_ptr<Painter> painter_;
  LightingDesk lighting_;
  LevelsOfDetail detail_;

  // Fitted to the first frame that has draws.
  bool settled_ = false;
  std::optional<Shot> shot_;
  std::optional<Director> director_;
  cues::Plan plan_;
  Advice advice_;
  std::optional<Governor> governor_;
  /// That frame, until one with other draws comes.
  Frame first_;
  bool changing_ = false;
  int frames_drawn_ = 0;

  /// The last frame, with its turn.
  std::optional<std::pair<Frame, double>> shown_;
  Framing framing_;
  Work work_;
  double milliseconds_ = 0;
};

}  // namespace epipole
