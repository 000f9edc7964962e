#include "jobs/inputs/composed_scene.h"

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <map>
#include <set>

#include "base/fail.h"
#include "base/text.h"
#include "io/data/point_table.h"
#include "io/importers.h"
#include "jobs/inputs/figure.h"
#include "jobs/inputs/input_source.h"
#include "jobs/inputs/scene_keywords.h"
#include "pipeline/steps/framed_points.h"

namespace epipole {
namespace {

Box bounds_after(const glm::dmat4& matrix, Frame frame) {
  transform_frame(matrix, frame);
  Box bounds = FramedPoints(frame, false).bounds();
  for (std::size_t i = 0;
       frame.annotations && frame.annotations->shows_axes && i < frame.annotations->axes.size();
       ++i)
    bounds.add(Box{{-0.4, -0.2, -0.15}, {1.4, 1.2, 1}}.transformed(
        frame.annotations->axes[i].world_from_box));
  return bounds;
}

double longest_side_of(const Frame& frame) {
  const glm::dvec3 size = bounds_after(glm::dmat4(1), frame.whole_motion()).size();
  return std::max({size.x, size.y, size.z});
}

}  // namespace

Composition composition_of(const SceneOptions& options) {
  Composition composition =
      has_scene_file(options) ? read_scene_file(options) : Composition{options};
  SceneOptions& scene = composition.scene;
  if (!composition.items.empty()) return composition;
  if (scene.layout == Layout::none && scene.equal_size) scene.layout = Layout::row;
  if (scene.layout == Layout::none || scene.inputs.empty()) {
    composition.items = {{options}};
    return composition;
  }
  check_limit(options.inputs.size(), limits::scene_items, "inputs in a layout");
  for (const std::string& input : options.inputs) {
    // A table of edges stays with its nodes.
    if (composition.items.empty() || !names_a_table(input) ||
        !within(input, [&] { return is_edge_table(read_file(input)); })) {
      const std::filesystem::path name = std::filesystem::path(input).filename();
      composition.items.push_back(
          {options, extension_of(name) == ".gz" ? name.stem().stem() : name.stem()});
      composition.items.back().options.inputs.clear();
    }
    composition.items.back().options.inputs.push_back(input);
  }
  return composition;
}

ComposedScene::ComposedScene(const SceneOptions& options, bool moves, const Warn& warn,
                             const CameraOptions& camera) {
  Composition composition = composition_of(options);
  const SceneOptions& scene = composition.scene;
  figure_ = scene.figure;
  const bool is_alone = composition.items.size() == 1;
  Loaded loaded;
  for (SceneItem& item : composition.items) {
    // A scene has one environment, and one clock.
    if (!parts_.empty() && item.options.hdri == scene.hdri) {
      item.options.hdri.clear();
      item.options.hdri_rotation = 0;
    }
    const bool shares_clock = options.time && item.options.time == options.time &&
                              !(is_alone && composition.camera_path.empty());
    if (shares_clock) item.options.time.reset();
    // An item that holds a pose takes the room of its whole motion, as it does in the viewer.
    const bool needs_motion = moves || shares_clock || (!is_alone && item.options.time);
    load(item, needs_motion, warn, is_alone ? camera : CameraOptions{}, loaded);
  }
  share_legends(composition.items);
  if (!is_alone || lower_case(scene.up) != "auto") up_ = {stated_up_axis({.up = scene.up})};
  const SceneItem& first = composition.items[0];
  is_plain_ = is_alone && parts_[0].scene && parts_[0].held_time == options.time &&
              first.name.empty() && first.scale == 1 && !first.size &&
              first.rotation == glm::dvec3(0) && first.position == glm::dvec3(0) &&
              composition.lights.empty() && composition.camera_path.empty();
  if (is_plain_) return;

  std::vector<Frame> moments;
  for (Part& part : parts_) {
    if (part.scene) part.first = part.scene->at(part.held_time.value_or(0));
    moments.push_back(part.first.whole_motion());
  }
  place(composition);
  if (path_.seconds() > 0) seconds_ = path_.seconds();
  if (!moves || seconds_ == 0) return;
  Frame motion = assemble(std::move(moments));
  if (!path_.empty()) motion.view_volume = path_.closest();
  motion_ = std::make_shared<Frame>(std::move(motion));
}

void ComposedScene::load(const SceneItem& item, bool moves, const Warn& warn,
                         const CameraOptions& camera, Loaded& loaded) {
  Part& part = parts_.emplace_back();
  const SceneOptions& options = item.options;
  part.held_time = options.time;
  if (options.inputs.size() == 1 && names_a_recording(options.inputs[0])) {
    up_ = {stated_up_axis(options)};
    part.first = set_up(Recording(options.inputs[0], warn).read(0).frame, options, up_.axis);
    return;
  }
  std::shared_ptr<FileScene>& shared = loaded[identity_of(options)];
  if (!shared) shared = std::make_shared<FileScene>(options, moves, warn, camera);
  part.scene = shared;
  const FileScene& scene = *shared;
  up_ = scene.up();
  seconds_ = std::max(seconds_, scene.seconds());
  cameras_.insert(cameras_.end(), scene.cameras().begin(), scene.cameras().end());
}

// A table's values are not kept, so one whose colours must change is read again.
void ComposedScene::share_legends(const std::vector<SceneItem>& items) {
  std::map<std::string, std::vector<std::pair<std::size_t, Legend>>> groups;
  for (std::size_t i = 0; items.size() > 1 && i < items.size(); ++i) {
    const SceneOptions& options = items[i].options;
    if (options.data.colour_range || !std::ranges::all_of(options.inputs, names_a_table)) continue;
    const auto annotations = parts_[i].scene->at(0).annotations;
    if (!annotations || annotations->legends.size() != 1) continue;
    const Legend& legend = annotations->legends[0];
    // The heights of scans have nothing to do with each other.
    if (annotations->shows_legends || !options.data.colour_by.empty())
      groups[fmt::format("{}{}", legend.categories.empty(), lower_case(legend.scale.title))]
          .emplace_back(i, legend);
  }
  for (const auto& [title, group] : groups) {
    glm::dvec2 range(infinity, -infinity);
    std::vector<std::string> categories;
    std::set<std::string> known;
    for (const auto& [index, legend] : group) {
      range = {std::min(range.x, legend.scale.range.x), std::max(range.y, legend.scale.range.y)};
      for (const std::string& name : legend.categories) {
        if (known.size() < limits::labels && known.insert(lower_case(name)).second)
          categories.push_back(name);
      }
    }
    if (std::ranges::all_of(group, [&](const auto& one) { return one.second == group[0].second; }))
      continue;
    for (const auto& [index, legend] : group) {
      SceneOptions options = items[index].options;
      options.data.categories = categories;
      if (categories.empty() && range.x < range.y) options.data.colour_range = range;
      parts_[index].scene = std::make_shared<FileScene>(options, false, Warn{});
    }
  }
}

// A plot that is scaled to its box has no true size, and would be a speck beside one that has.
std::optional<double> ComposedScene::size_for_plots() const {
  const auto has_scaled_plot = [](const Part& part) {
    return plot_of(part.first) != nullptr && is_scaled(*plot_of(part.first));
  };
  if (std::ranges::none_of(parts_, has_scaled_plot)) return std::nullopt;
  double longest = 0;
  for (const Part& part : parts_) {
    if (plot_of(part.first) == nullptr) longest = std::max(longest, longest_side_of(part.first));
  }
  return longest > 0 ? longest : 1;
}

void ComposedScene::place(const Composition& composition) {
  const SceneOptions& scene = composition.scene;
  const glm::dmat3 upright = world_from_model(up_.axis);
  const std::optional<double> plot_size =
      scene.layout == Layout::none ? std::nullopt : size_for_plots();
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    const SceneItem& item = composition.items[i];
    Part& part = parts_[i];
    double scale = item.scale;
    const std::optional<double> size = item.size                        ? item.size
                                       : scene.equal_size               ? 1
                                       : plot_of(part.first) != nullptr ? plot_size
                                                                        : std::nullopt;
    if (const double longest = size ? longest_side_of(part.first) : 0; longest > 0)
      scale *= *size / longest;
    part.place = glm::dmat4(upright * glm::mat3_cast(glm::dquat(glm::radians(item.rotation))) *
                            glm::transpose(upright) * scale);
    part.bounds = bounds_after(part.place, part.first.whole_motion());
  }
  if (scene.layout != Layout::none) lay_out(scene.layout);
  Box whole;
  std::map<std::string, Box> named;
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    const SceneItem& item = composition.items[i];
    Part& part = parts_[i];
    const glm::dmat4 move = glm::translate(glm::dmat4(1), upright * item.position);
    part.place = move * part.place;
    part.bounds = part.bounds.transformed(move);
    whole.add(part.bounds);
    if (item.name.empty()) continue;
    named[item.name].add(part.bounds);
    if (scene.shows_names)
      names_.labels.push_back(
          {item.name, {part.bounds.centre().x, part.bounds.low.y, part.bounds.high.z}, true});
  }
  for (Light light : composition.lights) {
    light.position = upright * light.position;
    light.direction = upright * light.direction;
    lights_.push_back(light);
  }
  Frame placed{.annotations = parts_.size() == 1 ? parts_[0].first.annotations : nullptr};
  transform_annotations(parts_[0].place, placed);
  for (CameraKey key : composition.camera_path) {
    if (key.focal_point) key.focal_point = place_in(placed, up_.axis, *key.focal_point, "look_at");
    path_.add(key, key.item.empty() ? whole : named[key.item]);
  }
}

// A grid stands upright, like shelves, so that all of it lies near the focal plane.
void ComposedScene::lay_out(Layout layout) {
  const auto columns = layout == Layout::row
                           ? parts_.size()
                           : static_cast<std::size_t>(std::ceil(std::sqrt(parts_.size())));
  glm::dvec3 cell(0);
  for (const Part& part : parts_) cell = glm::max(cell, part.bounds.size());
  const double gap = 0.2 * std::max({cell.x, cell.y, cell.z});
  double left = 0;
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    Part& part = parts_[i];
    const double width = layout == Layout::row ? part.bounds.size().x : cell.x;
    if (i % columns == 0) left = 0;
    const std::size_t shelf = (parts_.size() - 1) / columns - i / columns;
    const glm::dvec3 foot(part.bounds.centre().x, part.bounds.low.y, part.bounds.centre().z);
    const glm::dmat4 move = glm::translate(
        glm::dmat4(1),
        glm::dvec3(left + width / 2, static_cast<double>(shelf) * (cell.y + 1.5 * gap), 0) - foot);
    part.place = move * part.place;
    part.bounds = part.bounds.transformed(move);
    left += width + gap;
  }
}

Frame ComposedScene::assemble(std::vector<Frame> frames) const {
  for (std::size_t i = 0; i < frames.size(); ++i) {
    transform_frame(parts_[i].place, frames[i]);
    // A photo's own camera suits only that photo.
    if (frames[i].photo_aspect > 0 && (frames.size() > 1 || !path_.empty())) {
      std::erase_if(frames[i].draws,
                    [](const Draw& draw) { return draw.layer == Layer::background; });
      frames[i] = {std::move(frames[i].draws)};
    }
  }
  Frame frame = merged(frames);
  add_annotations(names_, frame);
  // Items that are scaled differently share no unit.
  const auto unit_of = [](const Frame& one) {
    return one.annotations ? one.annotations->unit : "";
  };
  if (!std::ranges::all_of(frames,
                           [&](const Frame& one) { return unit_of(one) == unit_of(frame); })) {
    auto annotations = std::make_shared<Annotations>(*frame.annotations);
    annotations->unit.clear();
    frame.annotations = std::move(annotations);
  }
  std::map<std::shared_ptr<const std::vector<Light>>, std::shared_ptr<std::vector<Light>>> sets;
  for (std::size_t i = 0; !lights_.empty() && i < frame.draws.size(); ++i) {
    auto& set = sets[frame.draws[i].lights];
    if (!set) {
      set = std::make_shared<std::vector<Light>>(lights_);
      set->insert(set->end(), frame.draws[i].lights->begin(), frame.draws[i].lights->end());
      check_limit(set->size(), limits::active_lights, "lights");
    }
    frame.draws[i].lights = set;
  }
  return frame;
}

Frame ComposedScene::at(double time) {
  if (is_plain_) return parts_[0].scene->at(time);
  std::vector<Frame> frames;
  frames.reserve(parts_.size());
  for (Part& part : parts_)
    frames.push_back(part.scene && part.scene->seconds() > 0
                         ? part.scene->at(part.held_time.value_or(time))
                         : part.first);
  Frame frame = assemble(std::move(frames));
  frame.motion = motion_;
  if (!path_.empty()) {
    frame.viewpoint.reset();
    frame.view_volume =
        path_.at(time > seconds_ && seconds_ > 0 ? std::fmod(time, seconds_) : time);
  }
  return frame;
}

Frame load_frame(const SceneOptions& options, const Warn& warn) {
  ComposedScene scene(options, false, warn);
  Frame frame = scene.at(options.time.value_or(0));
  annotate(scene.figure(), scene.up().axis, warn, frame);
  return frame;
}

}  // namespace epipole
