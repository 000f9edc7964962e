#pragma once

#include "pipeline/steps/frame_preparer.h"

namespace epipole {

/// Shows the two pictures of a stereo pair as they are, each whole and to its own eye.
class StereoPair {
 public:
  /// `frame` must have the eyes' pictures, and `rig` one line of two views. The rig is changed to
  /// suit the result.
  PreparedFrame prepare(const Frame& frame, const glm::vec4& background, Rig& rig);

 private:
  std::shared_ptr<const Mesh> square_;
};

}  // namespace epipole
