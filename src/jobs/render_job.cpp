#include "epipole/job.h"

#include <chrono>
#include <glm/matrix.hpp>

#include "base/fail.h"
#include "base/option_ranges.h"
#include "jobs/inputs/input_source.h"
#include "jobs/inputs/quilt_picture.h"
#include "jobs/outputs/job_id.h"
#include "jobs/outputs/linear_packer.h"
#include "jobs/outputs/output_writer.h"
#include "jobs/outputs/page_display.h"
#include "jobs/outputs/volume_description.h"
#include "jobs/photo_jobs.h"
#include "jobs/timeline.h"
#include "jobs/unused_options.h"
#include "pipeline/frame_pipeline.h"
#include "platform/file.h"
#include "scene/annotations.h"

namespace epipole {
namespace {

const RenderOptions& checked_options(const RenderJob& job) {
  check_option(job.frames, ranges::render_frames);
  check_option(job.frame_rate, ranges::frame_rate);
  check_option(job.shard.count, 1, 1e6, "the number of shards");
  check_option(job.shard.index, 1, job.shard.count, "the shard's number");
  if (has_host(job.scene) && (job.resume || job.shard.count > 1))
    fail<OptionError>(
        "a host's frames come only once, and cannot be resumed or shared; 'epipole record' keeps "
        "them");
  return job.options;
}

// Takes the frames of a job that writes files. Its steps are its frames, or the bands of its one
// picture.
class FileSink final : public Sink {
 public:
  /// `given` is the display that the user named. A page's own is made from it.
  FileSink(RenderJob& job, Display given, const Warn& warn)
      : job_(job),
        given_display_(std::move(given)),
        warn_(warn),
        outputs_(job.force),
        pipeline_(job.display, checked_options(job), warn),
        names_(job, OutputNames::Formats::linear),
        bands_(bands_of(job, names_)),
        source_(job.scene,
                {.with_key_frame = job.display.model().region.has_value(),
                 .animates = job.frames > 1 || job.fits_frames || job.all_frames,
                 .patience = repeats() ? 0 : poll_seconds,
                 .holds_first_frame = !bands_.empty(),
                 .camera = job.options.camera},
                warn),
        seconds_(job.scene.time.value_or(0)) {
    outputs_.add_inputs(job.scene.frame_files);
    outputs_.add_inputs({job.display.model().file, job.options.backdrop.picture_file});
    if (names_.writes()) outputs_.check_folder(names_.name(0, 0));
    // A linear pixel with its depth takes five times the memory.
    if (bands_.empty())
      check_limit(
          job.display.model().drawn_part().area(),
          limits::picture_pixels / (names_.is_linear() ? 5 * job.display.picture_count() : 1),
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
    run_frame_loop(source_, pipeline_, *this);
    if (!writer_) return {};
    report_.is_complete = index_ == count_ || count_ == 0 || !stopped(job_.should_stop);
    writer_->finish(index_ == count_, report_);
    if (!description_.empty()) report_.outputs.push_back(description_);
    report_.steps = count_;
    report_.has_bands = !bands_.empty();
    for (const std::filesystem::path& input : outputs_.inputs().all())
      report_.inputs.push_back(std::filesystem::absolute(input));
    return std::move(report_);
  }

  std::optional<double> wait() override {
    if (index_ == 0) {
      // The inputs are loaded, or asked once, even if the job has been told to stop.
      if (polls_++ > 0 && stopped(job_.should_stop)) return std::nullopt;
      return seconds_;
    }
    if (index_ == count_ || stopped(job_.should_stop) || (!repeats() && source_.has_ended()))
      return std::nullopt;
    constexpr int polls_before_warning = 51;
    if (polls_++ == polls_before_warning && !job_.all_frames)
      report(warn_, "waiting for the host's next frame");
    // Another shard's frame need not be posed.
    if (is_mine(index_)) seconds_ = timeline_->time(index_);
    return seconds_;
  }

  std::optional<FrameRequest> request(const SourceFrame& offered) override {
    if (offered.frame == nullptr || (!offered.is_new && !repeats())) return std::nullopt;
    polls_ = 0;
    if (index_ == 0) begin();
    report_.methods = pipeline_.advise(*offered.frame).taken_methods();
    if (index_ == 0) {
      describe_first_frame();
      open_writer();
    }
    // The first step is drawn even if it is kept, because the report's camera and a volume's
    // description need it.
    if (!is_mine(index_) || (is_kept(index_) && has_drawn_)) {
      end_step();
      return std::nullopt;
    }
    started_at_ = std::chrono::steady_clock::now();
    if (!bands_.empty()) pipeline_.restrict_to(bands_[index_]);
    return FrameRequest{.motion = timeline_->motion(),
                        .time = static_cast<double>(index_),
                        .views = linear_ ? &*linear_ : nullptr};
  }

  void take(const DrawnFrame& drawn) override {
    const std::chrono::duration<double, std::milli> time =
        std::chrono::steady_clock::now() - started_at_;
    if (!std::exchange(has_drawn_, true)) describe_first_picture(drawn);
    if (!is_kept(index_)) {
      note(time.count(), drawn.work);
      write(drawn);
      if (job_.on_progress) job_.on_progress(++drawn_, to_draw_);
    }
    end_step();
  }

 private:
  void begin() {
    warn_of_lighting(source_.frame());
    if (const double aspect = source_.frame().photo_aspect; names_.is_page() && aspect > 0)
      job_.display = page_display(given_display_, aspect);
    timeline_.emplace(job_, source_.animation_seconds(), names_.is_video());
    CueOptions cues = job_.options.cues;
    cues.motion_frames = timeline_->rocking_frames();
    report_.up = source_.up().axis;
    report_.up_note = source_.up().note;
    pipeline_.configure(job_.display, cues, to_world(job_.options.camera, report_.up),
                        {.wants_linear = names_.is_linear()});
    if (names_.is_linear()) linear_.emplace(job_.display);
    count_ = !bands_.empty() ? bands_.size() : job_.all_frames ? 0 : timeline_->frames();
    if (bands_.empty() && !source_.is_live() && !repeats()) {
      const std::size_t recorded = std::max<std::size_t>(source_.recorded_frames(), 1);
      if (recorded < count_) report(warn_, "the recording has only {} frames", recorded);
      count_ = job_.all_frames ? recorded : std::min(count_, recorded);
    }
    if (!bands_.empty()) pipeline_.restrict_to(bands_[0]);
    if (!bands_.empty() || count_ == 1) pipeline_.expect_one_frame();
    names_.claim(outputs_, bands_.empty() ? count_ : 1);
    warn_of_quilt_name();
    warn_of_unused_options(job_, names_, source_.animation_seconds(), warn_);
  }

  void open_writer() {
    writer_.emplace(
        job_, names_, outputs_, count_, !bands_.empty(),
        [&] { return identify_job(job_, outputs_.inputs().reads(), report_.methods); }, warn_);
    kept_ = job_.resume ? writer_->finished(warn_) : std::vector<bool>(count_);
    for (std::size_t i = 0; i < count_; ++i) to_draw_ += is_mine(i) && !kept_[i] ? 1 : 0;
    if (job_.on_progress) job_.on_progress(0, to_draw_);
  }

  [[nodiscard]] bool is_mine(std::size_t index) const {
    return static_cast<int>(index % job_.shard.count) == job_.shard.index - 1;
  }

  // Returns true if one frame of the source is drawn more than once.
  [[nodiscard]] bool repeats() const {
    return !bands_.empty() ||
           (!job_.all_frames && (job_.options.camera.turntable || !has_stream(job_.scene)));
  }

  [[nodiscard]] bool is_kept(std::size_t index) const {
    return index < kept_.size() && kept_[index];
  }

  void end_step() {
    if (is_mine(index_)) ++report_.steps_done;
    if (is_mine(index_) && is_kept(index_)) {
      writer_->keep(index_);
      ++report_.skipped;
    }
    ++index_;
  }

  void warn_of_lighting(const Frame& frame) const {
    if (frame.photo_aspect > 0) return;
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
    report_.voxels = frame.voxel_count();
    report_.splats = frame.splat_count();
    report_.cameras = source_.cameras();
    if (frame.annotations) report_.legends = frame.annotations->legends;
    if (shows_annotations(frame) && (names_.is_linear() || job_.display.model().volume))
      report(warn_, "text, axes and legends are left out of an EXR, and of a volume's slices");
    if (names_.is_video() && count_ > 1 && repeats() && !job_.options.camera.turntable &&
        source_.animation_seconds() == 0 && !has(pipeline_.plan().methods, cues::Method::rocking))
      report(warn_, "nothing moves in this video; add --turntable, or --cues auto,rocking");
  }

  void describe_first_picture(const DrawnFrame& drawn) {
    report_.framing = drawn.framing;
    Viewpoint& camera = report_.framing.viewpoint;
    const glm::dmat3 model_from_world = glm::transpose(world_from_model(report_.up));
    for (glm::dvec3* vector : {&camera.position, &camera.target, &camera.up})
      *vector = model_from_world * *vector;
    if (job_.display.model().volume && names_.writes() && index_ == 0)
      description_ = describe_volume(job_, names_, outputs_, drawn.rig.lines[0].focal_plane,
                                     report_.up, count_);
  }

  void write(const DrawnFrame& drawn) {
    if (linear_) return writer_->put(index_, linear_->pictures());
    const std::vector<Image>& pictures = drawn.packed->pictures();
    if (job_.on_pictures) job_.on_pictures(pictures);
    // A host's unchanged frame need not replace the one before.
    if (index_ == 0 || names_.is_numbered() || names_.is_video() || !bands_.empty() ||
        drawn.work.pixels > 0)
      writer_->put(index_, pictures);
  }

  void note(double milliseconds, const Work& work) {
    if (!bands_.empty() && report_.frame_count > 0) {
      report_.frame_ms[0] += milliseconds;
      report_.work[0].pixels += work.pixels;
      return;
    }
    if (report_.frame_count++ >= max_frames) return;
    report_.frame_ms.push_back(milliseconds);
    report_.work.push_back(work);
    if (const auto stamp = source_.stamp()) report_.stamps.push_back(*stamp);
  }

  RenderJob& job_;
  Display given_display_;
  const Warn& warn_;
  Outputs outputs_;
  FramePipeline pipeline_;
  OutputNames names_;
  std::vector<Rect> bands_;
  InputSource source_;
  std::optional<Timeline> timeline_;
  std::optional<OutputWriter> writer_;
  /// The number of steps of all shards. It is 0 if a host's frames go on until the job is stopped.
  std::size_t count_ = 0;
  /// Says for each step whether an earlier run has finished it.
  std::vector<bool> kept_;
  std::size_t to_draw_ = 0;
  std::size_t drawn_ = 0;
  /// These are the next step, its time in the animation, and how often its frame has been asked
  /// for.
  std::size_t index_ = 0;
  double seconds_;
  int polls_ = 0;
  bool has_drawn_ = false;
  std::chrono::steady_clock::time_point started_at_;
  std::optional<LinearPacker> linear_;
  std::string description_;
  RenderReport report_;
};

}  // namespace

RenderReport run(const RenderJob& job, const Warn& warn) {
  if (names_a_folder(job.scene)) return convert_folder(job, warn);
  RenderJob complete = job;
  complete.options = with_scene_file(job.scene, job.options);
  if (const auto clip = job.keeps_clip_rate && (job.frames > 1 || job.fits_frames)
                            ? clip_of(job.scene)
                            : std::nullopt)
    complete.frame_rate = clip->rate;
  if (names_a_page(job.output)) complete.display = page_display(job.display);
  complete.scene = with_host_of(job.display, job.scene);
  return FileSink(complete, job.display, warn).run();
}

}  // namespace epipole
