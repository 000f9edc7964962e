#pragma once

#include <set>

#include "pipeline/steered_engine.h"
#include "present/choices.h"

namespace epipole::present {

/// Makes the picture that a window's choices call for, and redoes only the steps that they change.
class Studio {
 public:
  /// Its engines draw in `context`, with `options` but for their cues and camera.
  Studio(RenderOptions options, std::shared_ptr<gpu::Context> context, Warn warn);

  /// What varies from frame to frame, besides the choices.
  struct Take {
    /// For a display that follows its window.
    std::optional<glm::ivec2> room{};
    bool follows_face = false;
    double turn = 0;
    Handling handling{};
    bool measures_costs = false;
  };

  /// Whether draw() will first have to frame, bake or measure.
  [[nodiscard]] bool must_prepare(const Choices& choices) const;
  /// Throws OptionError or Error; there is then no picture until it succeeds.
  void draw(const Choices& choices, const Take& take);
  /// Compares and simulates, with what was drawn last. `head` moves the onlooker.
  void finish(const Choices& choices, const Sway& head);

  [[nodiscard]] bool has_picture() const { return display_ != nullptr; }
  /// The painter whose picture it is, or null if that was made from others.
  [[nodiscard]] Painter* painter() const { return finished_ || slide_ ? nullptr : painter_; }
  [[nodiscard]] const Image& picture() const { return finished_ ? *finished_ : drawn(); }
  /// That of the picture before it is simulated. It may be a coarse one.
  [[nodiscard]] const DisplayModel& display() const { return *display_; }
  /// The size that the picture stands for, which is also its shape.
  [[nodiscard]] glm::ivec2 full_size() const;
  [[nodiscard]] bool is_simulated() const { return is_simulated_; }

  /// Null unless it drew a scene last.
  [[nodiscard]] SteeredEngine* engine() const {
    return painter_ == nullptr ? nullptr : engine_.get();
  }
  [[nodiscard]] RendererKind renderer() const { return options_.renderer; }

 private:
  /// What the engine has been told.
  struct Brief {
    std::weak_ptr<Feed> feed{};
    int scene_number = 0;
    CueOptions cues{};
    CameraOptions home{};
    bool follows_face = false;
    std::optional<Display> display{};
  };

  void size_display(const Display& named, std::optional<glm::ivec2> room);
  void prepare(const Choices& choices, const Take& take);
  [[nodiscard]] const Image& drawn() const;

  RenderOptions options_;
  std::shared_ptr<gpu::Context> context_;
  Warn warn_;
  /// The engine repeats its warnings whenever it plans.
  std::set<std::string> warnings_;

  Display named_;
  Display sized_ = named_;
  std::unique_ptr<SteeredEngine> engine_;
  Brief brief_;

  const DisplayModel* display_ = nullptr;
  Painter* painter_ = nullptr;
  Painter* plain_painter_ = nullptr;
  std::optional<Slide> slide_;
  std::optional<Image> finished_;
  bool is_simulated_ = false;
};

}  // namespace epipole::present
