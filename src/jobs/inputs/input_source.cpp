#include "jobs/inputs/input_source.h"

#include <algorithm>
#include <chrono>
#include <thread>

#include "base/address.h"
#include "base/fail.h"
#include "display/display_model.h"
#include "io/media_file.h"
#include "jobs/inputs/figure.h"
#include "scene/validate.h"

namespace epipole {

bool names_a_recording(const std::string& input) {
  return !is_address(input) && extension_of(input) == recording_extension;
}

std::optional<double> seconds_between(const std::optional<Stamp>& before,
                                      const std::optional<Stamp>& after) {
  if (!before || before->epoch != after->epoch || before->number >= after->number)
    return std::nullopt;
  return std::clamp(after->time - before->time, 0.0, 1e6);
}

bool has_host(const SceneOptions& scene) { return std::ranges::any_of(scene.inputs, is_address); }

bool has_stream(const SceneOptions& scene) {
  return has_host(scene) || std::ranges::any_of(scene.inputs, names_a_recording);
}

SceneOptions with_host_of(const Display& display, SceneOptions scene) {
  const HostLink& link = display.model().host;
  if (scene.inputs.empty() && !link.address.empty()) scene.inputs = {link.address};
  Access& access = scene.access;
  if (access.key.empty()) access.key = link.access.key;
  if (access.host_key.empty()) access.host_key = link.access.host_key;
  if (!access.timeout) access.timeout = link.access.timeout;
  return scene;
}

InputSource::InputSource(const SceneOptions& scene, const Options& options, Warn warn)
    : scene_(scene), options_(options), warn_(std::move(warn)), time_(scene.time.value_or(0)) {
  if (scene.inputs.empty() && scene.frames.empty())
    fail<OptionError>("an INPUT is required: a model, a recording or a host (see --help)");
  validate(scene);
  up_.axis = stated_up_axis(scene);
  // Splats are turned upright unless the axis is given, so their files must still see "auto".
  if (!judges_up_axis(scene) && (has_stream(scene) || !scene.frames.empty()) &&
      std::ranges::none_of(scene.inputs, names_splats))
    scene_.up = up_.axis;
  scene_.inputs.clear();
  for (const std::string& input : scene.inputs) {
    if (is_address(input)) {
      hosts_.push_back(
          {Receiver({input, scene.access, options.every_frame, options.with_key_frame}, warn_)});
    } else if (names_a_recording(input)) {
      if (options.watch) fail<OptionError>("{}: a recording cannot be watched for changes", input);
      recordings_.push_back({Recording(input, warn_)});
    } else {
      scene_.inputs.push_back(input);
    }
  }
  const Access& access = scene.access;
  if (hosts_.empty() && (!access.key.empty() || !access.host_key.empty() || access.timeout))
    report(warn_, "no input is a host, so the keys and the timeout for one are unused");
  if (options.watch && scene_.inputs.empty() && scene.hdri.empty())
    report(warn_, "--watch is unused, as no input is a file");
}

std::size_t InputSource::recorded_frames() const {
  std::size_t count = 0;
  for (const auto& recording : recordings_) count = std::max(count, recording.reader.frame_count());
  return count;
}

bool InputSource::has_ended() const {
  return started_ && !is_live() && !options_.watch && animation_seconds() == 0 &&
         next_recorded_ >= recorded_frames() && (recordings_.empty() || !options_.loop);
}

std::optional<Stamp> InputSource::stamp() const {
  if (!hosts_.empty()) return hosts_[0].latest->stamp;
  if (!recordings_.empty()) return recordings_[0].latest->stamp;
  return std::nullopt;
}

void InputSource::take(std::optional<StreamFrame>& latest, StreamFrame next) {
  const bool begins = !latest || !latest->stamp.same_scene(next.stamp);
  if (begins && options_.with_key_frame && recordings_.empty() && !next.key)
    report(warn_, "the host does not give the frame that began its scene, so regions may not fit");
  begins_scene_ |= begins;
  latest = std::move(next);
}

bool InputSource::load_files() {
  if (files_ && !options_.watch) return false;
  std::optional<ComposedScene> loaded;
  if (!options_.watch) {
    loaded.emplace(scene_, options_.animates, warn_, options_.camera);
  } else {
    // Warnings are held back, because the file may turn out to be half written.
    std::vector<std::string> warnings;
    const Warn collect = [&](const std::string& text) { warnings.push_back(text); };
    const auto load = [&] { loaded.emplace(scene_, options_.animates, collect, options_.camera); };
    try {
      if (!watcher_.poll(load, warn_)) return false;
    } catch (const Error& error) {
      if (!files_) throw;
      reload_error_ = fmt::format("{}; the scene stays as it was", error.what());
      report(warn_, "{}", reload_error_);
      return false;
    }
    for (const std::string& text : warnings) report(warn_, "{}", text);
  }
  models_ = std::move(loaded);
  up_ = models_->up();
  figure_ = models_->figure();
  cameras_ = models_->cameras();
  files_ = models_->at(posed_time_ = time_);
  // Models that stand still are not needed again.
  if (animation_seconds() == 0) models_.reset();
  reload_error_.clear();
  begins_scene_ = true;
  return true;
}

bool InputSource::step_recordings() {
  if (options_.loop && next_recorded_ == recorded_frames()) next_recorded_ = 0;
  if (next_recorded_ >= recorded_frames()) return false;
  for (auto& [reader, latest] : recordings_) {
    if (next_recorded_ < reader.frame_count()) take(latest, reader.read(next_recorded_));
  }
  ++next_recorded_;
  return true;
}

bool InputSource::poll_hosts(double seconds) {
  using Clock = std::chrono::steady_clock;
  const auto end = Clock::now() + std::chrono::duration<double>(seconds);
  bool changed = false;
  do {
    for (auto& [reader, latest] : hosts_) {
      const double wait = hosts_.size() == 1 ? seconds : std::min(seconds, 0.002);
      std::optional<StreamFrame> next = reader.next(changed ? 0 : wait);
      if (next) take(latest, std::move(*next));
      changed |= next.has_value();
    }
  } while (!changed && hosts_.size() > 1 && Clock::now() < end);
  return changed;
}

bool InputSource::advance(double seconds) {
  begins_scene_ = !started_;
  bool changed = load_files();
  if (!files_) {
    std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
    return false;
  }
  const bool is_posed_anew = animation_seconds() > 0 && time_ != posed_time_;
  if (is_posed_anew) files_ = models_->at(posed_time_ = time_);
  if (started_ || changed) changed |= step_recordings();
  changed |= is_posed_anew;
  changed |= poll_hosts(changed ? 0 : seconds);
  if (!changed || !std::ranges::all_of(hosts_, [](const auto& host) { return !!host.latest; }))
    return false;
  frame_ = merge(false);
  started_ = true;
  // A frame that is final need not be kept twice, which counts with a million draws.
  if (has_ended() && recordings_.empty() && !options_.with_key_frame) files_ = Frame{};
  return true;
}

SourceFrame InputSource::frame_at(double seconds) {
  if (started_ && options_.holds_first_frame) return {&frame_, false};
  seek(seconds);
  const bool is_new = advance(started_ ? options_.patience : poll_seconds);
  SourceFrame offered{started_ ? &frame_ : nullptr, is_new, is_new && begins_scene_};
  if (offered.begins_scene && options_.with_key_frame) offered.key_frame = merge(true);
  return offered;
}

bool InputSource::start(const ShouldStop& should_stop) {
  while (!advance(poll_seconds)) {
    if (stopped(should_stop)) return false;
  }
  return true;
}

Frame InputSource::merge(bool key_frames) const {
  std::vector<Frame> parts{*files_};
  const auto add = [&](const auto& streams) {
    for (const auto& stream : streams) {
      const StreamFrame& latest = *stream.latest;
      parts.push_back(
          set_up(key_frames && latest.key ? *latest.key : latest.frame, scene_, up_.axis));
    }
  };
  for (const Frame& frame : scene_.frames) parts.push_back(set_up(frame, scene_, up_.axis));
  add(hosts_);
  add(recordings_);
  Frame frame = merged(parts);
  check_plots_apart(frame);
  annotate(figure_, up_.axis, begins_scene_ && !key_frames ? warn_ : Warn{}, frame);
  return frame;
}

}  // namespace epipole
