#include "jobs/inputs/file_scene.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "epipole/image_file.h"
#include "io/importers.h"
#include "jobs/inputs/figure.h"
#include "scene/compare.h"
#include "scene/model/animation_rig.h"

namespace epipole {
namespace {

Handle<Environment> load_environment(const SceneOptions& options, Scene& scene, const Warn& warn) {
  HdrImage map = read_hdr_image(options.hdri);
  if (std::abs(map.width() - 2 * map.height()) > map.width() / 20) {
    report(warn, "{}: a latitude-longitude map is twice as wide as high, but this is {}x{}",
           options.hdri, map.width(), map.height());
  }
  return scene.cache(Environment{std::move(map), 1, options.hdri_rotation});
}

// Returns null if no input is a photo.
std::shared_ptr<PhotoScene> photo_scene_of(const SceneOptions& options, const Warn& warn) {
  const auto photo = std::ranges::find_if(options.inputs, names_a_photo);
  if (photo == options.inputs.end()) {
    if (options.photo != PhotoOptions{})
      report(warn,
             "the options for photos, such as --depth-map, are unused, as no input is a photo");
    return nullptr;
  }
  if (options.inputs.size() > 1)
    fail<OptionError>("{}: a photo is shown by itself; to convert several, name their folder",
                      *photo);
  return std::make_shared<PhotoScene>(options);
}

// `seconds` is the length of the animations that play.
void warn_of_unused(const SceneOptions& options, double seconds, const Warn& warn) {
  if (seconds == 0 && lower_case(trim(options.animation)) == "all")
    report(warn, "--animation is unused, as no input has any");
  if (options.time && seconds == 0) report(warn, "no animation plays, so the time is unused");
  if (options.hdri.empty() && options.hdri_rotation != 0)
    report(warn, "no map is given, so its rotation is unused");
}

glm::dvec3 direction_of(const std::string& up) { return glm::transpose(world_from_model(up))[1]; }

// What stands still goes in the background layer, where its occlusion is baked only once.
void draw_in_layers(const Model& model, const std::vector<bool>& moves, Scene& scene) {
  for (std::size_t k = 0; k < model.parts.size(); ++k) {
    scene.set_layer(k < moves.size() && moves[k] ? Layer::foreground : Layer::background);
    Model{{model.parts[k]}}.draw(scene);
  }
}

}  // namespace

FileScene::FileScene(const SceneOptions& options, bool moves, const Warn& warn,
                     const CameraOptions& camera)
    : options_(options), up_{stated_up_axis(options)} {
  validate(options);
  photo_ = photo_scene_of(options, warn);
  if (photo_) {
    seconds_ = moves || options.time ? photo_->seconds() : 0;
    return;
  }
  if (!options.hdri.empty()) environment_ = load_environment(options, scene_, warn);
  DataOptions data = options.data;
  data.media.keeps_axes |= lower_case(options.up) != "auto";
  if (options.colour && data.colour_by.empty()) data.colour_by = "none";
  const auto judge = [&](const Shape& shape) {
    up_ = judge_up_axis(options.inputs, shape, camera);
    return direction_of(up_.axis);
  };
  models_ = judges_up_axis(options)
                ? load_models_by_shape(scene_, options.inputs, data, judge, warn)
                : load_models(scene_, options.inputs, data, direction_of(up_.axis), warn);
  for (const Model& model : models_) {
    for (const Light& light : model.lights) lights_.push_back(scene_.cache(light));
  }
  choose_camera();
  choose_animations(moves || options.time);
  warn_of_unused(options, seconds_, warn);
  if (!moves || seconds_ == 0) return;

  for (std::size_t i = 0; i < models_.size(); ++i) {
    const auto& rig = models_[i].animation_rig;
    moving_parts_.push_back(rig ? rig->moving_limbs(playing_[i]) : std::vector<bool>());
  }
  Frame motion = posed(0);
  std::size_t vertices = 1;
  for (const Draw& draw : motion.draws) vertices += draw.mesh->positions.size();
  // A larger model is posed at fewer moments, to stay near this many vertices in all.
  constexpr int vertex_budget = 2'000'000;
  const auto moments = static_cast<int>(std::clamp<std::size_t>(vertex_budget / vertices, 3, 48));
  const std::vector<Draw> first = motion.draws;
  for (int i = 1; i <= moments; ++i) {
    const Frame moment = posed(seconds_ * i / moments);
    for (std::size_t k = 0; k < moment.draws.size(); ++k) {
      const Draw& draw = moment.draws[k];
      if (k >= first.size() || !same_thing_and_place(first[k], draw)) motion.draws.push_back(draw);
    }
  }
  motion_ = std::make_shared<Frame>(std::move(motion));
}

void FileScene::choose_animations(bool plays_first) {
  const std::string wanted = lower_case(trim(options_.animation));
  std::vector<std::string> known;
  bool is_found = wanted.empty() || wanted == "none" || wanted == "all";
  for (const Model& model : models_) {
    std::vector<std::size_t>& playing = playing_.emplace_back();
    const auto is_named = [&](const Animation& one) {
      return !wanted.empty() && lower_case(one.name) == wanted;
    };
    const bool has_name = std::ranges::any_of(model.animations, is_named);
    for (std::size_t i = 0; i < model.animations.size(); ++i) {
      const Animation& animation = model.animations[i];
      known.push_back(animation.name.empty() ? std::to_string(i) : one_line(animation.name));
      if (has_name ? !is_named(animation)
                   : wanted != "all" && wanted != std::to_string(i) &&
                         !(wanted.empty() && plays_first && i == 0))
        continue;
      playing.push_back(i);
      seconds_ = std::max(seconds_, animation.seconds);
      is_found = true;
    }
  }
  if (is_found) return;
  if (models_.empty())
    fail<OptionError>("only a model's file has animations to choose; a host chooses its own");
  if (known.empty())
    fail<OptionError>("there is no animation '{}', as no input has any", options_.animation);
  throw OptionError(unknown_name("animation", options_.animation, known));
}

void FileScene::choose_camera() {
  const std::string wanted = lower_case(trim(options_.camera));
  std::vector<std::string> known;
  for (const Model& model : models_) {
    for (const auto& [name, viewpoint] : model.cameras) {
      const std::string number = std::to_string(camera_names_.size());
      if (!viewpoint_ && !wanted.empty() && (wanted == number || wanted == lower_case(name)))
        viewpoint_ = viewpoint;
      camera_names_.push_back(name);
      known.push_back(name.empty() ? number : one_line(name));
    }
  }
  if (wanted.empty() || viewpoint_) return;
  if (known.empty())
    fail<OptionError>("there is no camera '{}', as no input has any", options_.camera);
  throw OptionError(unknown_name("camera", options_.camera, known));
}

Frame FileScene::posed(double time) {
  auto handle = lights_.begin();
  for (std::size_t i = 0; i < models_.size(); ++i) {
    if (!playing_[i].empty()) models_[i].pose(scene_, playing_[i], time);
    for (const Light& light : models_[i].lights) scene_.update(*handle++, light);
  }
  scene_.clear();
  if (environment_) scene_.activate(environment_);
  for (const Handle<Light> light : lights_) scene_.activate(light);
  for (std::size_t i = 0; i < models_.size(); ++i) {
    if (moving_parts_.empty()) {
      models_[i].draw(scene_);
    } else {
      draw_in_layers(models_[i], moving_parts_[i], scene_);
    }
  }
  Frame frame = scene_.finish();
  frame.viewpoint = viewpoint_;
  for (const Model& model : models_) add_annotations(model.annotations, frame);
  return set_up(std::move(frame), options_, up_.axis);
}

Frame FileScene::at(double time) {
  if (photo_) return set_up(photo_->at(time), options_, up_.axis);
  // The tolerance lets the animation's very end show, though a float holds that time inexactly.
  Frame frame =
      posed(seconds_ > 0 && time > seconds_ * (1 + 1e-6) ? std::fmod(time, seconds_) : time);
  frame.motion = motion_;
  return frame;
}

}  // namespace epipole
