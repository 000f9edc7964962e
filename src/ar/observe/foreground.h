#pragma once

#include <opencv2/core.hpp>

#include "epipole/image.h"

namespace epipole::ar {

/// Finds the things that have come before a known background. It works on small pictures.
class Foreground {
 public:
  /// Holds two pictures of one view, at one exposure. A mask is 255 where it holds.
  struct Pictures {
    cv::Mat3b now;
    cv::Mat3b background;
    /// The background is known here.
    cv::Mat1b known;
    /// Here it also lies where it is expected, so a change shows that something has come. Elsewhere
    /// a change counts only as a part of such a thing.
    cv::Mat1b trusted;
    /// Nothing comes out of thin air, so a thing must touch one of these. The first is the edge of
    /// the trusted part, and the second is not 0 where things were just now.
    cv::Mat1b entrance;
    cv::Mat1b recent;
    /// This is true if only the printed sheet is trusted.
    bool is_on_sheet = false;
  };

  /// Finds nothing.
  Foreground() = default;
  explicit Foreground(const Pictures& pictures);

  /// Marks what differs from the background, which includes shadows.
  [[nodiscard]] const cv::Mat1b& changed() const { return changed_; }
  /// Marks the things themselves. It is empty if there are none.
  [[nodiscard]] const cv::Mat1b& things() const { return things_; }
  /// Returns true if so much has changed that the camera must have moved, or the light.
  [[nodiscard]] bool has_lost_background() const { return has_lost_background_; }

  /// Returns how far the things cover each pixel of the whole frame, from 0 to 255, or an empty
  /// matrix. A thing that stays above `row` of the frame is taken to be far behind, and is left
  /// out.
  [[nodiscard]] cv::Mat1b cover_in(const Image& frame, double row) const;

 private:
  void learn_colours(const cv::Mat3b& now, const cv::Mat1b& inside, const cv::Mat1b& outside);

  cv::Mat1b changed_;
  cv::Mat1b things_;
  /// This says, for each cell of the colour cube, whether it is more the things' than the
  /// background's.
  std::vector<bool> is_their_colour_;
  bool has_lost_background_ = false;
};

}  // namespace epipole::ar
