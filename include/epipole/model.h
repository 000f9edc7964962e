#pragma once

#include <string>
#include <vector>

#include "epipole/scene.h"

namespace epipole {

struct AnimationRig;

/// Describes one of a model's animations.
struct Animation {
  /// The name may be empty.
  std::string name{};
  double seconds = 0;
};

/// Describes one of a glTF file's own cameras, at rest.
struct ModelCamera {
  std::string name{};
  Viewpoint viewpoint{};
};

/// Holds the handles of a model's resources in a Scene, and the instructions that draw them.
struct Model {
  /// Places one mesh in the model, with its material.
  struct Part {
    Handle<Mesh> mesh{};
    Handle<Material> material{};
    glm::dmat4 model_from_mesh{1};
    /// draw() skips a part that is not visible. An animation may change this.
    bool is_visible = true;
  };

  /// pose() finds the parts and the lights by their indices, so add to either only at the end.
  std::vector<Part> parts{};
  /// The file's own lights, in the model's coordinates. Cache and activate them to use them.
  std::vector<Light> lights{};
  std::vector<Animation> animations{};
  /// This is for the library's own use.
  std::shared_ptr<const AnimationRig> animation_rig{};
  /// The axes, legend and labels of data, in the model's coordinates. See Frame::annotations.
  Annotations annotations{};
  std::vector<ModelCamera> cameras{};

  /// Poses the model at a moment of the animations in `playing`. It moves the parts and `lights`
  /// and updates the meshes, so call it outside a frame. An animation holds still beyond its ends,
  /// and with none the model takes its rest pose. The caller must update any cached copies of the
  /// lights. Throws Error.
  void pose(Scene& scene, const std::vector<std::size_t>& playing, double seconds);

  /// Binds and draws every part, inside a frame of the scene that the model was loaded into.
  /// Throws Error as the scene's instructions do.
  void draw(Scene& scene, const glm::dmat4& world_from_model = glm::dmat4(1)) const;
};

/// Says how volumes and splats are read and shown. See docs/using/scans.md and splats.md.
struct MediaOptions {
  /// A preset, a colour map or a file. If this is empty, the values decide.
  std::string transfer{};
  std::optional<VoxelMode> mode{};
  /// Shows the surface on which a volume has this value.
  std::optional<double> iso_value{};
  /// The transfer function is stretched to this width, and moved to have this middle.
  std::optional<glm::dvec2> window{};
  /// Keeps what lies from x0 to x1, y0 to y1 and z0 to z1, as parts of the model's box. Or empty.
  std::vector<double> crop{};
  /// Cuts away the side to which x, y and z point. A fourth number says which part of the box's
  /// length is kept, and is 0.5 if absent. Or empty.
  std::vector<double> clip{};
  /// Replaces a volume's spacing along its three indices.
  std::optional<glm::dvec3> spacing{};
  /// The number of the series in a folder of DICOM files. By default it is the largest.
  std::optional<int> series{};
  /// Leaves splats in their file's coordinates. Otherwise they are turned as glTF has them.
  bool keeps_axes = false;

  bool operator==(const MediaOptions&) const = default;
};

/// Says whether a table's columns keep their proportions, or are each scaled to fill a cube.
enum class PlotShape : std::uint8_t { automatic, true_shape, cube };

enum class MoleculeStyle : std::uint8_t { automatic, ribbons, sticks, balls };

/// Says how points are read and coloured (docs/using/data.md), how meshes are smoothed, and
/// which materials they get.
struct DataOptions {
  /// The columns that hold a table's x, y and z, by name or by number from 1. If this is empty,
  /// they are found automatically.
  std::vector<std::string> columns{};
  /// The column of numbers or categories that colours the points, or "none". By default, points
  /// have their own colours, or are coloured by a column of values, or else by height.
  std::string colour_by{};
  /// The colour map is viridis, magma, plasma, cividis or coolwarm.
  std::string colour_map = "viridis";
  /// The values at the colour map's ends. By default they are the smallest and the largest, leaving
  /// out outliers.
  std::optional<glm::dvec2> colour_range{};
  /// The radius of every point, in the data's own units.
  std::optional<double> radius{};
  /// Replaces the normals of an OBJ, PLY, STL or FBX mesh by ones that are smooth except where
  /// faces meet at more than this many degrees, from 0 to 180.
  std::optional<float> crease_angle{};
  /// The variant of a glTF file's materials to use, by name or by number from 0.
  std::string variant{};
  MediaOptions media{};
  /// The scales that are logarithmic, from "x", "y", "z" and "color".
  std::vector<std::string> logarithmic{};
  PlotShape plot_shape = PlotShape::automatic;
  /// The column of a table whose cells label its points.
  std::string label_by{};
  MoleculeStyle molecule_style = MoleculeStyle::automatic;
  /// The name of a molecule's biological assembly, such as "1". If this is empty, the atoms are
  /// shown as the file lists them.
  std::string assembly{};
  /// These categories of a table get the first colours, in this order, even if it lacks some.
  std::vector<std::string> categories{};

  bool operator==(const DataOptions&) const = default;
};

/// Loads a glTF, GLB, OBJ, PLY, STL, FBX, LAS, PDB or mmCIF file, a table of points, a volume,
/// splats, or a built-in scene (`demo:shapes`, `demo:terrain`), outside a frame. Throws Error, and
/// then leaves the scene as it was.
Model load_model(Scene& scene, const std::string& input, const Warn& warn = {});

/// Loads several inputs as load_model() does. A table of edges joins the table of nodes before it,
/// or else the one after it. Heights are measured along `up`. If an input is faulty, the models
/// before it stay cached. Throws OptionError or Error.
std::vector<Model> load_models(Scene& scene, const std::vector<std::string>& inputs,
                               const DataOptions& options, const glm::dvec3& up,
                               const Warn& warn = {});

}  // namespace epipole
