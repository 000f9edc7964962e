#pragma once

#include "cues/objects.h"
#include "cues/selection.h"
#include "display/display_model.h"

namespace epipole::cues {

/// How a scene is shown, as far as that bears on depth cues.
struct Situation {
  const DisplayModel& display;
  FocalPlane focal_plane;
  DepthRange range;
  /// The spread of the eyes, as in DisplayModel::rig().
  double depth = 1;
  /// Those that shine on the scene.
  std::vector<Light> lights{};
  bool moving = false;
  bool turntable = false;
  bool interactive = false;
  bool orthographic = false;
  /// The picture will be laid over something else, such as camera footage.
  bool overlay = false;
  /// Whether it is in our own window, and if so whether a camera follows the user's face there.
  bool in_window = false;
  bool follows_face = false;
  /// Whether the scene had more lines than a few loose edges, before they were made rods of
  /// triangles.
  bool has_paths = false;
  /// Whether the views are wanted as linear radiance.
  bool is_linear = false;
  /// Whether they face different ways, as the walls of a CAVE do.
  bool is_surrounding = false;
};

struct Analysis {
  /// Metres from the viewer to the nearest and the farthest thing, as the display presents them.
  glm::dvec2 distances{0};
  PerCue suitability{};
  PerMethod<Objection> objections{};
  /// Where automatic choice holds a method to some objects.
  PerMethod<std::vector<std::size_t>> suited_objects{};
};

Analysis analyse(const Frame& frame, const Objects& objects, const Situation& situation,
                 const PerTask& tasks);

/// Whether an object is far enough above the floor for a drop line to show.
bool is_raised(const Object& object, const Box& scene);

}  // namespace epipole::cues
