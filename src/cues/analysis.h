#pragma once

#include "cues/objects.h"
#include "cues/selection.h"
#include "display/display_model.h"

namespace epipole::cues {

/// Describes how a scene is shown, as far as that bears on depth cues.
struct Situation {
  const DisplayModel& display;
  FocalPlane focal_plane;
  DepthRange range;
  /// This is the spread of the eyes, as in DisplayModel::rig().
  double depth = 1;
  /// These lights shine on the scene.
  std::vector<Light> lights{};
  bool moving = false;
  bool turntable = false;
  bool interactive = false;
  bool orthographic = false;
  /// The picture will be laid over something else, such as camera footage.
  bool overlay = false;
  /// These say whether it is in our own window, and if so whether a camera follows the user's face.
  bool in_window = false;
  bool follows_face = false;
  /// This is true if the scene had more lines than a few loose edges, before they became triangles.
  bool has_paths = false;
  /// This is true if the views are wanted as linear radiance.
  bool is_linear = false;
  /// This is true if the views face different ways, as the walls of a CAVE do.
  bool is_surrounding = false;
  /// This is true if the background is one dark colour, or a gradient of such colours.
  bool has_dark_background = true;
  /// This is true if the user has said what the picture is for.
  bool has_named_task = false;
  /// This is true for a room or a sky box whose walls block no light from outside.
  bool lets_light_in = false;
};

/// Says how well each cue and method suits a scene in its situation.
struct Analysis {
  /// These are the metres from the viewer to the nearest and the farthest thing, as the display
  /// presents them.
  glm::dvec2 distances{0};
  PerCue suitability{};
  PerMethod<Objection> objections{};
  /// Automatic choice limits a method to these objects. An empty list sets no limit.
  PerMethod<std::vector<std::size_t>> suited_objects{};
  /// Automatic choice gives these methods half of their usual strength.
  MethodSet weakened{};
};

/// Returns Analysis::distances for a range of depths. `depth` is the spread of the eyes.
glm::dvec2 distances_of(const DisplayModel& display, const FocalPlane& focal_plane,
                        const DepthRange& range, double depth);

Analysis analyse(const Frame& frame, const Objects& objects, const Situation& situation,
                 const PerTask& tasks);

/// Returns whether any point or spot light shines on the scene.
bool has_lamps(const Situation& situation);

/// Returns whether an object is far enough above the floor for a drop line to show.
bool is_raised(const Object& object, const Box& scene);

}  // namespace epipole::cues
