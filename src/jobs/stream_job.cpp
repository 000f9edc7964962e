#include "epipole/stream_job.h"

#include <chrono>
#include <thread>

#include "base/fail.h"
#include "base/geometry.h"
#include "base/option_ranges.h"
#include "io/outputs.h"
#include "jobs/inputs/input_source.h"
#include "pipeline/steps/framed_points.h"
#include "scene/geometry/bounds.h"

namespace epipole {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

void sleep_until(Clock::time_point time, const ShouldStop& should_stop) {
  while (Clock::now() < time && !stopped(should_stop))
    std::this_thread::sleep_until(std::min(time, Clock::now() + std::chrono::milliseconds(100)));
}

// Displays see one moment at a time, so they are told where the whole motion lies.
Frame with_room_for_motion(Frame frame, std::optional<ViewVolume>& volume) {
  if (!frame.motion) return frame;
  if (!volume) {
    const Box world = FramedPoints(*frame.motion, false).bounds();
    const FocalPlane facing{world.centre(), axes_facing({0.41, 0.21, 0.89}, {0, 1, 0})};
    Box box;
    for (const Draw& draw : frame.motion->draws)
      for_each_extreme(*draw.mesh, facing.focal_from_world() * draw.world_from_mesh,
                       [&](const glm::dvec3& point) { box.add(point); });
    volume = {world.centre() + facing.axes * box.centre(),
              1.25 * box.size() + 1e-3 * glm::length(box.size()), facing.axes[2]};
  }
  frame.view_volume = volume;
  return frame;
}

}  // namespace

void run(const ServeJob& job, const Warn& warn) {
  check_option(job.frame_rate, ranges::serve_rate);
  InputSource source(job.scene, {.watch = job.watch, .loop = true, .animates = !job.scene.time},
                     warn);
  Host host(job.host, warn);
  if (!source.start(job.should_stop)) return;
  if (source.up().is_doubtful) report(warn, "{}", source.up().note);
  warn_of_drawing_options(job.scene, warn);
  std::optional<ViewVolume> volume;
  const Clock::time_point start = Clock::now();
  host.publish(with_room_for_motion(source.frame(), volume));
  if (job.on_ready) job.on_ready(host.address());

  for (Clock::time_point due = Clock::now(); !stopped(job.should_stop);) {
    const std::optional<Stamp> before = source.stamp();
    source.seek(Seconds(due - start).count());
    const bool fresh = source.advance(source.is_live() ? 0.1 : 0);
    if (!source.is_live() || source.recorded_frames() > 0) {
      const Seconds step(seconds_between(before, source.stamp()).value_or(1 / job.frame_rate));
      due = std::max(due + std::chrono::duration_cast<Clock::duration>(step), Clock::now());
      sleep_until(due, job.should_stop);
    } else if (!fresh) {
      continue;
    }
    if (fresh && source.begins_scene()) {
      host.reframe();
      volume.reset();
    }
    if (fresh && source.begins_scene() && job.watch && job.on_reload) job.on_reload();
    host.publish(with_room_for_motion(source.frame(), volume));
  }
}

RecordReport run(const RecordJob& job, const Warn& warn) {
  if (!names_a_recording(job.output))
    fail<OptionError>("'{}': a recording's name must end in {}", job.output, recording_extension);
  check_option(job.frames.value_or(1), ranges::frames);
  check_option(job.seconds.value_or(1), ranges::seconds);
  Outputs outputs;
  outputs.add_inputs(job.scene.inputs);
  outputs.claim(job.output, Naming::typed);
  InputSource source(job.scene, {.every_frame = true}, warn);
  Recorder recorder(job.output);
  RecordReport result;
  if (!source.start(job.should_stop)) return result;
  if (source.up().is_doubtful) report(warn, "{}", source.up().note);
  warn_of_drawing_options(job.scene, warn);
  outputs.claim(job.output, Naming::typed);
  recorder.add(source.frame(), 0);
  result.frames = 1;

  Clock::time_point last = Clock::now();
  const double max_seconds = job.seconds.value_or(infinity);
  while (!source.has_ended() && !stopped(job.should_stop) &&
         (!job.frames || std::cmp_less(result.frames, *job.frames))) {
    const std::optional<Stamp> before = source.stamp();
    const bool fresh =
        within(fmt::format("{} frames are saved in {}; then", result.frames, job.output),
               [&] { return source.advance(0.1); });
    const std::optional<double> step = seconds_between(before, source.stamp());
    const double time = result.seconds + step.value_or(Seconds(Clock::now() - last).count());
    if (time > max_seconds) break;
    if (!fresh) continue;
    if (step) result.missed_frames += source.stamp()->number - before->number - 1;
    if (source.begins_scene()) recorder.reframe();
    recorder.add(source.frame(), time);
    ++result.frames;
    result.seconds = time;
    last = Clock::now();
  }
  if (result.missed_frames > 0)
    report(warn, "{} frames came too fast to be recorded", result.missed_frames);
  return result;
}

}  // namespace epipole
