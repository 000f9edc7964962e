#include "epipole/job.h"

#include <chrono>
#include <glm/matrix.hpp>

#include "base/fail.h"
#include "epipole/image_file.h"
#include "pipeline/file_source.h"
#include "pipeline/output_names.h"

namespace epipole {

RenderReport run(const RenderJob& job, const Warn& warn) {
  check_option(job.frames, 1, 1'000'000, "the number of frames");
  RenderOptions options = job.options;
  options.camera = to_world(options.camera, job.scene);
  options.cues.motion_frames = job.frames;
  Pipeline pipeline(job.display, options, warn);
  const OutputNames names(job);
  const Frame frame = load_frame(job.scene, warn);

  if (options.lighting == Lighting::studio && frame.environment)
    report(warn, "studio lighting leaves the map unused");
  if (options.lighting == Lighting::scene && !frame.environment &&
      frame.draws.front().lights->empty()) {
    report(warn, "the scene has no lights of its own, so it will be black");
  }

  RenderReport result{.triangles = frame.triangle_count(),
                      .methods = pipeline.advise(frame).taken_methods()};
  for (int index = 0; index < job.frames; ++index) {
    const auto start = std::chrono::steady_clock::now();
    const std::vector<Image>& pictures =
        pipeline.render(frame, options.camera.turntable ? 360.0 * index / job.frames : 0);
    result.frame_ms.push_back(
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
            .count());
    if (index == 0) result.framing = pipeline.framing();
    for (int picture = 0; names.writes() && picture < std::ssize(pictures); ++picture) {
      write_image(result.outputs.emplace_back(names.name(index, picture)), pictures[picture]);
    }
  }

  Viewpoint& camera = result.framing.viewpoint;
  const glm::dmat3 model_from_world = glm::transpose(world_from_model(job.scene));
  for (glm::dvec3* vector : {&camera.position, &camera.target, &camera.up}) {
    *vector = model_from_world * *vector;
  }
  return result;
}

}  // namespace epipole
