#pragma once

#include <limits>

#include "epipole/scene.h"

namespace epipole {

/// Keeps a frame rate by leaving out the draws of lowest priority, and the later among equals.
class DrawAllowance {
 public:
  explicit DrawAllowance(double target_milliseconds) : target_(target_milliseconds) {}

  /// Gives the draws that are left out an empty mesh, so that all keep their numbers. Critical ones
  /// stay, and so does at least one. Returns how many are left out.
  std::size_t thin(Frame& frame);

  /// Takes the time of the frame that was thinned last. One slow frame alone changes nothing.
  void note(double milliseconds);
  /// Lowers the allowance at once, for a time that is certain. Returns whether more will be left
  /// out.
  bool shed(double milliseconds);

 private:
  static constexpr int min_patience = 8;

  double target_;
  /// The allowance is in triangles, with some added for each draw.
  double allowance_ = std::numeric_limits<double>::infinity();
  /// These weigh the last frame's draws: those that were kept, those that could not have been left
  /// out, and the first that was left out.
  double kept_ = 0;
  double needed_ = 0;
  double next_ = 0;
  int slow_frames_ = 0;
  int quick_frames_ = 0;
  /// Draws come back after this many quick frames. It grows if they keep having to go again.
  int patience_ = min_patience;
  bool has_restored_ = false;
  std::shared_ptr<const Mesh> nothing_ = std::make_shared<Mesh>();
};

}  // namespace epipole
