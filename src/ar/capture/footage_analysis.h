#pragma once

#include "ar/capture/footage.h"
#include "epipole/ar.h"
#include "vision/markers/calibration.h"

namespace epipole::ar {

/// Holds what a sample of frames from all over the footage shows of a board.
struct FootageAnalysis {
  glm::ivec2 size{0};
  /// Only frames that show some of the board have an entry.
  std::vector<vision::Sighting> sightings;
  std::vector<vision::Matches> views;
  /// These are the frames themselves, at no more than 1280 pixels across.
  std::vector<Image> frames;
};

/// Looks for the board in the footage, and stops after `most` frames that show it. The result has
/// no views if none does. A board without a marker family gets the one that is seen.
/// The first `seconds` are tried first.
FootageAnalysis analyse_footage(Footage& footage, vision::Board& board, std::size_t most,
                                const ShouldStop& should_stop = {}, double seconds = 1e9);

/// Returns the error message for footage without the board. It names any marker family that is
/// seen.
std::string why_not_found(Footage& footage, const vision::Board& board);

/// Holds a frame from somewhere in the footage, which may be smaller than the footage is.
struct Sample {
  Image frame;
  vision::BoardPose pose;
};

/// Holds all that is needed to track a job's footage.
struct Rigging {
  /// The board has no markers if the job gives the pose.
  vision::Board board;
  vision::Lens lens;
  std::vector<Sample> samples{};
};

/// Finds out from the footage what the job does not say, and tells its `on_assumption`. Throws
/// OptionError or Error. `fixed` is the pose of a job that has no marker.
Rigging rig_up(const CompositeJob& job, const std::optional<vision::BoardPose>& fixed,
               Footage& footage, const Warn& warn);

}  // namespace epipole::ar
