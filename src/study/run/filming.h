#pragma once

#include "study/design/protocol.h"

namespace epipole::study {

/// Records `seconds` of a camera or a clip, or copies a photo, without loss. Returns the file,
/// which is `stem` with an extension. Throws Error.
std::string record_footage(const std::string& source, double seconds, const std::string& stem);

/// Sets a condition's model into the footage of one viewpoint after another.
class ViewpointCompositor {
 public:
  ViewpointCompositor(ar::CompositeJob job, double seconds, Warn warn);

  /// Returns the name of the file that add() writes.
  static std::string file_for(const std::string& footage, const std::string& stem);
  /// Composites the next viewpoint's footage, and returns the file. Throws Error.
  std::string add(const std::string& footage, const std::string& stem);

 private:
  ar::CompositeJob job_;
  double seconds_;
  Warn warn_;
  /// The bearing of the first viewpoint's camera, in degrees round the board.
  std::optional<double> first_bearing_;
  std::optional<ar::Lamp> first_lamp_;
};

/// Describes how the job sets the switches of the paper's experiments.
std::string describe_switches(const ar::CompositeJob& job);

}  // namespace epipole::study
