#include "pipeline/steps/cue_applier.h"
#include "render/bake/casters.h"
#include "scene/geometry/sky_box.h"

#include <algorithm>
#include <utility>

namespace epipole {
namespace {

using cues::Method;

cues::PropLook look_of(const cues::Plan& plan, Method method, const glm::vec4& background) {
  return {background.a > 0 ? glm::vec3(background) : glm::vec3(0.2F), plan.strength(method),
          plan.strength(Method::texture)};
}

// Returns the background's bounds, for as long as the sphere around them holds the foreground too.
// A shadow map then stays in place while things move.
Box steady_bounds(const cues::Objects& objects) {
  const Box& background = objects.background;
  if (background.empty() || objects.foreground.empty()) return objects.bounds;
  const glm::dvec3 reach = glm::max(objects.foreground.high - background.centre(),
                                    background.centre() - objects.foreground.low);
  if (glm::length(reach) <= glm::length(background.size()) / 2) return background;
  // The box grows in steps of about a tenth, so that it seldom changes. After a few steps the map
  // would be too coarse, and follows the objects instead.
  constexpr double growth = 0.1;
  constexpr int max_steps = 5;
  const double steps = std::log(2 * glm::length(reach) / glm::length(background.size())) / growth;
  const glm::dvec3 half = background.size() / 2.0 * std::exp(growth * std::ceil(steps));
  return steps < max_steps ? Box{background.centre() - half, background.centre() + half}
                           : objects.bounds;
}

std::optional<std::size_t> sky_box_of(const Frame& frame) {
  const std::optional<SkyBox> sky = find_sky_box(frame);
  return sky ? std::optional(sky->draw) : std::nullopt;
}

// Returns the lights of a frame's draws. A light comes again wherever the list of lights changes.
std::vector<Light> lights_of(const Frame& frame) {
  std::vector<Light> lights;
  const std::vector<Light>* last = nullptr;
  for (const Draw& draw : frame.draws) {
    if (std::exchange(last, draw.lights.get()) != draw.lights.get())
      lights.insert(lights.end(), last->begin(), last->end());
  }
  return lights;
}

// Returns the positions of the strongest point and spot lights, other than `served`.
std::vector<glm::dvec3> lamps_among(std::vector<Light> lights, const Light* served) {
  std::ranges::stable_sort(lights, std::greater{}, &Light::intensity);
  std::vector<glm::dvec3> lamps;
  for (const Light& light : lights) {
    if (light.kind != LightKind::directional && light.intensity > 0 &&
        (served == nullptr || light != *served) && lamps.size() < LampShadowMapper::max_lamps &&
        std::ranges::count(lamps, light.position) == 0)
      lamps.push_back(light.position);
  }
  return lamps;
}

// `strength` gives each method's strength on the draw.
template <class Strength>
DrawStyle atmosphere_style(Strength strength) {
  return {.fog = strength(Method::fog),
          .exponential_fog = strength(Method::exponential_fog),
          .proximity = strength(Method::proximity_luminance)};
}

}  // namespace

CueApplier::CueApplier(const Frame& frame, Renderer& renderer)
    : CueApplier(frame, renderer, Options{}) {}

CueApplier::CueApplier(const Frame& frame, Renderer& renderer, Options options)
    : renderer_(renderer),
      accelerations_(options.accelerations),
      finder_(options.outliers),
      first_objects_(finder_.find(frame)),
      bounds_(frame.motion ? cues::ObjectFinder(options.outliers).find(*frame.motion).bounds
                           : first_objects_.bounds),
      floor_(cues::floor_under(bounds_)),
      blocks_from_behind_(!is_walled_in(frame.draws, first_objects_.bounds)),
      sky_box_(sky_box_of(frame)),
      occlusion_(renderer, bounds_, blocks_from_behind_, std::move(options.stand_in),
                 options.is_for_gpu),
      shadows_(blocks_from_behind_, options.is_for_gpu),
      lamp_shadows_(options.is_for_gpu),
      contact_shadow_(bounds_, options.is_for_gpu) {
  scene_.draws = frame.draws;
}

void CueApplier::notice_changes(const Frame& frame) {
  if (same_casters(frame.draws, scene_.draws)) return;
  if (scene_.draws.size() != frame.draws.size()) sky_box_ = sky_box_of(frame);
  scene_.draws = frame.draws;
  objects_.reset();
  has_changed_ = true;
}

const cues::Objects& CueApplier::current_objects() {
  if (!has_changed_) return first_objects_;
  if (!objects_) objects_ = finder_.find(scene_);
  return *objects_;
}

const cues::Objects& CueApplier::numbered_objects() {
  return first_objects_.of_draw.size() == scene_.draws.size() ? first_objects_ : current_objects();
}

Frame CueApplier::with_floors(Frame frame, const cues::Plan& plan, const glm::vec4& background) {
  for (const Method method : {Method::chequer, Method::room}) {
    if (!has(plan.methods, method)) continue;
    const cues::PropLook look = look_of(plan, method, background);
    Draw& draw = floors_[{method, look.strength, look.pattern}];
    if (!draw.mesh)
      draw = method == Method::chequer ? make_chequer(floor_, look) : make_room(floor_, look);
    frame.draws.push_back(draw);
  }
  return frame;
}

void CueApplier::add_markers(const cues::Plan& plan, const FocalPlane& focal_plane,
                             const glm::vec4& background, Frame& frame) {
  const auto add = [&](const std::vector<Draw>& draws) {
    frame.draws.insert(frame.draws.end(), draws.begin(), draws.end());
  };
  if (has(plan.methods, Method::drop_lines)) {
    const cues::Objects& objects = current_objects();
    std::vector<glm::dvec3> feet;
    for (std::size_t i = 0; i < objects.list.size(); ++i) {
      if (plan.strength(Method::drop_lines, i) > 0 &&
          is_raised(objects.list[i], first_objects_.bounds))
        feet.push_back(objects.list[i].foot);
    }
    add(make_drop_lines(feet, floor_, look_of(plan, Method::drop_lines, background)));
  }
  if (has(plan.methods, Method::reference_objects)) {
    add(make_reference_objects(floor_, glm::cross(focal_plane.axes[0], glm::dvec3(0, 1, 0)),
                               look_of(plan, Method::reference_objects, background)));
  }
}

void CueApplier::add_occlusion(const cues::Plan& plan, Frame& frame, Style& style) {
  const std::size_t own = scene_.draws.size();
  const auto found = occlusion_.find(frame, own, current_objects(), sky_box_);
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (found[i] == nullptr) continue;
    DrawStyle& look = style.draws[i];
    look.occlusion = i < own ? plan.strength(Method::ambient_occlusion, object_of(i))
                             : plan.strength(Method::ambient_occlusion);
    if (look.occlusion == 0) continue;
    if (found[i]->mesh->indices.size() < 2 * frame.draws[i].mesh->indices.size())
      look.undivided = frame.draws[i].mesh;
    frame.draws[i].mesh = found[i]->mesh;
    look.sky_visibility = found[i]->sky_visibility;
  }
}

void CueApplier::add_shadow(const cues::Plan& plan, const Frame& frame, std::size_t floors,
                            Style& style) {
  const std::size_t own = scene_.draws.size();
  Frame casters;
  casters.draws.reserve(own);
  Box bounds = steady_bounds(current_objects());
  for (std::size_t i = 0; i < own; ++i) {
    if (casts_shadows(i) && plan.strength(Method::shadow, object_of(i)) > 0)
      casters.draws.push_back(scene_.draws[i]);
  }
  // Posts cast shadows like the things that they are compared with.
  if (has(plan.methods, Method::reference_objects)) {
    for (const Draw& marker : std::span(frame.draws).subspan(own + floors)) {
      casters.draws.push_back(marker);
      bounds.add(
          Box{glm::dvec3(-1, -0.5, -1), glm::dvec3(1, 0.5, 1)}.transformed(marker.world_from_mesh));
    }
  }
  if (casters.draws.empty()) return;
  style.shadow_strength = plan.strength(Method::shadow);
  if (!can_cast_shadows(style.key, bounds)) bounds = current_objects().bounds;
  const std::vector<Light> shining =
      style.scene_light_scale > 0 ? lights_of(frame) : std::vector<Light>();
  const bool key_fits = can_cast_shadows(style.key, bounds);
  const std::vector<glm::dvec3> lamps = lamps_among(shining, key_fits ? &style.key : nullptr);
  if (!lamps.empty())
    style.lamp_shadows = lamp_shadows_.map(casters.draws, bounds, lamps, renderer_);
  // Beside the shadows of lamps, that of a key light which does not shine would mislead.
  if (key_fits && (lamps.empty() || std::ranges::count(shining, style.key) > 0))
    style.shadow = shadows_.map(std::move(casters), bounds, style.key, renderer_, accelerations_,
                                style.key_radius);
}

void CueApplier::add_ground(const cues::Plan& plan, Style& style) {
  const Light& key = style.key;
  const glm::dvec3 light = !has(plan.methods, Method::shadow)   ? glm::dvec3(0, -1, 0)
                           : key.kind == LightKind::directional ? key.direction
                                                                : bounds_.centre() - key.position;
  std::vector<Draw> draws = scene_.draws;
  if (sky_box_) draws.erase(draws.begin() + static_cast<std::ptrdiff_t>(*sky_box_));
  style.backdrop.ground =
      contact_shadow_.bake(draws, light, plan.strength(Method::ground), renderer_);
  // A dark background leaves a shadow little to take away, so the ground is lit there.
  const glm::vec3 background = style.background;
  if (style.background.a > 0 && !style.backdrop.picture)
    style.backdrop.glow =
        (background + 0.012F) *
        (std::min(style.exposure, 1.0F) * 0.8F * (1 - glm::smoothstep(0.04F, 0.2F, background.g)));
}

bool CueApplier::casts_shadows(std::size_t draw) const {
  return draw != sky_box_ && blocks_light(scene_.draws[draw]);
}

Frame CueApplier::apply(Frame frame, const cues::Plan& plan, const FocalPlane& focal_plane,
                        Style& style) {
  notice_changes(frame);
  const std::size_t own = frame.draws.size();
  style.draws.reserve(own);
  for (std::size_t i = 0; i < own; ++i) {
    const auto strength = [&](Method method) {
      return plan.settings[method].objects.empty() ? plan.strength(method)
                                                   : plan.strength(method, object_of(i));
    };
    DrawStyle& look = style.draws.emplace_back(atmosphere_style(strength));
    look.texture = strength(Method::texture);
    // Invented bumps go only on objects that have no normal map at all.
    const bool mapped = frame.draws[i].surface->texture(Slot::normal) != nullptr;
    if (has(plan.methods, Method::bump) &&
        (mapped || !numbered_objects().list[object_of(i)].has_normal_map))
      look.bump = strength(Method::bump);
    style.shades_every_sample |= look.bump > 0 && !mapped;
    look.gooch = strength(Method::gooch);
  }
  DrawStyle prop = atmosphere_style([&](Method method) {
    return plan.settings[method].objects.empty() ? plan.strength(method) : 0;
  });
  Frame result = with_floors(std::move(frame), plan, style.background);
  const std::size_t floors = result.draws.size() - own;
  prop.is_floor = true;
  style.draws.resize(result.draws.size(), prop);
  if (has(plan.methods, Method::ambient_occlusion)) add_occlusion(plan, result, style);
  add_markers(plan, focal_plane, style.background, result);
  prop.is_floor = false;
  style.draws.resize(result.draws.size(), prop);
  if (has(plan.methods, Method::shadow)) add_shadow(plan, result, floors, style);
  // A floor of triangles would hide the ground, and takes shadows itself.
  if (has(plan.methods, Method::ground) && floors == 0) add_ground(plan, style);
  return result;
}

Effects effects_of(const cues::Plan& plan) {
  return {plan.strength(Method::boundary_enhancement), plan.strength(Method::halos),
          plan.strength(Method::depth_of_field)};
}

}  // namespace epipole
