#include <fmt/ranges.h>

#include "base/fail.h"
#include "epipole/job.h"
#include "io/advice_page.h"
#include "io/outputs.h"
#include "jobs/inputs/input_source.h"
#include "jobs/inputs/scene_setup.h"
#include "platform/file.h"

namespace epipole {
namespace {

Image still(const Frame& frame, RenderOptions options, const std::string& methods) {
  options.cues = {.methods = methods};
  if (options.background.a == 0) options.background = RenderOptions{}.background;
  return Pipeline(Display("monitor", {{"size", "800x600"}}), options).render(frame).front();
}

}  // namespace

Advice run(const AdviceJob& job, const Warn& warn) {
  if (!job.report.empty() && !extension_of(job.report).starts_with(".htm")) {
    fail<OptionError>("{}: a report's name must end in .html", job.report);
  }
  Outputs outputs;
  if (!job.report.empty()) outputs.check_folder(job.report);
  // This refuses bad options before anything is loaded.
  const RenderOptions given = with_scene_file(job.scene, job.options);
  Pipeline pipeline(job.display, given, warn);
  const SceneOptions scene = with_host_of(job.display, job.scene);
  InputSource source(scene, {.camera = given.camera}, warn);
  source.start({});
  if (source.up().is_doubtful) report(warn, "{}", source.up().note);
  RenderOptions options = given;
  options.camera = to_world(options.camera, source.up().axis);
  if (options.camera != given.camera) pipeline = Pipeline(job.display, options, warn);
  const Frame& frame = source.frame();
  if (frame.draws.empty()) fail("the scene is empty, so there is nothing to advise on");
  Advice advice = pipeline.advise(frame);
  advice.up = source.up().axis;
  if (job.report.empty()) return advice;

  std::vector<std::string> names;
  names.reserve(scene.inputs.size());
  for (const std::filesystem::path input : scene.inputs) names.push_back(input.filename().string());
  const std::string page =
      advice_page(fmt::format("{}", fmt::join(names, ", ")), advice, still(frame, options, "none"),
                  still(frame, options, advice.as_list()));
  outputs.write(job.report, Naming::typed, page);
  return advice;
}

}  // namespace epipole
