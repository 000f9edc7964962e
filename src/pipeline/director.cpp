#include "pipeline/director.h"

#include <algorithm>

#include "render/bake/shadow_map.h"

namespace epipole {
namespace {

using cues::Method;

cues::PropLook look_of(const cues::Plan& plan, Method method, const glm::vec4& background) {
  return {background.a > 0 ? glm::vec3(background) : glm::vec3(0.2F), plan.strength(method),
          plan.strength(Method::texture)};
}

bool blocks_light(const Draw& draw) {
  return draw.surface->material.transmission < 0.5F ||
         draw.surface->texture(Slot::transmission) != nullptr;
}

// `strength` gives each method's strength on the draw.
template <class Strength>
DrawStyle air_style(Strength strength) {
  return {.fog = strength(Method::fog),
          .exponential_fog = strength(Method::exponential_fog),
          .proximity = strength(Method::proximity_luminance)};
}

}  // namespace

Director::Director(const Frame& frame, Renderer& renderer)
    : renderer_(renderer),
      first_objects_(cues::find_objects(frame)),
      floor_(cues::floor_under(first_objects_.bounds)),
      scene_{frame.draws},
      objects_(first_objects_) {}

void Director::notice_changes(const Frame& frame) {
  const auto same = [](const Draw& a, const Draw& b) {
    const Material& was = a.surface->material;
    const Material& is = b.surface->material;
    return a.mesh == b.mesh && a.world_from_mesh == b.world_from_mesh &&
           a.surface->textures == b.surface->textures &&
           std::tie(was.colour.a, was.alpha_mode, was.alpha_cutoff, was.transmission,
                    was.two_sided) ==
               std::tie(is.colour.a, is.alpha_mode, is.alpha_cutoff, is.transmission, is.two_sided);
  };
  if (std::ranges::equal(frame.draws, scene_.draws, same)) return;
  scene_.draws = frame.draws;
  objects_.reset();
  occlusions_.clear();
  shadow_.reset();
}

const cues::Objects& Director::current_objects() {
  if (!objects_) objects_ = cues::find_objects(scene_);
  return *objects_;
}

const cues::Objects& Director::numbered_objects() {
  return first_objects_.of_draw.size() == scene_.draws.size() ? first_objects_ : current_objects();
}

Frame Director::with_floors(const Frame& frame, const cues::Plan& plan,
                            const glm::vec4& background) {
  Frame result = frame;
  for (const Method method : {Method::ground, Method::room}) {
    if (!has(plan.methods, method)) continue;
    const cues::PropLook look = look_of(plan, method, background);
    Draw& draw = floors_[{method, look.strength, look.pattern}];
    if (!draw.mesh)
      draw = method == Method::ground ? make_ground(floor_, look) : make_room(floor_, look);
    result.draws.push_back(draw);
  }
  return result;
}

void Director::add_markers(const cues::Plan& plan, const Window& window,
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
    add(make_reference_objects(floor_, glm::cross(window.axes[0], glm::dvec3(0, 1, 0)),
                               look_of(plan, Method::reference_objects, background)));
  }
}

void Director::add_occlusion(const cues::Plan& plan, Frame& frame, Style& style) {
  const std::size_t own = scene_.draws.size();
  std::vector<const Mesh*> floors;
  for (std::size_t i = own; i < frame.draws.size(); ++i)
    floors.push_back(frame.draws[i].mesh.get());
  std::vector<OccludedMesh>& baked = occlusions_[floors];
  if (baked.empty()) {
    Frame occluders;
    std::ranges::copy_if(scene_.draws, std::back_inserter(occluders.draws), blocks_light);
    baked = bake_occlusion(frame.draws, occluders, current_objects().bounds, renderer_);
  }
  for (std::size_t i = 0; i < baked.size(); ++i) {
    style.draws[i].occlusion = i < own ? plan.strength(Method::ambient_occlusion, object_of(i))
                                       : plan.strength(Method::ambient_occlusion);
    if (style.draws[i].occlusion == 0) continue;
    frame.draws[i].mesh = baked[i].mesh;
    style.draws[i].open_sky = &baked[i].open_sky;
  }
}

void Director::add_shadow(const cues::Plan& plan, const Frame& frame, std::size_t floors,
                          Style& style) {
  const std::size_t own = scene_.draws.size();
  Frame casters;
  Box bounds = current_objects().bounds;
  for (std::size_t i = 0; i < own; ++i) {
    if (blocks_light(scene_.draws[i]) && plan.strength(Method::shadow, object_of(i)) > 0)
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
  if (!can_cast_shadows(style.key, bounds)) bounds = current_objects().bounds;
  if (casters.draws.empty() || !can_cast_shadows(style.key, bounds)) return;

  std::vector<glm::dmat4> places(casters.draws.size());
  std::ranges::transform(casters.draws, places.begin(), &Draw::world_from_mesh);
  const Light& key = style.key;
  if (!shadow_ || shadow_->casters != places ||
      std::tie(key.kind, key.direction, key.position) !=
          std::tie(shadow_->light.kind, shadow_->light.direction, shadow_->light.position)) {
    shadow_ = {places, key, make_shadow_map(casters, bounds, key, renderer_)};
  }
  style.shadow = &shadow_->map;
  style.shadow_strength = plan.strength(Method::shadow);
}

Frame Director::direct(const Frame& frame, const cues::Plan& plan, const Window& window,
                       Style& style) {
  notice_changes(frame);
  const std::size_t own = frame.draws.size();
  for (std::size_t i = 0; i < own; ++i) {
    const auto strength = [&](Method method) {
      return plan.settings[method].objects.empty() ? plan.strength(method)
                                                   : plan.strength(method, object_of(i));
    };
    DrawStyle& look = style.draws.emplace_back(air_style(strength));
    look.texture = strength(Method::texture);
    // Invented bumps go only on objects that have no normal map at all.
    const bool mapped = frame.draws[i].surface->texture(Slot::normal) != nullptr;
    if (has(plan.methods, Method::bump) &&
        (mapped || !numbered_objects().list[object_of(i)].has_normal_map))
      look.bump = strength(Method::bump);
    look.gooch = strength(Method::gooch);
  }
  DrawStyle prop = air_style([&](Method method) {
    return plan.settings[method].objects.empty() ? plan.strength(method) : 0;
  });
  Frame result = with_floors(frame, plan, style.background);
  const std::size_t floors = result.draws.size() - own;
  prop.backdrop = true;
  style.draws.resize(result.draws.size(), prop);
  if (has(plan.methods, Method::ambient_occlusion)) add_occlusion(plan, result, style);
  add_markers(plan, window, style.background, result);
  prop.backdrop = false;
  style.draws.resize(result.draws.size(), prop);
  if (has(plan.methods, Method::shadow)) add_shadow(plan, result, floors, style);
  return result;
}

Effects effects_of(const cues::Plan& plan) {
  return {plan.strength(Method::boundary_enhancement), plan.strength(Method::halos),
          plan.strength(Method::depth_of_field)};
}

}  // namespace epipole
