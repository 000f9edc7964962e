#include "ar/composite/job_checks.h"

#include "base/fail.h"
#include "base/geometry.h"
#include "base/option_ranges.h"

namespace epipole::ar {
namespace {

void validate(const TipAndShadow& given, const CompositeJob& job) {
  if (given == TipAndShadow{}) return;
  if (!given.tip || !given.shadow || given.foot.has_value() == given.height.has_value())
    fail<OptionError>(
        "a shadow is pointed out by --tip and --tip-shadow, with either --tip-foot or "
        "--tip-height");
  const Lamp lamp = job.lamp.value_or(Lamp{});
  if (!job.scene.hdri.empty() || lamp.azimuth != Lamp{}.azimuth ||
      lamp.elevation != Lamp{}.elevation)
    fail<OptionError>(
        "a tip's shadow gives the light's direction; leave out the map and the lamp's angles");
}

}  // namespace

const CompositeJob& validated(const CompositeJob& job) {
  if (job.footage.empty())
    fail<OptionError>("--footage is required: a picture, a video or a camera");
  if (job.marker.empty() == job.pose.empty())
    fail<OptionError>(
        "give either --marker, with a board or a marker's size such as 40mm, or --pose for footage "
        "without one");
  if (job.paints_marker_out && job.marker.empty())
    fail<OptionError>("there is no marker to paint out");
  if (job.lamp && !job.scene.hdri.empty())
    fail<OptionError>("a lamp takes the place of a map; give only one of them");
  if (job.view_angle && !job.camera.empty())
    fail<OptionError>("a calibration has its own view angle; give only one of them");
  if (job.placement.true_scale && job.placement.size)
    fail<OptionError>("give either a size or true scale");
  check_option(job.frames.value_or(1), ranges::frames);
  check_option(job.view_angle.value_or(60), ranges::footage_angle);
  check_option(job.lights, ranges::lights);
  check_option(job.placement.size.value_or(1), ranges::model_size);
  check_option(glm::length(job.placement.position), 0, 1000,
               "the distance from the board's middle");
  check_option(job.placement.turn.value_or(0), ranges::model_turn);
  const Lamp lamp = job.lamp.value_or(Lamp{});
  check_option(lamp.azimuth, ranges::light_azimuth);
  check_option(lamp.elevation, ranges::light_elevation);
  check_option(lamp.softness, ranges::light_softness);
  check_option(job.imitation.anti_aliasing, ranges::anti_aliasing);
  check_option(job.imitation.blur.value_or(0), ranges::blur);
  check_option(job.imitation.shutter.value_or(0), ranges::shutter);
  check_option(job.imitation.exposure, ranges::footage_exposure);
  check_option(job.occluders.depth_scale, ranges::depth_scale);
  for (int k = 0; k < 3; ++k)
    check_option(lamp.share.value_or(glm::vec3(0))[k], 0, 0.99, "the lamp's share");
  validate(job.tip, job);
  return job;
}

std::optional<vision::BoardPose> given_pose(const std::vector<double>& numbers) {
  if (numbers.empty()) return std::nullopt;
  for (const double number : numbers) check_option(number, -1e4, 1e4, "each number of a pose");
  if (numbers.size() == 2) {
    check_option(numbers[0], 1e-3, 1000, "the camera's height");
    check_option(numbers[1], 1, 90, "the angle at which it looks down");
    const double down = glm::radians(numbers[1]);
    return vision::BoardPose::from_vectors({pi / 2 + down, 0, 0},
                                           {0, 0, numbers[0] / std::sin(down)});
  }
  if (numbers.size() != 6)
    fail<OptionError>(
        "a pose is the camera's height and the degrees that it looks down, or OpenCV's six "
        "numbers");
  const auto pose = vision::BoardPose::from_vectors({numbers[0], numbers[1], numbers[2]},
                                                    {numbers[3], numbers[4], numbers[5]});
  if (pose.eye().z <= 0)
    fail<OptionError>(
        "that pose puts the camera under the board, whose z must point out of the sheet");
  return pose;
}

}  // namespace epipole::ar
