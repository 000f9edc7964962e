#include "cues/names.h"

namespace epipole::cues {

const std::vector<std::string>& task_names() {
  static const std::vector<std::string> names{"positions", "reaching", "shape",   "paths",
                                              "points",    "up",       "presence"};
  return names;
}

const std::vector<std::string>& cue_names() {
  static const std::vector<std::string> names{"size_gradient",
                                              "relative_height",
                                              "relative_brightness",
                                              "texture_gradient",
                                              "shading",
                                              "shadow",
                                              "aerial_perspective",
                                              "linear_perspective",
                                              "depth_of_focus",
                                              "accommodation",
                                              "convergence",
                                              "binocular_disparity",
                                              "motion_parallax",
                                              "motion_perspective",
                                              "kinetic_depth"};
  return names;
}

const std::vector<std::string>& method_names() {
  static const std::vector<std::string> names{"perspective",
                                              "texture",
                                              "multi-view",
                                              "ground",
                                              "room",
                                              "chequer",
                                              "drop-lines",
                                              "reference-objects",
                                              "fog",
                                              "exponential-fog",
                                              "proximity-luminance",
                                              "gooch",
                                              "bump",
                                              "shadow",
                                              "ambient-occlusion",
                                              "boundary-enhancement",
                                              "halos",
                                              "depth-of-field",
                                              "rocking",
                                              "mouse-motion",
                                              "face-tracking"};
  return names;
}

}  // namespace epipole::cues
