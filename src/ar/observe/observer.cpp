#include "ar/observe/observer.h"

#include <chrono>

#include "base/fail.h"
#include "io/image/mats.h"

namespace epipole::ar {
namespace {

constexpr double fading_seconds = 0.25;

bool wants_things_found(const Occluders& occluders, const Footage& footage) {
  return occluders.are_detected && occluders.mask.empty() && occluders.depth_map.empty() &&
         footage.photo() == nullptr;
}

// The paper or the table reaches a little beyond the print.
glm::dvec2 sheet_of(const vision::Board& board) {
  return board.markers.empty() ? glm::dvec2(0) : board.size() + 0.5 * board.marker_side;
}

}  // namespace

Observer::Observer(const CompositeJob& job, Footage& footage, Rigging rigging,
                   const std::optional<vision::BoardPose>& fixed)
    : footage_(footage),
      board_(std::move(rigging.board)),
      lens_(rigging.lens),
      locks_pose_(job.locks_pose),
      finds_things_(wants_things_found(job.occluders, footage)),
      locked_(fixed),
      finder_(board_.family),
      tracker_(lens_),
      holder_(lens_),
      background_(lens_, sheet_of(board_), std::move(rigging.samples)) {}

void Observer::track(Observation& observation, vision::Sighting& sighting) {
  std::optional<vision::PoseFit> fit;
  if (locked_) fit = {*locked_};
  if (!board_.markers.empty()) {
    const cv::Mat grey = grey_of(observation.frame);
    sighting = finder_.find(grey);
    if (footage_.photo() != nullptr) sighting.merge(vision::find_in_photo(grey, board_.family));
    if (board_.markers.contains(finder_.repeated_id().value_or(-1)))
      observation.repeated_id = finder_.repeated_id();
    std::erase_if(sighting,
                  [&](const auto& marker) { return !board_.markers.contains(marker.first); });
    if (!fit) fit = tracker_.track(matches_of(board_, sighting, grey));
    observation.tracking.is_held = !fit;
    if (fit) {
      holder_.remember(grey, fit->pose);
    } else {
      fit = tracker_.track(holder_.follow(grey));
    }
  }
  if (fit && locks_pose_) locked_ = fit->pose;

  const auto step = static_cast<float>(1 / (fading_seconds * footage_.facts().rate));
  // The first pose shows the model at once.
  if (fit || last_pose_) opacity_ = std::clamp(opacity_ + (fit ? step : -step), 0.0F, 1.0F);
  const std::optional<vision::BoardPose> before = last_pose_;
  if (fit || opacity_ == 0) last_pose_ = fit ? std::optional(fit->pose) : std::nullopt;
  if (!last_pose_) return;
  observation.moment = {*last_pose_, before, {}, opacity_};
  const glm::dvec3 turn = last_pose_->rotation_vector();
  const glm::dvec3 shift = last_pose_->shift;
  observation.tracking.pose = {turn.x, turn.y, turn.z, shift.x, shift.y, shift.z};
  observation.tracking.error = fit ? fit->error : 0;
}

std::optional<Observation> Observer::next() {
  Observation observation;
  if (!footage_.read(observation.frame)) return std::nullopt;
  const Image& frame = observation.frame;
  if (frame.size() != lens_.size) fail("{}: the frames change their size", footage_.path());
  const auto start = std::chrono::steady_clock::now();
  vision::Sighting sighting;
  track(observation, sighting);
  if (std::optional<Moment>& moment = observation.moment) {
    Background::Comparison comparison = background_.compare(
        frame, moment->pose, 2 * sighting.size() > board_.markers.size(), finds_things_);
    moment->exposure = meter_.measure(frame, sighting, comparison.gain);
    moment->foreground = std::move(comparison.foreground);
    observation.basis = meter_.basis();
  }
  observation.tracking.is_held &= observation.moment.has_value();
  observation.tracking.milliseconds =
      std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  return observation;
}

}  // namespace epipole::ar
