#include "epipole/job.h"

#include <chrono>
#include <glm/matrix.hpp>

#include "base/fail.h"
#include "base/file.h"
#include "pipeline/engine.h"
#include "pipeline/job_id.h"
#include "pipeline/outlet.h"
#include "pipeline/quilt_picture.h"
#include "pipeline/source.h"
#include "pipeline/timeline.h"
#include "pipeline/unused_options.h"
#include "pipeline/volume_description.h"

namespace epipole {
namespace {

RenderOptions options_for(const RenderJob& job) {
  check_option(job.frames, 1, most_frames, "the number of frames");
  check_option(job.frame_rate, 0.01, 1000, "the frame rate");
  check_option(job.shard.count, 1, 1e6, "the number of shards");
  check_option(job.shard.index, 1, job.shard.count, "the shard's number");
  if (has_host(job.scene) && (job.resume || job.shard.count > 1))
    fail<OptionError>(
        "a host's frames come only once, and cannot be resumed or shared; 'epipole record' keeps "
        "them");
  RenderOptions options = job.options;
  options.camera = to_world(options.camera, job.scene);
  return options;
}

// A job's steps are its frames, or the bands of its one picture.
class Runner {
 public:
  Runner(const RenderJob& job, const Warn& warn)
      : job_(job),
        warn_(warn),
        outputs_(job.force),
        engine_(job.display, options_for(job), warn),
        names_(job, true),
        bands_(bands_of(job, names_)),
        source_(job.scene,
                {.with_key_frame = job.display.model().region.has_value(),
                 .animates = job.frames > 1 || job.fits_frames || job.all_frames},
                warn) {
    outputs_.add_inputs(job.scene.frame_files);
    outputs_.add_inputs({job.display.model().file});
    if (names_.writes()) outputs_.check_folder(names_.name(0, 0));
    if (bands_.empty())
      check_limit(job.display.model().drawn_part().area(), limits::picture_pixels,
                  "pixels in a picture that is not one still PNG");
    if ((job.display.model().region || job.shard.count > 1 || job.resume) &&
        job.options.cues.fps > 0) {
      report(warn,
             "with a frame rate each machine chooses for itself, so {} may not match; "
             "give them all one list of cues instead",
             job.display.model().region ? "regions" : "frames");
    }
  }

  RenderReport run() {
    if (!source_.start(job_.should_stop)) return {};
    begin();
    std::size_t index = 0;
    for (bool fresh = true;; fresh = step_to(index)) {
      if (index > 0 && (stopped(job_.should_stop) || (!fresh && !repeats()))) break;
      if (fresh && source_.begins_scene()) {
        engine_.reframe();
        engine_.advise(source_.key_frame());
      }
      report_.methods = engine_.advise(source_.frame()).taken_methods();
      if (index == 0) {
        describe_first_frame();
        open_outlet();
      }
      if (is_mine(index)) take(index);
      if (++index == count_) break;
    }
    report_.is_complete = index == count_ || count_ == 0 || !stopped(job_.should_stop);
    outlet_->finish(index == count_, report_);
    if (!description_.empty()) report_.outputs.push_back(description_);
    report_.steps = count_;
    for (const std::filesystem::path& input : outputs_.inputs().all())
      report_.inputs.push_back(std::filesystem::absolute(input));
    return std::move(report_);
  }

 private:
  void begin() {
    warn_of_lighting(source_.frame());
    timeline_.emplace(job_, source_.animation_seconds(), names_.is_video());
    // A stream brings its own motion.
    engine_.set_motion_frames(has_stream(job_.scene) ? 0 : timeline_->frames());
    count_ = !bands_.empty() ? bands_.size() : job_.all_frames ? 0 : timeline_->frames();
    if (bands_.empty() && !source_.is_live() && !repeats()) {
      const std::size_t recorded = std::max<std::size_t>(source_.recorded_frames(), 1);
      if (recorded < count_) report(warn_, "the recording has only {} frames", recorded);
      count_ = job_.all_frames ? recorded : std::min(count_, recorded);
    }
    if (!bands_.empty()) engine_.restrict_to(bands_[0]);
    if (!bands_.empty() || count_ == 1) engine_.expect_one_frame();
    names_.claim(outputs_, bands_.empty() ? count_ : 1);
    warn_of_quilt_name();
    warn_of_unused_options(job_, names_, source_.animation_seconds(), warn_);
  }

  void open_outlet() {
    outlet_.emplace(
        job_, names_, outputs_, count_, !bands_.empty(),
        [&] { return identify_job(job_, outputs_.inputs().reads(), report_.methods); }, warn_);
    kept_ = job_.resume ? outlet_->finished(warn_) : std::vector<bool>(count_);
    for (std::size_t i = 0; i < count_; ++i) to_draw_ += is_mine(i) && !kept_[i] ? 1 : 0;
    if (job_.on_progress) job_.on_progress(0, to_draw_);
  }

  [[nodiscard]] bool is_mine(std::size_t index) const {
    return static_cast<int>(index % job_.shard.count) == job_.shard.index - 1;
  }

  // Whether one frame of the source is drawn more than once.
  [[nodiscard]] bool repeats() const {
    return !bands_.empty() ||
           (!job_.all_frames && (job_.options.camera.turntable || !has_stream(job_.scene)));
  }

  bool step_to(std::size_t index) {
    if (!bands_.empty()) return false;
    if (is_mine(index)) source_.seek(timeline_->time(index));
    if (repeats()) return source_.advance(0);
    for (int tenths = 0; !source_.has_ended() && !stopped(job_.should_stop); ++tenths) {
      if (source_.advance(0.1)) return true;
      if (tenths == 50 && !job_.all_frames) report(warn_, "waiting for the host's next frame");
    }
    return false;
  }

  void warn_of_lighting(const Frame& frame) const {
    if (job_.options.lighting == Lighting::studio && frame.environment)
      report(warn_, "studio lighting leaves the map unused");
    if (job_.options.lighting == Lighting::scene && !frame.environment && !frame.draws.empty() &&
        frame.draws.front().lights->empty()) {
      report(warn_,
             "the scene has no lights of its own, so it will be black but for its depth cues");
    }
  }

  void warn_of_quilt_name() const {
    const std::string suffix = job_.display.name_suffix();
    if (!suffix.starts_with("_qs") || !names_.writes()) return;
    const std::string name = std::filesystem::path(names_.name(0, 0)).filename();
    if (!names_quilt(name, job_.display.model()).value_or(!names_.is_video()))
      report(warn_,
             "players learn a quilt's layout from its name, which should end in {}; '-o {}' "
             "names it so",
             suffix, extension_of(name));
  }

  void describe_first_frame() {
    const Frame& frame = source_.frame();
    report_.triangles = frame.triangle_count();
    report_.points = frame.point_count();
    report_.lines = frame.line_count();
    if (names_.is_video() && count_ > 1 && repeats() && !job_.options.camera.turntable &&
        source_.animation_seconds() == 0 && !has(engine_.plan().methods, cues::Method::rocking))
      report(warn_, "nothing moves in this video; add --turntable, or --cues auto,rocking");
  }

  const std::vector<Image>& draw(std::size_t index) {
    if (last_drawn_ == index) return painter_->pictures();
    if (!bands_.empty()) engine_.restrict_to(bands_[index]);
    engine_.set_frame_number(static_cast<int>(index % timeline_->frames()));
    painter_ = &engine_.render(source_.frame(), timeline_->turn(index));
    const std::vector<Image>& pictures = painter_->pictures();
    if (std::exchange(last_drawn_, index)) return pictures;
    report_.framing = engine_.framing();
    Viewpoint& camera = report_.framing.viewpoint;
    const glm::dmat3 model_from_world = glm::transpose(world_from_model(job_.scene));
    for (glm::dvec3* vector : {&camera.position, &camera.target, &camera.up})
      *vector = model_from_world * *vector;
    if (job_.display.model().volume && names_.writes() && index == 0)
      description_ = describe_volume(job_, names_, outputs_, engine_.window(), count_);
    return pictures;
  }

  void take(std::size_t index) {
    ++report_.steps_done;
    if (index < kept_.size() && kept_[index]) {
      // The first is drawn all the same, for the report's camera and a volume's description.
      if (!last_drawn_) draw(index);
      outlet_->keep(index);
      ++report_.skipped;
      return;
    }
    const auto start = std::chrono::steady_clock::now();
    const std::vector<Image>& pictures = draw(index);
    note(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
             .count());
    if (job_.on_pictures) job_.on_pictures(pictures);
    // A host's unchanged frame need not replace the one before.
    if (index == 0 || names_.is_numbered() || names_.is_video() || !bands_.empty() ||
        engine_.work().pixels > 0)
      outlet_->put(index, pictures);
    if (job_.on_progress) job_.on_progress(++drawn_, to_draw_);
  }

  void note(double milliseconds) {
    if (!bands_.empty() && report_.frame_count > 0) {
      report_.frame_ms[0] += milliseconds;
      report_.work[0].pixels += engine_.work().pixels;
      return;
    }
    if (report_.frame_count++ >= most_frames) return;
    report_.frame_ms.push_back(milliseconds);
    report_.work.push_back(engine_.work());
    if (const auto stamp = source_.stamp()) report_.stamps.push_back(*stamp);
  }

  const RenderJob& job_;
  const Warn& warn_;
  Outputs outputs_;
  Engine engine_;
  OutputNames names_;
  std::vector<Rect> bands_;
  Source source_;
  std::optional<Timeline> timeline_;
  std::optional<Outlet> outlet_;
  /// The steps of all shards, or 0 for a host's until it is stopped.
  std::size_t count_ = 0;
  /// For each, whether an earlier run has finished it.
  std::vector<bool> kept_;
  std::size_t to_draw_ = 0;
  std::size_t drawn_ = 0;
  std::optional<std::size_t> last_drawn_;
  Painter* painter_ = nullptr;
  std::string description_;
  RenderReport report_;
};

}  // namespace

RenderReport run(const RenderJob& job, const Warn& warn) {
  RenderJob complete = job;
  complete.scene = with_host_of(job.display, job.scene);
  return Runner(complete, warn).run();
}

}  // namespace epipole
