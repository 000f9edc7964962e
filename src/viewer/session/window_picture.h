#pragma once

#include "pipeline/frame_pipeline.h"
#include "viewer/session/choices.h"

namespace epipole::viewer {

/// Holds the picture that a window shows. It is a drawn scene, a quilt or the test picture, and may
/// then be split for a comparison, or simulated.
class WindowPicture {
 public:
  /// Drops the last picture, and makes the next unless that is a scene's. `room` is the size for a
  /// display that follows its window. Throws OptionError or Error, and then has no picture.
  void begin(const Choices& choices, std::optional<glm::ivec2> room);
  /// Returns the chosen display, with the size that begin() gave it.
  [[nodiscard]] const Display& sized_display() const { return sized_; }
  /// Takes a scene's picture. `plain` is the same without depth cues, or null. All must last until
  /// the next begin().
  void set_scene(const DisplayModel& display, PackedFrame& drawn, PackedFrame* plain);
  /// Compares and simulates, as the choices say. `head` moves the simulated eye.
  void finish(const Choices& choices, const HeadOffset& head);

  [[nodiscard]] bool has_picture() const { return display_ != nullptr; }
  [[nodiscard]] bool is_of_scene() const { return drawn_ != nullptr; }
  [[nodiscard]] bool is_simulated() const { return is_simulated_; }
  /// Returns the frame that the picture belongs to, or null if it was made in another way.
  [[nodiscard]] PackedFrame* frame() const { return finished_ ? nullptr : drawn_; }
  [[nodiscard]] const Image& image() const { return finished_ ? *finished_ : unfinished(); }
  /// Returns the display of the picture before it is simulated. It may be a coarse one.
  [[nodiscard]] const DisplayModel& display() const { return *display_; }
  /// Returns the size that the picture stands for, which also gives its shape.
  [[nodiscard]] glm::ivec2 full_size() const;

 private:
  void size_display(const Display& named, std::optional<glm::ivec2> room);
  [[nodiscard]] const Image& unfinished() const;

  Display named_;
  Display sized_ = named_;

  const DisplayModel* display_ = nullptr;
  PackedFrame* drawn_ = nullptr;
  PackedFrame* plain_ = nullptr;
  std::optional<PackedPicture> packed_;
  std::optional<Image> finished_;
  bool is_simulated_ = false;
};

/// Returns true if the two are copies of one display.
inline bool is_same(const Display& a, const Display& b) { return &a.model() == &b.model(); }

}  // namespace epipole::viewer
