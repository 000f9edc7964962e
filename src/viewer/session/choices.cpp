#include "viewer/session/choices.h"

#include "base/fail.h"
#include "io/image/photo.h"
#include "io/media_file.h"
#include "io/video/video_writer.h"
#include "viewer/session/orbit.h"

namespace epipole::viewer {
namespace {

bool has_lenses(const Display& display) {
  return std::holds_alternative<LenticularPacking>(display.model().packing);
}

}  // namespace

bool suits_window(const Display& display) {
  return display.picture_count() == 1 && display.model().headset == HeadsetSize::no_headset;
}

void Choices::open(const std::vector<std::string>& inputs, bool watch, const Warn& warn) {
  Choices next = *this;
  next.scene.inputs = inputs;
  next.source.reset();
  next.quilt.reset();
  next.player.reset();
  next.frame = {};
  ++next.scene_number;
  const auto picture = std::ranges::find_if(inputs, [](const std::string& input) {
    return (names_a_picture(input) || names_a_video(input)) && !names_a_photo(input) &&
           !names_a_volume(input);
  });
  if (picture != inputs.end()) {
    if (inputs.size() > 1) fail<OptionError>("{}: a quilt is shown by itself", *picture);
    const auto aspect = has_lenses(display) ? std::optional(display.model().aspect) : std::nullopt;
    next.player = std::make_shared<QuiltPlayer>(*picture, aspect, watch, warn);
    if (auto first = next.player->next())
      next.quilt = std::make_shared<PackedPicture>(std::move(*first));
    if (next.player->has_ended()) next.player.reset();
  } else if (!inputs.empty()) {
    next.source = std::make_shared<LiveSource>(next.scene, watch, warn, to_model(home, up));
    if (next.source->advance()) next.take_frame();
  }
  *this = std::move(next);
}

void Choices::take_frame() {
  frame = source->inputs().frame();
  if (scene.data.media.window) set_window(frame, *scene.data.media.window);
  const std::string before = std::exchange(up, source->inputs().up().axis);
  home = to_world(to_model(home, before), up);
}

void Choices::take_item(const Choices& item) {
  std::tie(scene, source, quilt, player, frame, home, camera, up) =
      std::tie(item.scene, item.source, item.quilt, item.player, item.frame, item.home, item.camera,
               item.up);
  ++scene_number;
  test_picture = false;
  // It was loaded some time ago.
  if (source) source->seek(0);
}

double Choices::seconds() const {
  return source ? source->inputs().animation_seconds() : player ? player->seconds() : 0;
}

void Choices::switch_to(const Display& next) {
  if (!suits_window(next))
    fail<OptionError>("{} is for a headset or for files, and not for this window",
                      next.model().name);
  if (camera) {
    const double angle = home.view_angle.value_or(next.model().view_angle);
    const auto narrowness = [](const Display& one) { return std::min(one.model().aspect, 1.0); };
    camera = with_view_angle(*camera, angle > 0 ? angle : camera->view_angle,
                             narrowness(display) / narrowness(next));
  }
  display = next;
  if (simulated_eye) simulated_eye = first_simulated_eye(shown_display());
}

bool Choices::simulates() const { return simulated_eye && can_simulate(shown_display()); }

const DisplayModel& Choices::shown_display() const {
  return quilt && !test_picture && !has_lenses(display) ? quilt->display : display.model();
}

std::optional<CameraOptions> Choices::camera_options() const {
  if (!camera) return std::nullopt;
  // Rounding far below a pixel keeps a copied command both short and exact.
  const double size =
      glm::distance(camera->position, camera->target) * tan_of_half(camera->view_angle);
  const double scale = std::pow(10, std::ceil(-std::log10(size)) + 4);
  const auto rounded = [](const glm::dvec3& point, double by) {
    return glm::round(point * by) / by + 0.0;
  };
  return CameraOptions{.position = rounded(camera->position, scale),
                       .target = rounded(camera->target, scale),
                       .up = rounded(camera->up, 1e6),
                       .view_angle = std::round(camera->view_angle * 1e4) / 1e4,
                       .orthographic = home.orthographic,
                       .depth = home.depth,
                       .turntable = home.turntable,
                       .frames_outliers = home.frames_outliers};
}

}  // namespace epipole::viewer
