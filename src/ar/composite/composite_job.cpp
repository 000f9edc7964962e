#include <chrono>
#include <climits>

#include "ar/capture/footage_analysis.h"
#include "ar/composite/footage_output.h"
#include "ar/composite/model_setup.h"
#include "base/fail.h"
#include "base/option_ranges.h"
#include "base/text.h"
#include "render/cpu/slice_renderer.h"
#include "vision/mats.h"

namespace epipole::ar {
namespace {

using Clock = std::chrono::steady_clock;
using vision::BoardPose;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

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
  return job;
}

std::optional<BoardPose> given_pose(const std::vector<double>& numbers) {
  if (numbers.empty()) return std::nullopt;
  for (const double number : numbers) check_option(number, -1e4, 1e4, "each number of a pose");
  if (numbers.size() == 2) {
    check_option(numbers[0], 1e-3, 1000, "the camera's height");
    check_option(numbers[1], 1, 90, "the angle at which it looks down");
    const double down = glm::radians(numbers[1]);
    return BoardPose::from_vectors({pi / 2 + down, 0, 0}, {0, 0, numbers[0] / std::sin(down)});
  }
  if (numbers.size() != 6)
    fail<OptionError>(
        "a pose is the camera's height and the degrees that it looks down, or OpenCV's six "
        "numbers");
  const auto pose = BoardPose::from_vectors({numbers[0], numbers[1], numbers[2]},
                                            {numbers[3], numbers[4], numbers[5]});
  if (pose.eye().z <= 0)
    fail<OptionError>(
        "that pose puts the camera under the board, whose z must point out of the sheet");
  return pose;
}

std::optional<NoiseModel> given_noise(const std::string& choice) {
  if (lower_case(choice) == "auto") return std::nullopt;
  return lower_case(choice) == "none" ? NoiseModel{} : read_noise(choice);
}

/// Runs a CompositeJob: it tracks, draws and writes each frame of the footage.
class Runner {
 public:
  Runner(const CompositeJob& job, const Warn& warn)
      : job_(validated(job)),
        warn_(warn),
        outputs_(job.force),
        locked_(given_pose(job.pose)),
        noise_(given_noise(job.imitation.noise)),
        footage_(job.footage),
        output_(job.output, footage_, job.frames, outputs_),
        setup_(job, *renderer_, warn),
        rigging_(rig_up(job, footage_, warn)),
        finder_(rigging_.board.family),
        tracker_(rigging_.lens) {
    outputs_.add_inputs(job.scene.frame_files);
    output_.claim();
    if (job.paints_marker_out) sheet_.emplace(rigging_.board);
    if (footage_.facts().is_hdr)
      report(job.on_assumption,
             "white paper is 203 cd/m2 in this HDR video, which comes out as SDR");
  }

  CompositeReport run() {
    const auto start = Clock::now();
    for (Image frame; std::cmp_less(report_.frame_count, job_.frames.value_or(INT_MAX)) &&
                      !stopped(job_.should_stop) && footage_.read(frame);) {
      const double due = footage_.is_live()
                             ? seconds_since(start)
                             : static_cast<double>(report_.frame_count) / footage_.facts().rate;
      const CompositeFrame outcome = composite(frame);
      // Whoever asks for one frame wants to see the model.
      if (!outcome.pose && job_.frames == 1 && footage_.photo() == nullptr) continue;
      report_.lost_frames += outcome.pose ? 0 : 1;
      if (report_.frame_count++ < 1'000'000) report_.frames.push_back(outcome);
      output_.write(frame, due);
      if (job_.on_picture) job_.on_picture(frame, due);
    }
    if (report_.frame_count == 0) fail("stopped before the first frame; nothing was written");
    if (report_.lost_frames > 0)
      report(warn_, "the marker is not seen in {} of {} frames, which pass through as they are",
             report_.lost_frames, report_.frame_count);
    if (!has_shown_ && report_.lost_frames < report_.frame_count && setup_.triangles() > 0) {
      report(warn_,
             "the model is {:.3g} m long and covers no pixel of any frame; check its size and "
             "position",
             setup_.length());
    }
    if (!footage_.complaint().empty())
      report(warn_, "{} is damaged in places ({})", job_.footage, footage_.complaint());
    report_.outputs = output_.finish();
    const vision::Lens& lens = rigging_.lens;
    report_.camera = {lens.size, lens.focal, lens.centre, lens.distortion};
    report_.triangles = setup_.triangles();
    report_.baking_seconds = setup_.baking_seconds();
    return std::move(report_);
  }

 private:
  // The markers that are seen go to `sighting`.
  std::optional<vision::PoseFit> find_pose(const Image& frame, vision::Sighting& sighting) {
    if (job_.marker.empty()) return vision::PoseFit{*locked_};
    const cv::Mat grey = vision::grey_of(frame);
    sighting = finder_.find(grey);
    if (const auto id = finder_.repeated_id();
        id && rigging_.board.markers.contains(*id) && !std::exchange(has_repeats_, true))
      report(warn_, "marker {} is seen more than once, and only the largest is used", *id);
    std::erase_if(sighting, [&](const auto& marker) {
      return !rigging_.board.markers.contains(marker.first);
    });
    if (locked_) return vision::PoseFit{*locked_};
    const auto fit = tracker_.track(matches_of(rigging_.board, sighting, grey));
    if (fit && job_.locks_pose) locked_ = fit->pose;
    return fit;
  }

  void settle(const Image& frame, const Moment& moment) {
    using enum ExposureMeter::Basis;
    report(job_.on_assumption, "exposure and white balance are those of {}",
           meter_.basis() == paper           ? "the marker's paper"
           : meter_.basis() == clipped_paper ? "the whole frame, as the paper is clipped"
                                             : "the whole frame");
    if (!noise_) {
      noise_ = noise_in(frame);
      report(job_.on_assumption,
             "noise is as in the plain parts of the picture, {:.1f} of 255; --noise gives a "
             "measured file",
             noise_->empty() ? 0 : std::sqrt(noise_->front().covariance[1][1]));
    }
    // Without a board, a model takes about a third of the picture.
    const glm::dvec2 board =
        job_.marker.empty()
            ? glm::dvec2(0.5 * glm::length(moment.pose.shift) *
                         std::min(frame.width(), frame.height()) / rigging_.lens.focal.y)
            : rigging_.board.size() * (rigging_.board.markers.size() == 1 ? 1.8 : 1);
    const glm::dvec2 middle = pixels_of({glm::dvec2(0)}, moment.pose, rigging_.lens)[0];
    setup_.settle(board, moment.pose, rigging_.lens, albedo_around(frame, middle, moment.exposure));
    if (const BakedModel* baked_model = setup_.advance())
      report_.baking_was_cached = baked_model->was_cached;
    compositor_.emplace(rigging_.lens, job_.imitation, *noise_, *renderer_);
  }

  CompositeFrame composite(Image& frame) {
    if (frame.size() != rigging_.lens.size) fail("{}: the frames change their size", job_.footage);
    auto start = Clock::now();
    vision::Sighting sighting;
    const std::optional<vision::PoseFit> fit = find_pose(frame, sighting);
    const std::optional<BoardPose> last =
        std::exchange(last_pose_, fit ? std::optional(fit->pose) : std::nullopt);
    if (!fit) return {.milliseconds = 1000 * seconds_since(start)};
    // Under a locked pose the markers may be covered, and the light is then taken to stay as it
    // was.
    if (!sighting.empty() || job_.marker.empty()) exposure_ = meter_.measure(frame, sighting);
    const Moment moment{fit->pose, last, exposure_};
    if (!compositor_) {
      const auto before = Clock::now();
      settle(frame, moment);
      start += Clock::now() - before;
    }
    if (sheet_) sheet_->update(frame, fit->pose, rigging_.lens);
    has_shown_ |= compositor_->draw(setup_.advance(), sheet_ ? &*sheet_ : nullptr, moment, frame);
    const glm::dvec3 turn = fit->pose.rotation_vector();
    const glm::dvec3 shift = fit->pose.shift;
    return {{{turn.x, turn.y, turn.z, shift.x, shift.y, shift.z}},
            fit->error,
            1000 * seconds_since(start)};
  }

  const CompositeJob& job_;
  const Warn& warn_;
  Outputs outputs_;
  std::optional<BoardPose> locked_;
  std::optional<NoiseModel> noise_;
  Footage footage_;
  FootageOutput output_;
  std::unique_ptr<Renderer> renderer_ = make_slice_renderer();
  ModelSetup setup_;
  Rigging rigging_;
  vision::MarkerFinder finder_;
  vision::PoseTracker tracker_;
  ExposureMeter meter_;
  Exposure exposure_;
  std::optional<BoardPose> last_pose_;
  std::optional<BlankSheet> sheet_;
  std::optional<Compositor> compositor_;
  bool has_shown_ = false;
  bool has_repeats_ = false;
  CompositeReport report_;
};

}  // namespace

CompositeReport run(const CompositeJob& job, const Warn& warn) { return Runner(job, warn).run(); }

}  // namespace epipole::ar
