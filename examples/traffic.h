#pragma once

#include <epipole/scene.h>

/// Tankers of 5,000 triangles that drive in circles over 400 by 400 metres of hills. The view
/// volume looks down on a quarter of that, as a table-top light field would.
class Traffic {
 public:
  /// The terrain has 2 * cells * cells triangles.
  explicit Traffic(int cells = 708, int vehicles = 200);

  epipole::Frame frame_at(double seconds);

 private:
  int vehicles_;
  epipole::Scene scene_;
  epipole::Handle<epipole::Mesh> terrain_;
  epipole::Handle<epipole::Mesh> tanker_;
  epipole::Handle<epipole::Material> soil_;
  std::vector<epipole::Handle<epipole::Material>> paints_;
  epipole::Handle<epipole::Light> sun_;
  epipole::Handle<epipole::Viewpoint> tower_;
  epipole::Handle<epipole::ViewVolume> table_;
};
