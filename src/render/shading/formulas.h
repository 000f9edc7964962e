// These are the shading formulas, in a branch-free subset of GLSL that also compiles as C++ over
// SIMD lanes. Whoever includes this defines FORMULA, the number type `real`, and pick(condition,
// yes, no). Directions are unit vectors that point away from the surface. Light is scaled so that a
// white matt surface that faces a light of 1 has a radiance of 1.

/// Describes how a material reflects, whichever way it is seen.
struct Reflector {
  vec3 diffuse;
  vec3 f0;  ///< This is the specular reflectance along the normal.
  real f90;
  real alpha;  ///< This is the square of the roughness, with a floor.
  /// These serve specular_albedo(). `fit` holds the limit, the weight and the bias of its Fresnel
  /// term. `min_albedo` is the albedo without that term, and `albedo_gain` is what the term adds.
  vec3 fit;
  vec3 min_albedo;
  vec3 albedo_gain;
};

FORMULA real saturate(real x) { return min(max(x, 0.0F), 1.0F); }

FORMULA real pow5(real x) {
  real square = x * x;
  return square * square * x;
}

FORMULA real largest(vec3 colour) { return max(colour.x, max(colour.y, colour.z)); }

/// Keeps a cosine away from zero. Here and below, `cosine` is between the normal and the view.
FORMULA real facing(real cosine) { return min(max(cosine, 0.02F), 1.0F); }

FORMULA vec3 mirrored(vec3 view, vec3 normal) { return normal * (2.0F * dot(normal, view)) - view; }

/// Gives a surface its reflectance along the normal, and the albedos that follow from that.
FORMULA Reflector with_f0(Reflector surface, vec3 f0, real roughness) {
  real total = 1.0F - 0.55F * roughness;
  vec3 regained = vec3(1.0F) + f0 * (1.0F / total - 1.0F);
  surface.f0 = f0;
  surface.min_albedo = f0 * regained * total;
  surface.albedo_gain = (vec3(surface.f90) - f0) * regained;
  return surface;
}

/// Applies glTF's metallic-roughness model. `dielectric` is the F0 of the non-metal.
FORMULA Reflector metallic_roughness(vec3 colour, real metallic, real roughness, vec3 dielectric) {
  Reflector surface;
  surface.diffuse = colour * (1.0F - metallic);
  // Nothing real reflects under 2%, so less than that stands for a surface without highlights.
  surface.f90 = max(saturate(50.0F * largest(dielectric)), metallic);
  // On a perfect mirror, a light without size would fall between the pixels.
  surface.alpha = max(roughness * roughness, 0.01F);
  real smoothness = 1.0F - roughness;
  surface.fit = vec3(smoothness * smoothness, 1.04F * smoothness, 0.0042F - 0.0066F * roughness);
  return with_f0(surface, mix(dielectric, colour, metallic), roughness);
}

FORMULA real schlick(real f0, real cosine) { return mix(f0, 1.0F, pow5(1.0F - cosine)); }

FORMULA real f0_between(real index, real other_index) {
  real contrast = (index - other_index) / (index + other_index);
  return contrast * contrast;
}

/// Returns one channel's reflectance of a thin film over a base, from the first two terms of Airy's
/// sum (Belcour and Barla, 2017). The channel's sensitivity is a Gaussian about `wavelength`, which
/// damps the fringes of thick films by `damping`. Lengths are nanometres.
FORMULA real film_reflectance(real base_f0, real index, real thickness, real cosine,
                              real wavelength, real damping) {
  real inner_cosine = sqrt(max(1.0F - (1.0F - cosine * cosine) / (index * index), 0.0F));
  real root = sqrt(min(max(base_f0, 0.0F), 0.999F));
  real base_index = (1.0F + root) / (1.0F - root);
  real top = schlick(f0_between(index, 1.0F), cosine);
  real bottom = schlick(f0_between(base_index, index), inner_cosine);
  real inner = (1.0F - top) * (1.0F - top) * bottom / max(1.0F - top * bottom, 1e-5F);
  real path = 2.0F * index * thickness * inner_cosine;
  // Light changes its sign where a denser medium reflects it.
  real first = cos(6.2831853F * path / wavelength) * pick(base_index < index, 1.0F, -1.0F);
  real fade = exp(-damping * path * path);
  real echo = sqrt(top * bottom);
  real fringes = first * fade + echo * (2.0F * first * first - 1.0F) * fade * fade * fade * fade;
  return saturate(top + inner + 2.0F * (inner - 1.0F + top) * echo * fringes);
}

/// Covers a surface with a thin film, as KHR_materials_iridescence does. The result holds only for
/// a view with this cosine.
FORMULA Reflector with_film(Reflector surface, real roughness, real amount, real index,
                            real thickness, real cosine) {
  real n_v = facing(cosine);
  // A film that thins to nothing has no effect.
  real own_index = mix(1.0F, index, saturate(thickness * (1.0F / 30.0F)));
  vec3 seen = vec3(film_reflectance(surface.f0.x, own_index, thickness, n_v, 612.0F, 1.7e-7F),
                   film_reflectance(surface.f0.y, own_index, thickness, n_v, 549.0F, 3.7e-7F),
                   film_reflectance(surface.f0.z, own_index, thickness, n_v, 453.0F, 2.6e-7F));
  // Lighting adds Schlick's term again.
  real grazing = pow5(1.0F - n_v);
  vec3 f0 = max((seen - vec3(grazing)) * (1.0F / (1.0F - grazing)), vec3(0.0F));
  return with_f0(surface, mix(surface.f0, f0, amount), roughness);
}

/// Returns GGX with height-correlated Smith masking and Schlick's Fresnel term, times the light's
/// cosine. The halfway vector is left as view + light, whose square is `span`, so one division
/// serves.
FORMULA vec3 highlight(Reflector surface, real cosine, vec3 normal, vec3 view, vec3 light) {
  real span = max(2.0F + 2.0F * dot(view, light), 1e-6F);
  real n_h = max(cosine + dot(normal, light), 0.0F);
  real n_l = saturate(dot(normal, light));
  real n_v = facing(cosine);
  real alpha2 = surface.alpha * surface.alpha;
  real spread = max(n_h * n_h * (alpha2 - 1.0F) + span, alpha2 * span);
  real masking = mix(2.0F * n_l * n_v, n_l + n_v, surface.alpha);
  real lobe = 0.5F * alpha2 * n_l * span * span / (spread * spread * masking);
  real fresnel = lobe * pow5(1.0F - 0.5F * sqrt(span));
  return surface.f0 * (lobe - fresnel) + vec3(surface.f90 * fresnel);
}

/// Does the same for KHR_materials_anisotropy. `stretch` lies along the surface, in the direction
/// of the longer highlights, and its length is their strength.
FORMULA vec3 anisotropic_highlight(Reflector surface, real cosine, vec3 normal, vec3 view,
                                   vec3 light, vec3 stretch) {
  vec3 halfway = normalize(view + light + normal * 1e-6F);
  real strength2 = dot(stretch, stretch);
  real wide = mix(surface.alpha, 1.0F, strength2);
  real n_h = saturate(dot(normal, halfway));
  real along2 = dot(stretch, halfway) * dot(stretch, halfway) / max(strength2, 1e-12F);
  real across2 = max(1.0F - n_h * n_h - along2, 0.0F);
  real spread = along2 / (wide * wide) + across2 / (surface.alpha * surface.alpha) + n_h * n_h;
  real n_l = saturate(dot(normal, light));
  real n_v = facing(cosine);
  real masking = mix(2.0F * n_l * n_v, n_l + n_v, sqrt(wide * surface.alpha));
  real lobe = 0.5F * n_l / (wide * surface.alpha * spread * spread * masking);
  real fresnel = lobe * pow5(1.0F - saturate(dot(view, halfway)));
  return surface.f0 * (lobe - fresnel) + vec3(surface.f90 * fresnel);
}

/// Returns the normal that stretches the environment's reflections likewise, as that extension
/// suggests.
FORMULA vec3 bent_normal(vec3 normal, vec3 view, vec3 stretch, real roughness) {
  real strength = sqrt(dot(stretch, stretch));
  vec3 axis = cross(normal, stretch) * (1.0F / max(strength, 1e-6F));
  real kept = 1.0F - strength * (1.0F - roughness);
  return normalize(mix(view - axis * dot(view, axis), normal, kept * kept * kept * kept));
}

/// Returns the `stretch` of a surface. `local` is its direction in tangent space.
FORMULA vec3 stretch_of(vec3 normal, vec3 tangent, vec3 bitangent, vec2 local, real strength) {
  vec3 direction = tangent * local.x + bitangent * local.y;
  direction = direction - normal * dot(direction, normal);
  return direction * (strength / sqrt(dot(direction, direction) + 1e-12F));
}

/// Returns the part of the light from behind that glass turns aside near its outline. Rays are not
/// bent, so this stands for refraction, and makes glass show on any background.
FORMULA real glass_rim(real cosine, real strength) {
  real slant = 1.0F - saturate(cosine);
  return strength * slant * slant * slant;
}

/// Returns the part of the light that passes through glass, by the Beer-Lambert law.
FORMULA vec3 attenuation(vec3 absorbance, real thickness) {
  return vec3(exp(-absorbance.x * thickness), exp(-absorbance.y * thickness),
              exp(-absorbance.z * thickness));
}

/// Returns the part of an even surrounding light that the specular lobe reflects. This is Karis's
/// fit (2014), with the energy of multiple scattering put back.
FORMULA vec3 specular_albedo(Reflector surface, real cosine) {
  real fresnel = min(surface.fit.x, pow5(1.0F - facing(cosine)));
  return surface.min_albedo +
         surface.albedo_gain * max(fresnel * surface.fit.y + surface.fit.z, 0.0F);
}

/// Adds cloth's sheen, approximated as a matt layer that thickens towards the silhouette.
FORMULA vec3 with_sheen(vec3 diffuse, vec3 sheen, real roughness, real n_v) {
  real albedo = 0.17F * roughness + 0.6F * (1.0F - n_v) * (1.0F - n_v);
  return diffuse * (1.0F - saturate(largest(sheen) * albedo)) + sheen * albedo;
}

FORMULA real blinn_phong(vec3 normal, vec3 view, vec3 light, real shininess) {
  real n_h = max(dot(normal, normalize(view + light)), 1e-6F);
  // The ramp hides the step where a wide highlight meets the unlit side.
  return pow(n_h, shininess) * saturate(16.0F * dot(normal, light));
}

/// Returns the inverse square, faded out towards the range, as in KHR_lights_punctual.
FORMULA real distance_falloff(real distance2, real inverse_range2) {
  real reach = distance2 * inverse_range2;
  return saturate(1.0F - reach * reach) / distance2;
}

FORMULA real spot_falloff(real cosine, real scale, real offset) {
  real inside = saturate(cosine * scale + offset);
  return inside * inside;
}

/// Returns where a direction lies in an octahedral map, from 0 to 1, with +z at the centre.
FORMULA vec2 octahedral(vec3 direction) {
  real scale = 0.5F / (abs(direction.x) + abs(direction.y) + abs(direction.z));
  real x = direction.x * scale;
  real y = direction.y * scale;
  real below = max(-direction.z * scale, 0.0F);
  return vec2(0.5F + x + pick(x < 0.0F, -below, below), 0.5F + y + pick(y < 0.0F, -below, below));
}

/// Applies the toe of Khronos PBR Neutral. That takes away the 4% that a non-metal reflects of
/// white surroundings; ours are about half as bright. `toe` is 0 where there is no such reflection,
/// and for glass, where the reflection is all that there is to see.
FORMULA vec3 tone_toe(vec3 radiance, real toe) {
  real least = min(min(radiance.x, 0.08F), min(radiance.y, radiance.z));
  return radiance - vec3(0.5F * toe * (least - 6.25F * least * least));
}

/// Compresses bright colours, and fades them to white. The numbers are those of Khronos.
FORMULA vec3 tone_shoulder(vec3 colour) {
  real peak = max(largest(colour), tone_shoulder_start);
  real new_peak = 1.0F - 0.0576F / (peak - 0.52F);
  real whiteness = 1.0F - 1.0F / (0.15F * (peak - new_peak) + 1.0F);
  return mix(colour * (new_peak / peak), vec3(new_peak), whiteness);
}

FORMULA vec3 tone_map(vec3 radiance, real toe) { return tone_shoulder(tone_toe(radiance, toe)); }

/// This and encode_srgb() are polynomial fits of the sRGB curves, within 0.04 of an 8-bit step.
FORMULA real decode_srgb(real c) {
  real curve =
      ((((0.0872834F * c - 0.30738274F) * c + 0.66716718F) * c + 0.51937889F) * c + 0.0327466F) *
          c +
      0.00091687F;
  return pick(c < 0.04045F, c * (1.0F / 12.92F), curve);
}

/// The fit is in powers of the square root. Its even and odd terms are kept apart, so that both can
/// be summed while the root is being found.
FORMULA real encode_srgb(real linear) {
  real even = ((-0.9477699F * linear - 5.0037227F) * linear - 1.8996117F) * linear - 0.04223308F;
  real odd = (3.419066F * linear + 3.8988307F) * linear + 1.5752922F;
  return pick(linear < 0.0031308F, 12.92F * linear, even + odd * sqrt(linear));
}

FORMULA vec3 decode_rgb(vec3 encoded) {
  return vec3(decode_srgb(encoded.x), decode_srgb(encoded.y), decode_srgb(encoded.z));
}

FORMULA vec3 encode_rgb(vec3 linear) {
  return vec3(encode_srgb(linear.x), encode_srgb(linear.y), encode_srgb(linear.z));
}

/// These give the weights of a cubic B-spline at its two inner and its two outer points, which
/// leave no steps along a shadow's edge. `t` runs from 0 to 1 between the inner ones.
FORMULA real spline_inner(real t) { return (t * 0.5F - 1.0F) * t * t + 2.0F / 3.0F; }
FORMULA real spline_outer(real t) { return t * t * t * (1.0F / 6.0F); }

/// Returns the face of a cube map that an offset from its centre points through, from 0 to 5. The
/// faces look along +x, -x, +y, -y, +z and -z.
FORMULA real cube_face(vec3 offset) {
  real x_or_y = pick(abs(offset.x) < abs(offset.y), pick(offset.y < 0.0F, 3.0F, 2.0F),
                     pick(offset.x < 0.0F, 1.0F, 0.0F));
  return pick(max(abs(offset.x), abs(offset.y)) < abs(offset.z), pick(offset.z < 0.0F, 5.0F, 4.0F),
              x_or_y);
}

/// Returns that offset as its face sees it: to the right, up, and ahead.
FORMULA vec3 in_cube_face(vec3 offset, real face) {
  real right = pick(face < 2.0F, offset.y, pick(face < 4.0F, offset.z, offset.x));
  real up = pick(face < 2.0F, offset.z, pick(face < 4.0F, offset.x, offset.y));
  real ahead = pick(face < 2.0F, offset.x, pick(face < 4.0F, offset.y, offset.z));
  return vec3(pick(ahead < 0.0F, right, -right), up, abs(ahead));
}

/// Returns how many times a texture's footprint is divided along its length, from 1 on and with a
/// fraction. Both arguments are in square texels.
FORMULA real texture_divisions(real length2, real area) {
  real width2 = max(area * area / max(length2, 1e-12F), 1.0F);
  return min(max(sqrt(length2 / width2) * (1.0F / anisotropic_slack), 1.0F), max_texture_taps);
}

/// Returns where a tap lies along the footprint, from -0.5 to 0.5. The taps part smoothly as the
/// divisions grow from 1, so no seam shows where their number changes.
FORMULA real tap_position(real tap, real taps, real divisions) {
  return (tap / max(taps - 1.0F, 1.0F) - 0.5F) * (1.0F - 1.0F / divisions);
}

/// Returns the direction of a map of the sky. Its dot product with a normal is the cosine times the
/// solid angle of the direction's cell.
FORMULA vec3 sky_direction(real slope, real rise) {
  real length2 = 1.0F + slope * slope + rise * rise;
  return vec3(slope, rise, 1.0F) *
         ((1.0F + slope * slope) * (1.0F + rise * rise) / (length2 * length2));
}

/// Returns how much a vertex counts when sky visibility is smoothed. One that sees no sky is mostly
/// buried in another part. It counts for little, or its darkness would seep out along its
/// triangles.
FORMULA real sky_weight(real visibility) {
  return min(max(visibility * visibility * 150.0F, 1e-4F), 1.0F);
}

/// Returns how much of a layer above the ground is filled by something that reaches from `lowest`
/// to `highest`, where the layer's top is 1. Both ramps are soft, so that a rising thing's shadow
/// changes smoothly.
FORMULA real layer_filling(real lowest, real highest) {
  return saturate(1.5F - lowest) * saturate(6.0F * highest);
}

/// Falls smoothly from 1 to 0 as the length of (x, y) goes from `start` to `end`.
FORMULA real radial_fade(real x, real y, real start, real end) {
  real part = saturate((end - sqrt(x * x + y * y)) / (end - start));
  return part * part * (3.0F - 2.0F * part);
}

/// Returns the ground's darkness where the layers let `light` pass. (x, y) is the offset from the
/// scene's footprint, in lengths of the shadow's reach.
FORMULA real ground_darkness(real light, real x, real y) {
  return max(1.0F - light, 0.0F) * radial_fade(x, y, 0.2F, 1.0F);
}

/// Returns the ground's share of the glow, which must not make a shadow lighter than the
/// background. (x, y) is the offset from the ground's middle, in halves of its size.
FORMULA real ground_glow(real darkness, real x, real y) {
  real lit = 1.0F - darkness;
  return radial_fade(x, y, 0.1F, 0.9F) * lit * lit * lit;
}

/// Returns how much of the ground shows at `place`, which runs from 0 to 1 across a view.
FORMULA real frame_fade(real place) {
  real inside = saturate(min(place, 1.0F - place) * (1.0F / ground_frame_margin));
  return inside * inside * (3.0F - 2.0F * inside);
}

/// Returns the light on an unlit prop, such as a room's wall. A shadow only dims it.
FORMULA real prop_light(real occlusion, real lit) { return occlusion * (0.6F + 0.4F * lit); }

// The depth methods below come from the thesis that docs/using/depth-cues.md names. `farness` runs
// from 0 to 1 across the scene's depth.

/// Applies Eq. 3.16 to 3.18 with Table 3.9, whose numbers are meant for a screen, so `kd` and the
/// result are sRGB-encoded. Faces turned to the light are warm.
FORMULA vec3 gooch(vec3 kd, vec3 normal, vec3 view, vec3 light) {
  vec3 cool = vec3(0.0F, 0.0F, 0.6F) + kd * 0.2F;
  vec3 warm = vec3(0.6F, 0.6F, 0.0F) + kd * 0.6F;
  real shine = saturate(dot(mirrored(light, normal), view));
  real shine4 = shine * shine * shine * shine;
  real shine16 = shine4 * shine4 * shine4 * shine4;
  return min(mix(cool, warm, 0.5F + 0.5F * dot(normal, light)) + vec3(shine16 * shine16),
             vec3(1.0F));
}

/// Returns the light on a Gooch tone, which shows occlusion fully and shadows by half.
FORMULA real gooch_light(real occlusion, real lit) { return occlusion * (0.5F + 0.5F * lit); }

/// Fades a colour towards the distant one. `left` is what one of the two kinds of fog gives.
FORMULA vec3 fogged(vec3 colour, vec3 distant, real left, real strength) {
  return mix(colour, distant, (1.0F - left) * strength);
}

/// Returns the part of the surface's colour that is left (Eq. 3.15). Table 3.8 is scaled to the
/// scene.
FORMULA real linear_fog(real farness) { return saturate((1.5F - farness) * (1.0F / 1.25F)); }
FORMULA real exponential_fog(real farness) { return exp(-1.5F * farness); }

/// Saturation, and contrast with the background, fall with the square of distance.
FORMULA vec3 proximity_luminance(vec3 colour, vec3 background, real farness, real strength) {
  real fade = 0.75F * strength * saturate(farness * farness);
  vec3 grey = vec3(dot(colour, vec3(0.2126F, 0.7152F, 0.0722F)));
  return mix(mix(colour, grey, 0.4F * fade), background, fade);
}

/// Returns the gradient of a lattice of bumps that lie one unit apart.
FORMULA vec3 bump_slope(vec3 place) {
  return vec3(cos(6.2831853F * place.x), cos(6.2831853F * place.y), cos(6.2831853F * place.z)) *
         0.35F;
}

/// Returns the normal where a ray passes a ball's middle at `offset`, in radii. A ball of a pixel
/// or so would only flicker, so its normal faces the viewer.
FORMULA vec3 ball_normal(vec3 offset, vec3 view, real pixels) {
  vec3 aside = (offset - view * dot(offset, view)) * saturate(pixels * 0.8F - 0.6F);
  return normalize(aside + view * sqrt(max(1.0F - dot(aside, aside), 0.0F)));
}

FORMULA vec3 turned_to(vec3 normal, vec3 view) {
  return normal * pick(dot(normal, view) < 0.0F, -1.0F, 1.0F);
}

/// Tilts a normal by the part of `slope` that lies along the surface.
FORMULA vec3 tilted(vec3 normal, vec3 slope) {
  return normalize(normal - (slope - normal * dot(slope, normal)));
}
