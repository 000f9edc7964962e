#pragma once

#include <compare>
#include <memory>
#include <vector>

#include "epipole/resources.h"
#include "epipole/rig.h"
#include "render/common/backdrop.h"

namespace epipole {

/// A mesh that is given bumps has this many along its diagonal.
inline constexpr double bumps_across = 40;

/// Holds the depth methods on one draw, each as a strength from 0 to 1.
struct DrawStyle {
  /// At 0, a colour map shows only its mean.
  float texture = 1;
  /// This deepens a normal map by up to twice, or else adds a pattern of bumps.
  float bump = 0;
  float gooch = 0;
  float fog = 0;
  float exponential_fog = 0;
  float proximity = 0;
  float occlusion = 0;
  /// This is null without occlusion.
  std::shared_ptr<const SkyVisibility> sky_visibility{};
  /// If the draw's mesh was made by cutting a few triangles finer, this is the original. It may be
  /// null.
  std::shared_ptr<const Mesh> undivided{};
  /// This marks an unlit prop, such as the chequer, that still takes shadows.
  bool is_floor = false;

  [[nodiscard]] bool has_atmosphere() const { return fog + exponential_fog + proximity > 0; }
  [[nodiscard]] bool changes_colour() const { return gooch > 0 || has_atmosphere(); }
  // NOLINTNEXTLINE(readability-implicit-bool-conversion): the compiler writes that comparison.
  auto operator<=>(const DrawStyle&) const = default;
};

/// Says how a frame is to look, apart from its own materials.
struct Style {
  /// A pixel has this many samples along each side.
  int samples = 1;
  /// The background is linear, and is not tone mapped. Its alpha is 0 or 1.
  glm::vec4 background{0, 0, 0, 1};
  Backdrop backdrop{};
  float exposure = 1;
  bool tone_mapping = true;
  /// This asks for radiance, which may exceed 1, in place of sRGB. The sink must want that, and
  /// `tone_mapping` must be off.
  bool linear = false;

  /// This environment is used in place of the frame's own. It may be null.
  std::shared_ptr<const Environment> environment{};
  /// This angle, in degrees about +y, is added to the environment's rotation.
  double environment_turn = 0;
  /// This scales the lights of the frame's draws. At 0 they are left out.
  float scene_light_scale = 1;
  /// These shine on every draw.
  std::vector<Light> lights{};

  /// This says that all lights were taken from the environment. The environment then gives only
  /// reflections, and occlusion dims each of the lights that has no shadow map.
  bool lights_stand_for_environment = false;

  /// The key light casts shadows, and Gooch shading turns to it. It may be a light that shines, or
  /// may only stand for the brightest side of the environment.
  Light key{};
  /// The larger this angular radius is, in degrees, the softer is the key light's shadow.
  double key_radius = 0;
  std::shared_ptr<const ShadowMap> shadow{};
  /// This serves the lamps that the key's map does not. It may be null.
  std::shared_ptr<const LampShadows> lamp_shadows{};
  float shadow_strength = 1;
  /// Fog and proximity luminance begin and end at these depths.
  DepthRange range{};
  /// This has one entry for each draw, or is empty.
  std::vector<DrawStyle> draws{};
  bool all_two_sided = false;
  /// This is for patterns that no mip map smooths. Otherwise a pixel inside a face may be shaded
  /// once.
  bool shades_every_sample = false;
  /// A see-through surface has a depth where it is at least this opaque. Only the CPU heeds it.
  float min_alpha = 0.5F;
  /// Culling leaves out the triangles that no wanted pixel can show, and the backs of closed
  /// meshes.
  bool culling = true;
  /// Sharing lets a line's views use the material cache and reprojection. Only the CPU heeds it.
  bool sharing = true;

  /// Returns the value at which colours are clipped. For linear output it is the largest half
  /// float.
  [[nodiscard]] float ceiling() const { return linear ? 65'504 : 1; }
  /// Returns what fog fades to: the background, or a middle grey if that is transparent.
  [[nodiscard]] glm::vec3 distant_colour() const {
    return background.a > 0 ? glm::vec3(background) : glm::vec3(0.133F);
  }
  [[nodiscard]] DrawStyle of_draw(std::size_t index) const {
    return draws.empty() ? DrawStyle{} : draws[index];
  }
  bool operator==(const Style&) const = default;
};

}  // namespace epipole
