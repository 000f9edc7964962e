#include "viewer/session/export.h"

#include "epipole/options.h"
#include "jobs/outputs/output_names.h"
#include "options/shell_word.h"

namespace epipole::viewer {

Export::Export(const ViewJob& shown) {
  RenderJob job{.scene = shown.scene,
                .display = shown.display,
                .options = shown.options,
                .output = shown.output};
  job.options.renderer = RendererKind::cpu;
  job.keeps_clip_rate = true;
  job.should_stop = [this] { return is_cancelled_.load(); };
  job.on_progress = [this](std::size_t done, std::size_t count) {
    progress_ = static_cast<float>(done) / static_cast<float>(std::max<std::size_t>(count, 1));
  };
  report_ = std::async(std::launch::async, [job]() mutable {
    choose_frames(job);

    return run(job);
  });
}

std::string Export::command_for(const ViewJob& shown) {
  ViewJob plain;
  std::tie(plain.scene, plain.display, plain.options) =
      std::tie(shown.scene, shown.display, shown.options);
  const std::string line = command_line_of(plain).substr(std::string_view("epipole view").size());
  return "epipole render" + line + " -o " +
         shell_word(shown.output.starts_with('-') ? "./" + shown.output : shown.output);
}

bool Export::has_ended() const {
  return report_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

std::string Export::outcome() {
  const RenderReport report = report_.get();
  std::error_code ignored;
  if (!report.outputs.empty())
    return "Saved " + std::filesystem::absolute(report.outputs[0], ignored).string();
  return report.pieces.empty()
             ? "The export is cancelled"
             : "The export is cancelled; its frames so far are in " + report.pieces;
}

}  // namespace epipole::viewer
