#pragma once

#include <compare>
#include <memory>
#include <vector>

#include "epipole/resources.h"
#include "epipole/rig.h"
#include "render/common/baked.h"

namespace epipole {

/// Along the diagonal of a mesh that is given bumps.
inline constexpr double bumps_across = 40;

/// The depth methods on one draw, each as a strength from 0 to 1.
struct DrawStyle {
  /// At 0, a colour map shows only its mean.
  float texture = 1;
  /// Deepens a normal map by up to twice, or else adds a pattern of bumps.
  float bump = 0;
  float gooch = 0;
  float fog = 0;
  float exponential_fog = 0;
  float proximity = 0;
  float occlusion = 0;
  /// It is null without occlusion.
  std::shared_ptr<const SkyVisibility> sky_visibility{};
  /// Null, or a mesh of the same shape, of which the draw's has only cut a few triangles finer.
  std::shared_ptr<const Mesh> undivided{};
  /// An unlit helper, such as the ground, that takes shadows all the same.
  bool backdrop = false;

  [[nodiscard]] bool has_atmosphere() const { return fog + exponential_fog + proximity > 0; }
  [[nodiscard]] bool changes_colour() const { return gooch > 0 || has_atmosphere(); }
  // NOLINTNEXTLINE(readability-implicit-bool-conversion): the compiler writes that comparison.
  auto operator<=>(const DrawStyle&) const = default;
};

/// How a frame is to look, apart from its own materials.
struct Style {
  /// Samples along each side of a pixel.
  int samples = 1;
  /// Linear, and not tone mapped. Alpha is 0 or 1.
  glm::vec4 background{0, 0, 0, 1};
  float exposure = 1;
  bool tone_mapping = true;
  /// Gives radiance, which may pass 1, in place of sRGB. The sink must want that, and
  /// `tone_mapping` must be off.
  bool linear = false;

  /// Used in place of the frame's own. May be null.
  std::shared_ptr<const Environment> environment{};
  /// Degrees about +y, added to the environment's rotation.
  double environment_turn = 0;
  /// Scales the lights of the frame's draws. At 0 they are left out.
  float scene_light_scale = 1;
  /// These shine on every draw.
  std::vector<Light> lights{};

  /// The lights above were taken from the environment. That then gives only reflections, and
  /// occlusion dims each of them that has no shadow map. Only the CPU renderer heeds this.
  bool lights_stand_for_environment = false;

  /// The light that casts shadows and that Gooch shading turns to. It may be one that shines, or
  /// may only stand for the brightest side of the environment.
  Light key{};
  std::shared_ptr<const ShadowMap> shadow{};
  float shadow_strength = 1;
  /// Where fog and proximity luminance begin and end.
  DepthRange range{};
  /// For each draw, or empty.
  std::vector<DrawStyle> draws{};
  bool all_two_sided = false;
  /// For patterns that no mip map smooths. Otherwise a pixel inside a face may be shaded once.
  bool shades_every_sample = false;
  /// A see-through surface has a depth where it is at least this opaque. Only the CPU heeds it.
  float min_alpha = 0.5F;
  /// Leaves out the triangles that no wanted pixel can show, and the backs of closed meshes.
  bool culling = true;
  /// Lets the many views of a line share textures and matt colours. Only the CPU heeds it.
  bool sharing = true;

  /// Colours are clipped to this. For linear ones it is the largest half float.
  [[nodiscard]] float ceiling() const { return linear ? 65'504 : 1; }
  /// What fog fades to: the background, or a middle grey if that is transparent.
  [[nodiscard]] glm::vec3 distant_colour() const {
    return background.a > 0 ? glm::vec3(background) : glm::vec3(0.133F);
  }
  [[nodiscard]] DrawStyle of_draw(std::size_t index) const {
    return draws.empty() ? DrawStyle{} : draws[index];
  }
  bool operator==(const Style&) const = default;
};

}  // namespace epipole
