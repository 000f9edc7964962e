#include "epipole/stream_job.h"

#include <chrono>
#include <thread>

#include "base/fail.h"
#include "base/geometry.h"
#include "pipeline/source.h"

namespace epipole {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

void sleep_until(Clock::time_point time, const ShouldStop& should_stop) {
  while (Clock::now() < time && !stopped(should_stop))
    std::this_thread::sleep_until(std::min(time, Clock::now() + std::chrono::milliseconds(100)));
}

}  // namespace

void run(const ServeJob& job, const Warn& warn) {
  check_option(job.frame_rate, 1, 1000, "the frame rate");
  Source source(job.scene, {.watch = job.watch, .loop = true}, warn);
  Host host(job.host, warn);
  if (!source.start(job.should_stop)) return;
  host.publish(source.frame());
  if (job.on_ready) job.on_ready(host.address());

  for (Clock::time_point due = Clock::now(); !stopped(job.should_stop);) {
    const std::optional<Stamp> before = source.stamp();
    const bool fresh = source.advance(source.is_live() ? 0.1 : 0);
    if (!source.is_live() || source.recorded_frames() > 0) {
      const Seconds step(seconds_between(before, source.stamp()).value_or(1 / job.frame_rate));
      due = std::max(due + std::chrono::duration_cast<Clock::duration>(step), Clock::now());
      sleep_until(due, job.should_stop);
    } else if (!fresh) {
      continue;
    }
    if (fresh && source.begins_scene()) host.reframe();
    if (fresh && source.begins_scene() && job.watch && job.on_reload) job.on_reload();
    host.publish(source.frame());
  }
}

RecordReport run(const RecordJob& job, const Warn& warn) {
  if (!names_a_recording(job.output))
    fail<OptionError>("'{}': a recording's name must end in {}", job.output, recording_extension);
  check_option(job.frames.value_or(1), 1, 1e9, "the number of frames");
  check_option(job.seconds.value_or(1), 0.001, 1e9, "the number of seconds");
  check_output(job.output, job.scene.inputs);
  Source source(job.scene, {.every_frame = true}, warn);
  Recorder recorder(job.output);
  RecordReport result;
  if (!source.start(job.should_stop)) return result;
  recorder.add(source.frame(), 0);
  result.frames = 1;

  Clock::time_point last = Clock::now();
  const double most_seconds = job.seconds.value_or(infinity);
  while (!source.has_ended() && !stopped(job.should_stop) &&
         (!job.frames || std::cmp_less(result.frames, *job.frames))) {
    const std::optional<Stamp> before = source.stamp();
    const bool fresh =
        within(fmt::format("{} frames are saved in {}; then", result.frames, job.output),
               [&] { return source.advance(0.1); });
    const std::optional<double> step = seconds_between(before, source.stamp());
    const double time = result.seconds + step.value_or(Seconds(Clock::now() - last).count());
    if (time > most_seconds) break;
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
