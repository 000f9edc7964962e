// These are the constants of shading. This file compiles both as C++ and as GLSL.
#ifndef EPIPOLE_SHADING_CONSTANTS_H
#define EPIPOLE_SHADING_CONSTANTS_H

#ifdef __cplusplus
#define CONSTANT inline constexpr
namespace epipole {
#else
#define CONSTANT const
#endif

/// A point steps off its surface by this many texels of the shadow map. That is more than the
/// filter reaches, so the surface does not shadow itself.
CONSTANT float shadow_normal_offset = 2.5F;
/// The point then moves towards the light by this many texels.
CONSTANT float shadow_depth_bias = 1.5F;
/// A ball moves towards the light by this many radii, as balls that overlap stand for one surface.
CONSTANT float shadow_ball_bias = 2.0F;
/// A shadow also takes this part of the surrounding light, much of which comes from near the key
/// light.
CONSTANT float shadow_ambient_loss = 0.4F;

/// A face of a lamp's cube map reaches this far past 45 degrees, which leaves room for the filter.
CONSTANT float cube_face_reach = 1.03F;

/// A colour map is read at up to this many points along a footprint that is seen at a slant. That
/// begins once the footprint is `anisotropic_slack` times as long as it is wide.
CONSTANT float max_texture_taps = 8.0F;
CONSTANT float anisotropic_slack = 2.0F;

/// What glass_rim() takes away is replaced by this part of the light that falls on the glass.
CONSTANT float glass_rim_light = 0.35F;

/// A map of the sky stores z + 1 times this, and 0 where it shows nothing.
CONSTANT float sky_depth_steps = 32767.0F;
/// A point looks at the sky from this many texels off its surface.
CONSTANT float sky_probe_lift = 0.6F;

/// Glass darkens the ground by this part of what a solid would.
CONSTANT float ground_glass_opacity = 0.45F;

/// The ground fades out within this part of a view's width and height from its edges.
CONSTANT float ground_frame_margin = 0.08F;

/// The tone curve leaves colours as they are up to this.
CONSTANT float tone_shoulder_start = 0.76F;
/// Radiance is clamped to this before tone mapping, which keeps the curve finite.
CONSTANT float max_radiance = 1e6F;
/// This margin keeps an alpha cutoff of 1 from losing opaque texels to rounding.
CONSTANT float alpha_cutoff_margin = 1e-5F;

#ifdef __cplusplus
}  // namespace epipole
#endif
#undef CONSTANT

#endif
