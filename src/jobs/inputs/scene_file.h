#pragma once

// A NAME.scene.json lists items, and holds options by their keywords. See docs/using/scenes.md.

#include "epipole/job.h"
#include "jobs/inputs/camera_path.h"

namespace epipole {

inline constexpr std::string_view scene_ending = ".scene.json";

bool names_a_scene(const std::string& input);
/// Returns true if any input is a scene file.
bool has_scene_file(const SceneOptions& scene);

/// Describes inputs that are loaded and placed together.
struct SceneItem {
  SceneOptions options{};
  std::string name{};
  /// The item is scaled, then turned about x, y and z by these degrees, and then moved.
  double scale = 1;
  glm::dvec3 rotation{0};
  glm::dvec3 position{0};
  /// This is the length of its longest side, before `scale`.
  std::optional<double> size{};
};

/// Holds all that a scene file says of what is drawn, in the coordinates that `scene.up` names.
struct Composition {
  SceneOptions scene{};
  std::vector<SceneItem> items{};
  std::vector<Light> lights{};
  std::vector<CameraKey> camera_path{};
};

/// Reads the scene file among the inputs. Options that the user has given prevail over the file's.
/// Throws Error, which names the file and the field.
Composition read_scene_file(const SceneOptions& scene);

/// Returns the options with those of the scene's file, if it has one. Throws as above.
RenderOptions with_scene_file(const SceneOptions& scene, const RenderOptions& options);

/// Marks in `scene` each option that differs between the file's and the user's, so that it prevails
/// over the file even where it has its default value.
void state_changes(const RenderOptions& files, const RenderOptions& users, SceneOptions& scene);

/// Warns if the scene's file has options for drawing, which a host or a recording cannot carry.
void warn_of_drawing_options(const SceneOptions& scene, const Warn& warn);

}  // namespace epipole
