#include "epipole/job.h"

#include <chrono>
#include <glm/matrix.hpp>

#include "base/fail.h"
#include "display/display_model.h"
#include "epipole/image_file.h"
#include "pipeline/file_source.h"
#include "pipeline/output_names.h"
#include "pipeline/source.h"

namespace epipole {
namespace {

constexpr int most_frames = 1'000'000;

RenderOptions options_for(const RenderJob& job) {
  check_option(job.frames, 1, most_frames, "the number of frames");
  RenderOptions options = job.options;
  options.camera = to_world(options.camera, job.scene);
  // A stream brings its own motion.
  options.cues.motion_frames = has_stream(job.scene) ? 0 : job.frames;
  return options;
}

class Runner {
 public:
  Runner(const RenderJob& job, const Warn& warn)
      : job_(job),
        warn_(warn),
        pipeline_(job.display, options_for(job), warn),
        names_(job),
        source_(job.scene, {.with_key_frame = job.display.model().region.has_value()}, warn) {
    if (job.display.model().region && job.options.cues.fps > 0) {
      report(warn,
             "with a frame rate each machine chooses for itself, so regions may not match; "
             "give them all one list of cues instead");
    }
  }

  RenderReport run() {
    if (!source_.start(job_.should_stop)) return {};
    warn_of_lighting(source_.frame());
    for (bool fresh = true;; fresh = wait_for_next()) {
      if (report_.frame_count > 0 && (stopped(job_.should_stop) || (!fresh && !repeats()))) break;
      draw(fresh && source_.begins_scene());
      if (!job_.all_frames && std::cmp_equal(report_.frame_count, job_.frames)) break;
    }
    if (!job_.all_frames && !stopped(job_.should_stop) &&
        std::cmp_less(report_.frame_count, job_.frames))
      report(warn_, "the recording has only {} frames", report_.frame_count);

    Viewpoint& camera = report_.framing.viewpoint;
    const glm::dmat3 model_from_world = glm::transpose(world_from_model(job_.scene));
    for (glm::dvec3* vector : {&camera.position, &camera.target, &camera.up}) {
      *vector = model_from_world * *vector;
    }
    return std::move(report_);
  }

 private:
  // Whether one frame of the source is drawn more than once.
  [[nodiscard]] bool repeats() const {
    return !job_.all_frames && (job_.options.camera.turntable || !has_stream(job_.scene));
  }

  bool wait_for_next() {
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
      report(warn_, "the scene has no lights of its own, so it will be black");
    }
  }

  void draw(bool begins_scene) {
    const Frame& frame = source_.frame();
    if (begins_scene) {
      pipeline_.reframe();
      pipeline_.advise(source_.key_frame());
    }
    report_.methods = pipeline_.advise(frame).taken_methods();
    const std::size_t index = report_.frame_count++;
    const double turn = 360.0 * static_cast<double>(index % job_.frames) / job_.frames;
    const auto start = std::chrono::steady_clock::now();
    const std::vector<Image>& pictures =
        pipeline_.render(frame, job_.options.camera.turntable ? turn : 0);
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;

    if (index == 0) {
      report_.triangles = frame.triangle_count();
      report_.framing = pipeline_.framing();
    }
    const bool listed = index < most_frames;
    if (listed) {
      report_.frame_ms.push_back(time.count());
      report_.work.push_back(pipeline_.work());
      if (const auto stamp = source_.stamp()) report_.stamps.push_back(*stamp);
    }
    const bool new_name = index == 0 || names_.is_numbered();
    if (!names_.writes() || (!new_name && pipeline_.work().pixels == 0)) return;
    for (int picture = 0; picture < std::ssize(pictures); ++picture) {
      const std::string name = names_.name(index, picture);
      write_image(name, pictures[picture]);
      if (new_name && listed) report_.outputs.push_back(name);
    }
  }

  const RenderJob& job_;
  const Warn& warn_;
  Pipeline pipeline_;
  OutputNames names_;
  Source source_;
  RenderReport report_;
};

}  // namespace

RenderReport run(const RenderJob& job, const Warn& warn) {
  RenderJob complete = job;
  complete.scene = with_host_of(job.display, job.scene);
  return Runner(complete, warn).run();
}

}  // namespace epipole
