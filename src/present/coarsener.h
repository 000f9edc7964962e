#pragma once

namespace epipole::present {

/// Chooses the least Handling::coarseness that keeps a moving picture quick, and does not waver.
class Coarsener {
 public:
  [[nodiscard]] int level() const { return level_; }
  [[nodiscard]] bool can_coarsen() const { return level_ < most_level; }

  /// Takes the time of a frame at level(), and the time that it should take.
  void note(double milliseconds, double target) {
    // The next finer level has twice the samples' work, or four times the pixels.
    const double finer = milliseconds * (level_ == 1 ? 2.2 : 3.4);
    slow_frames_ = milliseconds > 1.2 * target ? slow_frames_ + 1 : 0;
    quick_frames_ = level_ > 0 && finer < target ? quick_frames_ + 1 : 0;
    const bool coarser = can_coarsen() && (slow_frames_ >= 2 || milliseconds > 3 * target);
    if (!coarser && quick_frames_ < 4) return;
    level_ += coarser ? 1 : -1;
    slow_frames_ = quick_frames_ = 0;
  }

 private:
  static constexpr int most_level = 4;

  int level_ = 0;
  int slow_frames_ = 0;
  int quick_frames_ = 0;
};

}  // namespace epipole::present
