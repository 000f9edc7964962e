#pragma once

#include "pipeline/steps/backdrop_pictures.h"
#include "pipeline/steps/cue_applier.h"
#include "pipeline/steps/light_chooser.h"
#include "pipeline/steps/viewing.h"
#include "render/common/detail.h"
#include "scene/coplanar/coplanar_faces.h"
#include "scene/solids.h"

namespace epipole {

/// Holds all that a renderer needs of a frame, besides the rig.
struct PreparedFrame {
  Frame frame;
  Style style;
  Effects effects;
  /// This range becomes white to black in a depth picture.
  DepthRange range;
};

/// Does the work that no view changes, as the third step of the pipeline. It chooses lights, adds
/// props, bakes shadows and occlusion, and simplifies meshes. It keeps each result until its inputs
/// change.
class FramePreparer {
 public:
  /// The options' camera and cues are unused. `baker` draws the depth pictures for baking.
  FramePreparer(RenderOptions options, std::shared_ptr<Renderer> baker);
  FramePreparer(const FramePreparer&) = delete;
  FramePreparer& operator=(const FramePreparer&) = delete;

  /// Makes triangles of the geometries that no renderer draws, for views that are `rows` pixels
  /// high, and parts faces that lie in one another. Every other function takes frames that have
  /// been through this.
  Frame drawable(const Frame& frame, int rows);
  /// Makes the next call of drawable() look for such faces afresh.
  void forget_coplanar_faces() { coplanar_faces_ = {}; }
  /// Returns whether the last frame given to drawable() had more lines than a few loose edges.
  [[nodiscard]] bool had_paths() const { return solids_.had_paths(); }

  /// Sizes props for a scene's first frame with draws, and drops what was baked for the last scene.
  void begin_scene(const Frame& frame, const FittedCamera& camera);
  [[nodiscard]] const CueApplier& scene() const { return *applier_; }

  /// Sets Style::lights_stand_for_environment from now on. The first light of a frame's draws is
  /// then the key light, and has this angular radius in degrees.
  void use_extracted_lights(double key_radius) { key_radius_ = key_radius; }

  /// Returns the style with its lights, before any depth method is applied.
  Style style_for(const Frame& frame, const FittedCamera& camera, const FocalPlane& focal_plane,
                  double turn);
  /// Returns the frame with only the plan's chequer and room added.
  Frame with_floors(const Frame& frame, const cues::Plan& plan);

  /// Says whether and when meshes are simplified.
  enum class Detail : std::uint8_t {
    full,
    /// A mesh is simplified from its second frame on, as it may never come again.
    reduced_later,
    reduced
  };
  /// A frame with draws needs begin_scene() first.
  PreparedFrame prepare(Frame frame, const cues::Plan& plan, const FittedCamera& camera,
                        const Viewing& viewing, Detail detail);
  /// Adds draws that get no depth cues, for views that are `rows` pixels high.
  void add_overlay(const std::vector<Draw>& overlay, int rows, PreparedFrame& prepared);

  void set_background(const glm::vec4& colour, const BackdropOptions& backdrop) {
    options_.background = colour;
    backdrops_ = BackdropPictures(backdrop);
  }

 private:
  [[nodiscard]] glm::vec4 background() const;

  RenderOptions options_;
  std::shared_ptr<Renderer> baker_;
  Solids solids_;
  Solids overlay_solids_;
  CoplanarFaces coplanar_faces_;
  BackdropPictures backdrops_;
  LightChooser lights_;
  std::optional<double> key_radius_;
  std::optional<CueApplier> applier_;
  LevelsOfDetail levels_;
};

}  // namespace epipole
