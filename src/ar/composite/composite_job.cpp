#include <chrono>
#include <climits>
#include <deque>
#include <future>

#include "ar/composite/compositor.h"
#include "ar/composite/footage_output.h"
#include "ar/composite/job_checks.h"
#include "ar/composite/lamp_choice.h"
#include "ar/composite/placed_source.h"
#include "base/fail.h"
#include "base/text.h"
#include "pipeline/frame_pipeline.h"

namespace epipole::ar {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

std::optional<NoiseModel> given_noise(const std::string& choice) {
  if (lower_case(choice) == "auto") return std::nullopt;
  return lower_case(choice) == "none" ? NoiseModel{} : read_noise(choice);
}

RenderOptions drawing_options(const CompositeJob& job) {
  return {.anti_aliasing = job.imitation.anti_aliasing,
          .background = glm::vec4(0),
          .lighting = Lighting::scene,
          .cues = {"none"},
          .renderer = job.renderer};
}

// The model shadows itself by the pipeline's own methods, without the floor that they would bring.
// Light that is blocked comes back in part, from whatever blocks it.
CueOptions self_shadowing(Shadows shadows, const SceneLighting& lighting) {
  if (shadows == Shadows::none) return {"none"};
  const bool has_key = shadows != Shadows::soft && !lighting.lamps.empty();
  return {fmt::format("none,ambient-occlusion=0.88{}",
                      has_key ? ",shadow=1,-ground,-chequer,-room" : "")};
}

/// Ends the frame loop of a CompositeJob. Each frame of the footage gives the rig, and takes the
/// drawn model.
class CompositeSink final : public Sink {
 public:
  CompositeSink(const CompositeJob& job, const Warn& warn)
      : job_(validated(job)),
        warn_(warn),
        outputs_(job.force),
        fixed_(given_pose(job.pose)),
        noise_(given_noise(job.imitation.noise)),
        footage_(job.footage),
        output_(job.output, footage_, job.frames, outputs_),
        pipeline_(Display("monitor", {{"size", "512x512"}}), drawing_options(job), {}),
        map_(job.scene.hdri.empty() ? HdrImage() : read_map(job.scene.hdri, warn)),
        source_(job, footage_.photo() == nullptr, warn),
        rigging_(rig_up(job, fixed_, footage_, warn)),
        files_(job.occluders, rigging_.lens.size, outputs_),
        observer_(job, footage_, rigging_, fixed_) {
    outputs_.add_inputs(job.scene.frame_files);
    output_.claim();
    for (const char* suffix : {"_model", "_shadow", "_matte"}) {
      if (job.passes.empty()) break;
      const std::filesystem::path name = job.passes;
      pass_outputs_
          .emplace_back(
              (name.parent_path() / name.stem()).string() + suffix + name.extension().string(),
              footage_, job.frames, outputs_, Naming::derived)
          .claim();
    }
    if (footage_.facts().is_hdr)
      report(job.on_assumption,
             "white paper is 203 cd/m2 in this HDR video, which comes out as SDR");
  }

  CompositeReport run() {
    run_frame_loop(source_, pipeline_, *this);
    if (report_.frame_count == 0) fail("stopped before the first frame; nothing was written");
    source_.describe_to(report_);
    warn_of_gaps();
    report_.outputs = output_.finish();
    for (FootageOutput& pass : pass_outputs_)
      std::ranges::copy(pass.finish(), std::back_inserter(report_.outputs));
    const vision::Lens& lens = rigging_.lens;
    report_.camera = {lens.size, lens.focal, lens.centre, lens.distortion};
    return std::move(report_);
  }

  std::optional<double> wait() override {
    if (std::cmp_greater_equal(report_.frame_count, job_.frames.value_or(INT_MAX)) ||
        stopped(job_.should_stop))
      return std::nullopt;
    std::optional<Observation> next = coming_.valid() ? coming_.get() : observer_.next();
    if (!next) return std::nullopt;
    // A file's next frame is tracked while this one is drawn. A camera's would only be late.
    if (!footage_.is_live())
      coming_ = std::async(std::launch::async, [this] { return observer_.next(); });
    seen_ = std::move(*next);
    files_.advance();
    if (seen_.repeated_id && !std::exchange(has_repeats_, true))
      report(warn_, "marker {} is seen more than once, and only the largest is used",
             *seen_.repeated_id);
    if (seen_.moment && !compositor_) settle(*seen_.moment);
    if (report_.frame_count == 0) first_time_ = Clock::now();
    due_ = footage_.is_live() ? seconds_since(first_time_)
                              : static_cast<double>(report_.frame_count) / footage_.facts().rate;
    frame_time_ = Clock::now();
    return due_;
  }

  std::optional<FrameRequest> request(const SourceFrame& offered) override {
    if (offered.begins_scene) {
      // Baking for a new scene does not count as a frame's time.
      pipeline_.advise(*offered.frame);
      frame_time_ = Clock::now();
    }
    const Rig* const rig =
        seen_.moment ? compositor_->model().aim(source_.bounds(), *seen_.moment) : nullptr;
    if (rig != nullptr) return FrameRequest{.rig = rig, .views = &compositor_->model().sink()};
    deliver();
    return std::nullopt;
  }

  void take(const DrawnFrame& /*drawn*/) override {
    has_shown_ |= compositor_->model().finish(*seen_.moment);
    deliver();
  }

 private:
  SceneLighting lighting_for(const Moment& moment) {
    const glm::dvec2 middle =
        vision::pixels_of({glm::dvec2(job_.placement.position)}, moment.pose, rigging_.lens)[0];
    const glm::vec3 ground = albedo_around(seen_.frame, middle, moment.exposure);
    if (!map_.empty())
      return within(job_.scene.hdri, [&] {
        return scene_lighting_of(turned(map_, job_.scene.hdri_rotation), ground, job_.lights,
                                 job_.reflections);
      });
    Lamp lamp = report_.lamp.emplace(choose_lamp(job_, rigging_, moment.pose));
    report_.towards_lamp = direction_of(lamp, moment.pose);
    lamp.azimuth += heading_of(moment.pose);
    return scene_lighting_of(room_with(lamp), ground, job_.lights, job_.reflections);
  }

  void settle(const Moment& moment) {
    using enum ExposureMeter::Basis;
    report(job_.on_assumption, "exposure and white balance are those of {}",
           seen_.basis == paper           ? "the marker's paper"
           : seen_.basis == clipped_paper ? "the whole frame, as the paper is clipped"
                                          : "the whole frame");
    if (moment.exposure.is_grey)
      report(job_.on_assumption, "the footage is grey, and so is the model");
    const vision::Lens& lens = rigging_.lens;
    // Without a board, a model takes about a third of the picture.
    const glm::dvec2 board =
        fixed_ ? glm::dvec2(0.5 * glm::length(moment.pose.shift) *
                            std::min(lens.size.x, lens.size.y) / lens.focal.y)
               : rigging_.board.size() * (rigging_.board.markers.size() == 1 ? 1.8 : 1);
    SceneLighting lighting = lighting_for(moment);
    rigging_.samples = {};
    const bool is_soft = job_.shadows == Shadows::baked && !lighting.lamps.empty();
    pipeline_.use_extracted_lights(is_soft ? lighting.lamps[0].whole.radius_degrees : 0);
    pipeline_.configure(Display("monitor", {{"size", "512x512"}}),
                        self_shadowing(job_.shadows, lighting), {}, {.wants_linear = true});
    source_.settle(board, moment.pose, lens, std::move(lighting));
    const bool is_renewed = noise_ && (noise_->empty() || !footage_.facts().is_lossy);
    compositor_.emplace(job_, lens, Flicker(lens, noise_, is_renewed, job_.imitation.seed),
                        job_.paints_marker_out ? &rigging_.board : nullptr);
  }

  void deliver() {
    // Whoever asks for one frame wants to see the model.
    if (!seen_.moment && job_.frames == 1 && footage_.photo() == nullptr) return;
    Image& frame = seen_.frame;
    if (!pass_outputs_.empty()) passes_.clear(frame.size());
    if (seen_.moment)
      compositor_->draw(source_.bounds(), source_.shadow(), files_, *seen_.moment, frame,
                        pass_outputs_.empty() ? nullptr : &passes_);
    seen_.tracking.milliseconds += 1000 * seconds_since(frame_time_);
    report_.lost_frames += seen_.moment ? 0 : 1;
    report_.held_frames += seen_.tracking.is_held ? 1 : 0;
    if (report_.frame_count++ < 1'000'000) report_.frames.push_back(seen_.tracking);
    output_.write(frame, due_);
    const std::array pictures{&passes_.model, &passes_.shadow, &passes_.matte};
    for (std::size_t i = 0; i < pass_outputs_.size(); ++i)
      pass_outputs_[i].write(*pictures[i], due_);
    if (job_.on_picture) job_.on_picture(frame, due_);
  }

  void warn_of_gaps() {
    if (coming_.valid()) coming_.wait();
    if (report_.lost_frames > 0)
      report(warn_, "the marker is not seen in {} of {} frames, which pass through as they are",
             report_.lost_frames, report_.frame_count);
    if (report_.held_frames > 0)
      report(job_.on_assumption,
             "in {} frames without the marker, the model follows the rest of the picture or fades",
             report_.held_frames);
    if (!has_shown_ && report_.lost_frames < report_.frame_count && source_.length() > 0)
      report(warn_,
             "the model is {:.3g} m long and covers no pixel of any frame; check its size and "
             "position",
             source_.length());
    if (!footage_.complaint().empty())
      report(warn_, "{} is damaged in places ({})", job_.footage, footage_.complaint());
  }

  const CompositeJob& job_;
  const Warn& warn_;
  Outputs outputs_;
  std::optional<vision::BoardPose> fixed_;
  std::optional<NoiseModel> noise_;
  Footage footage_;
  FootageOutput output_;
  std::deque<FootageOutput> pass_outputs_;
  FramePipeline pipeline_;
  HdrImage map_;
  PlacedSource source_;
  Rigging rigging_;
  OccluderFiles files_;
  Observer observer_;
  /// This must go before the observer does.
  std::future<std::optional<Observation>> coming_;

  Observation seen_;
  /// The frame is due this many seconds into the footage.
  double due_ = 0;
  /// These say when the first frame came, and when the work on this one began.
  Clock::time_point first_time_;
  Clock::time_point frame_time_;
  std::optional<Compositor> compositor_;
  Passes passes_;
  bool has_shown_ = false;
  bool has_repeats_ = false;
  CompositeReport report_;
};

}  // namespace

CompositeReport run(const CompositeJob& job, const Warn& warn) {
  return CompositeSink(job, warn).run();
}

}  // namespace epipole::ar
