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
};

/// Looks for the board in the footage, and stops after `most` frames that show it. The result has
/// no views if none does. A board without a marker family gets the one that is seen.
FootageAnalysis analyse_footage(Footage& footage, vision::Board& board, std::size_t most,
                                const ShouldStop& should_stop = {});

/// Returns the error message for footage without the board. It names any marker family that is
/// seen.
std::string why_not_found(Footage& footage, const vision::Board& board);

/// Holds all that is needed to track a job's footage.
struct Rigging {
  /// The board has no markers if the job gives the pose.
  vision::Board board;
  vision::Lens lens;
};

/// Finds out from the footage what the job does not say, and tells its `on_assumption`. Throws
/// OptionError or Error.
Rigging rig_up(const CompositeJob& job, Footage& footage, const Warn& warn);

}  // namespace epipole::ar
