#include "cues/analysis.h"

#include <algorithm>

#include "epipole/limits.h"
#include "scene/geometry/media.h"

namespace epipole::cues {
namespace {

// This is the threshold of Eq. 3.5.
constexpr double many_objects = 200;

// People expect one light, from above.
double lighting_suitability(const Situation& situation, const Box& bounds) {
  double total = 0;
  double strongest = 0;
  bool from_above = true;
  for (const Light& light : situation.lights) {
    const bool directional = light.kind == LightKind::directional;
    const glm::dvec3 towards = directional ? -light.direction : light.position - bounds.centre();
    const double strength =
        light.intensity / (directional ? 1 : glm::dot(towards, towards) + 1e-300);
    total += strength;
    if (strength <= strongest) continue;
    strongest = strength;
    from_above = towards.y > 0;
  }
  if (!from_above) return 0.3;
  return total > 0 ? std::max(strongest / total, 0.4) : 1;
}

// Returns the lower quartile of the objects' sizes, divided by the upper one.
double size_likeness(const Objects& objects) {
  std::vector<double> sizes;
  sizes.reserve(objects.list.size());
  for (const Object& object : objects.list) sizes.push_back(glm::length(object.bounds.size()));
  std::ranges::sort(sizes);
  return sizes[sizes.size() / 4] / sizes[sizes.size() - 1 - sizes.size() / 4];
}

PerCue cue_suitability(const Objects& objects, const Situation& situation, const PerTask& tasks) {
  PerCue values{};
  values.fill(1);
  const auto count = static_cast<double>(objects.list.size());
  const Box& bounds = objects.bounds;
  const double lighting = lighting_suitability(situation, bounds);
  // This applies Eq. 3.3 and 3.4, in a room as high as the scene is large.
  const double room_height = std::max({bounds.size().x, bounds.size().y, bounds.size().z});
  const auto low = std::ranges::count_if(objects.list, [&](const Object& object) {
    return object.bounds.low.y - bounds.low.y <= room_height / 3;
  });
  const double uncrowded =
      std::lerp(1.0, std::max(1 - count / many_objects, 0.0), tasks[Task::points]);
  values[Cue::shadow] = std::min({static_cast<double>(low) / count, uncrowded, lighting});
  values[Cue::shading] = lighting;
  values[Cue::relative_height] = std::min(1.0, 1.5 * size_likeness(objects));
  const auto mapped = [](const Object& object) {
    return object.has_colour_map || object.has_normal_map;
  };
  if (std::ranges::none_of(objects.list, mapped)) values[Cue::texture_gradient] = 0.5;

  const int views = situation.display.view_count();
  values[Cue::binocular_disparity] = values[Cue::convergence] = views > 1 ? 1 : 0;
  // Only a dense light field puts several rays through one pupil.
  values[Cue::accommodation] =
      std::holds_alternative<HogelPacking>(situation.display.packing) ? 1 : 0;
  values[Cue::motion_parallax] = views > 2 || situation.interactive ? 1 : 0;
  values[Cue::motion_perspective] = situation.moving || situation.interactive ? 1 : 0;
  values[Cue::kinetic_depth] = values[Cue::motion_perspective];
  return values;
}

// Collects objections to methods. Each method keeps the first reason that holds.
class Objections {
 public:
  explicit Objections(PerMethod<Objection>& objections) : objections_(objections) {}

  void forbid(bool holds, std::initializer_list<Method> methods, const char* reason) {
    add(holds, methods, {reason, true});
  }
  void discourage(bool holds, std::initializer_list<Method> methods, const char* reason) {
    add(holds, methods, {reason, false});
  }

 private:
  void add(bool holds, std::initializer_list<Method> methods, const Objection& objection) {
    for (const Method method : methods) {
      if (holds && objections_[method].reason.empty()) objections_[method] = objection;
    }
  }

  PerMethod<Objection>& objections_;
};

void object_for_display(const Situation& situation, Objections& list) {
  using enum Method;
  const DisplayModel& display = situation.display;
  list.forbid(display.volume.has_value(),
              {perspective, multi_view, ground, room, chequer, drop_lines, reference_objects, fog,
               exponential_fog, proximity_luminance, gooch, bump, shadow, ambient_occlusion,
               boundary_enhancement, halos, depth_of_field},
              "a volume has true depth, and no one view");
  list.forbid(display.view_count() == 1, {multi_view}, "the display has one view");
  list.forbid(situation.orthographic, {perspective}, "the camera is orthographic");
  list.forbid(!situation.interactive, {mouse_motion, face_tracking}, "nobody steers this picture");
  list.forbid(!situation.moving && !situation.interactive, {rocking},
              "a still picture cannot move");
  list.forbid(display.pixels_in_views() > limits::picture_pixels,
              {boundary_enhancement, halos, depth_of_field},
              "it needs whole views, which are too large to hold");
  list.forbid(situation.is_linear, {boundary_enhancement, halos, depth_of_field},
              "it works on a finished picture, and not on linear light");
  list.forbid(
      situation.is_surrounding,
      {fog, exponential_fog, proximity_luminance, boundary_enhancement, halos, depth_of_field},
      "the views face different ways, so it would show their seams");
  list.forbid(situation.in_window && !situation.follows_face, {face_tracking},
              "no camera is open; --face opens one");
  list.discourage(situation.turntable, {rocking}, "the turntable already turns the scene");
  list.discourage(situation.in_window, {rocking}, "the picture would never come to rest");
  list.discourage(display.view_count() > 2, {face_tracking},
                  "the display's own views follow the head");
  list.discourage(situation.overlay,
                  {ground, room, chequer, drop_lines, reference_objects, fog, exponential_fog,
                   proximity_luminance, halos},
                  "the picture goes over another, whose ground and haze are unknown");
  list.discourage(std::holds_alternative<DepthPacking>(display.packing),
                  {boundary_enhancement, halos, depth_of_field},
                  "it would spill over the edges of the depth picture");
  list.discourage(
      std::holds_alternative<DepthPacking>(display.packing) && !situation.has_named_task, {ground},
      "its shadow has no depth of its own");
  list.discourage(std::min(display.view_size.x, display.view_size.y) < 200,
                  {boundary_enhancement, halos, depth_of_field},
                  "the views have too few pixels for it");
}

bool is_coloured(const Light& light) {
  const glm::vec3 colour = light.colour * light.intensity;
  return std::min({colour.r, colour.g, colour.b}) < 0.5F * std::max({colour.r, colour.g, colour.b});
}

void object_for_scene(const Frame& frame, const Objects& objects, const Situation& situation,
                      const PerTask& tasks, Objections& list) {
  using enum Method;
  const FocalPlane& focal_plane = situation.focal_plane;
  const Box& bounds = objects.bounds;
  const glm::dvec3 size = bounds.size();
  const auto props = {ground, room, chequer, drop_lines, reference_objects};
  const auto solid_props = {room, chequer, drop_lines, reference_objects};
  const glm::dvec3 eye =
      focal_plane.centre +
      focal_plane.axes[2] * (focal_plane.half_height / std::max(focal_plane.perspective, 1e-3));
  const bool inside =
      glm::all(glm::greaterThan(eye, bounds.low)) && glm::all(glm::lessThan(eye, bounds.high));
  const auto looks = {ground,
                      room,
                      chequer,
                      drop_lines,
                      reference_objects,
                      shadow,
                      ambient_occlusion,
                      gooch,
                      bump,
                      fog,
                      exponential_fog,
                      proximity_luminance,
                      boundary_enhancement,
                      halos,
                      depth_of_field};
  list.discourage(frame.photo_aspect > 0, looks, "a photo has its own light and depth cues");
  const bool has_only_media = std::ranges::all_of(frame.draws, draws_medium);
  list.forbid(
      has_only_media,
      {ground, shadow, ambient_occlusion, gooch, bump, fog, exponential_fog, proximity_luminance},
      "it works on surfaces, and not on voxels or splats");
  list.discourage(has_only_media, looks, "a scan or a capture is shown as it is");
  list.discourage(has_media(frame), {ground, fog, exponential_fog, proximity_luminance},
                  "it would leave out the voxels or splats");
  list.discourage(inside, props, "the camera is inside the scene");
  const bool is_shut_in = inside && !situation.lets_light_in;
  list.discourage(is_shut_in, {ambient_occlusion}, "the camera is inside the scene");
  list.discourage(is_shut_in && !has_lamps(situation), {shadow}, "the camera is inside the scene");
  list.discourage(focal_plane.axes[1].y < 0.2 && focal_plane.axes[2].y < 0.9, props,
                  "the camera is not upright");
  list.discourage(eye.y - bounds.low.y < 0.02 * glm::distance(eye, bounds.centre()), props,
                  "the floor would be seen edge-on or from below");
  list.discourage(
      objects.glass.low.y < bounds.low.y + 0.1 * size.y && objects.glass.size().y > 0.4 * size.y,
      solid_props, "glass would be lost against the floor");
  list.discourage(std::min({size.x, size.y, size.z}) < 1e-4 * glm::length(size),
                  {ground, shadow, ambient_occlusion}, "the scene is flat");
  list.discourage(size.y < 0.22 * std::min(size.x, size.z), props,
                  "the scene is a ground of its own");
  list.discourage(!situation.has_named_task, solid_props, "no task was named that needs it");
  list.discourage(
      !situation.has_dark_background && std::ranges::any_of(objects.list, &Object::authored),
      {fog, exponential_fog, proximity_luminance}, "it would wash out the scene's colours");

  list.discourage(frame.motion != nullptr, {rocking}, "the scene moves by itself");
  list.discourage(frame.point_count() > 2'000'000, {ambient_occlusion},
                  "baking it for so many points would take many seconds");

  const auto count = static_cast<double>(objects.list.size());
  list.discourage(
      std::ranges::none_of(objects.list,
                           [&](const Object& object) { return is_raised(object, bounds); }),
      {drop_lines}, "no object is above the floor");
  list.discourage(count > 40, {drop_lines}, "so many lines would hide the objects");
  list.discourage(count > 1 && size_likeness(objects) > 0.5, {reference_objects},
                  "the objects' like sizes serve as one");
  list.discourage(std::ranges::all_of(objects.list, &Object::authored), {gooch},
                  "it would replace the model's own colours");
  list.discourage(std::ranges::any_of(situation.lights, is_coloured), {gooch},
                  "it would change the colours of the scene's lights");
  list.discourage(std::ranges::none_of(objects.list, &Object::has_normal_map), {bump},
                  "there is no normal map, and invented bumps would mislead");
  list.discourage(!situation.has_named_task && frame.point_count() == 0 && !situation.has_paths,
                  {boundary_enhancement},
                  "it would smudge surfaces, and no task was named that needs it");
  list.discourage(tasks[Task::paths] + tasks[Task::points] <= 0.2, {halos},
                  "they would mar surfaces, and suit only paths and points");
  list.discourage(std::ranges::all_of(frame.draws,
                                      [](const Draw& draw) {
                                        return draw.surface->material.shading == Shading::unlit;
                                      }),
                  {shadow, ambient_occlusion}, "the model is unlit");
}

}  // namespace

bool is_raised(const Object& object, const Box& scene) {
  return !object.bounds.empty() &&
         object.bounds.low.y - scene.low.y > 0.02 * glm::length(scene.size());
}

bool has_lamps(const Situation& situation) {
  return std::ranges::any_of(situation.lights, [](const Light& light) {
    return light.kind != LightKind::directional && light.intensity > 0;
  });
}

glm::dvec2 distances_of(const DisplayModel& display, const FocalPlane& focal_plane,
                        const DepthRange& range, double depth) {
  // The eyes' rays meet where a point's parallax on the glass sends them, or else very far away.
  constexpr double farthest = 1000;
  const double scale = display.view_count() > 1 ? depth * display.picture_height / 2 : 0;
  const auto distance_at = [&](double z) {
    const double nearness = 1 - scale * focal_plane.parallax(z) / display.viewing_distance;
    return display.viewing_distance / std::max(nearness, display.viewing_distance / farthest);
  };
  return {distance_at(range.near), distance_at(range.far)};
}

Analysis analyse(const Frame& frame, const Objects& objects, const Situation& situation,
                 const PerTask& tasks) {
  Analysis analysis{.suitability = cue_suitability(objects, situation, tasks)};
  analysis.distances =
      distances_of(situation.display, situation.focal_plane, situation.range, situation.depth);

  Objections list(analysis.objections);
  object_for_display(situation, list);
  object_for_scene(frame, objects, situation, tasks, list);
  for (std::size_t i = 0; i < objects.list.size(); ++i) {
    if (!objects.list[i].authored) analysis.suited_objects[Method::gooch].push_back(i);
    if (objects.list[i].has_normal_map) analysis.suited_objects[Method::bump].push_back(i);
  }
  // Colours that were chosen, such as those of categories, must stay recognisable.
  for (const Method method : {Method::fog, Method::exponential_fog, Method::proximity_luminance})
    analysis.weakened[index_of(method)] = std::ranges::any_of(objects.list, &Object::authored);
  return analysis;
}

}  // namespace epipole::cues
