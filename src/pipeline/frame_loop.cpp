#include "pipeline/frame_pipeline.h"

namespace epipole {

void run_frame_loop(Source& source, FramePipeline& pipeline, Sink& sink) {
  while (const std::optional<double> seconds = sink.wait()) {
    const SourceFrame offered = source.frame_at(*seconds);
    if (offered.begins_scene) pipeline.begin_scene(offered.key_frame);
    try {
      const std::optional<FrameRequest> request = sink.request(offered);
      if (request && offered.frame != nullptr) sink.take(pipeline.render(*offered.frame, *request));
    } catch (const Error& error) {
      if (!sink.recovers_from(error)) throw;
    }
  }
}

}  // namespace epipole
