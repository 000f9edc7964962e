#pragma once

#include "ar/capture/footage.h"
#include "epipole/ar.h"
#include "vision/markers/calibration.h"

namespace epipole::ar {

/// What some frames from all over the footage show of a board.
struct FootageAnalysis {
  glm::ivec2 size{0};
  /// Only of those that show any of it.
  std::vector<vision::Sighting> sightings;
  std::vector<vision::Matches> views;
};

/// Gives a board without a family the one that is seen. Stops after `most` frames that show it. It
/// has no views if none does.
FootageAnalysis analyse_footage(Footage& footage, vision::Board& board, std::size_t most,
                                const ShouldStop& should_stop = {});

/// The words of an error for footage without the board. They name any family that is seen in it.
std::string why_not_found(Footage& footage, const vision::Board& board);

/// All that is needed to track a job's footage.
struct Rigging {
  /// Without markers if the pose is given.
  vision::Board board;
  vision::Lens lens;
};

/// Finds out from the footage what the job does not say, and tells its `on_assumption`. Throws
/// OptionError or Error.
Rigging rig_up(const CompositeJob& job, Footage& footage, const Warn& warn);

}  // namespace epipole::ar
