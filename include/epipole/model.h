#pragma once

#include <string>
#include <vector>

#include "epipole/scene.h"

namespace epipole {

struct AnimationRig;

struct Animation {
  /// May be empty.
  std::string name{};
  double seconds = 0;
};

/// Resources that are cached in a Scene, and the instructions that draw them.
struct Model {
  struct Part {
    Handle<Mesh> mesh{};
    Handle<Material> material{};
    glm::dmat4 model_from_mesh{1};
    /// draw() passes over a part that is not. An animation may change it.
    bool is_visible = true;
  };

  /// pose() finds these and the lights by their places, so add to them only at the end.
  std::vector<Part> parts{};
  /// The file's own lights, in the model's coordinates. Cache and activate them to use them.
  std::vector<Light> lights{};
  std::vector<Animation> animations{};
  /// For the library's own use.
  std::shared_ptr<const AnimationRig> animation_rig{};

  /// Moves the parts and `lights`, and updates the meshes, outside a frame, to a moment of some of
  /// its animations. Each is held at its ends; with none it comes to rest. Cached copies of the
  /// lights are the caller's to update. Throws Error.
  void pose(Scene& scene, const std::vector<std::size_t>& playing, double seconds);

  /// Binds and draws every part, inside a frame of the scene that the model was loaded into.
  /// Throws Error as the scene's instructions do.
  void draw(Scene& scene, const glm::dmat4& world_from_model = glm::dmat4(1)) const;
};

/// How points are read and coloured (docs/data.md), and how meshes are smoothed.
struct DataOptions {
  /// A table's x, y and z: their names, or their numbers from 1. If empty, they are found.
  std::vector<std::string> columns{};
  /// A column of numbers or of categories, or "none". By default, points have their own colours, or
  /// those of a column of values, or those of their heights.
  std::string colour_by{};
  /// viridis, magma, plasma, cividis or coolwarm.
  std::string colour_map = "viridis";
  /// The values at the map's ends. By default they are the least and the most, but for outliers.
  std::optional<glm::dvec2> colour_range{};
  /// Of every point, in the data's own units.
  std::optional<double> radius{};
  /// Replaces the normals of an OBJ, PLY, STL or FBX mesh by ones that are smooth except where
  /// faces meet at more than this many degrees, from 0 to 180.
  std::optional<float> crease_angle{};

  bool operator==(const DataOptions&) const = default;
};

/// Loads a glTF, GLB, OBJ, PLY, STL, FBX, PDB or mmCIF file, a table of points, or a built-in scene
/// (`demo:shapes`, `demo:terrain`), outside a frame. Throws Error, and then leaves the scene as it
/// was.
Model load_model(Scene& scene, const std::string& input, const Warn& warn = {});

/// The same for several, where a table of edges joins the table of nodes before it, or else the one
/// after it. Heights are along `up`. Those before a faulty one stay cached. Throws OptionError too.
std::vector<Model> load_models(Scene& scene, const std::vector<std::string>& inputs,
                               const DataOptions& options, const glm::dvec3& up,
                               const Warn& warn = {});

}  // namespace epipole
