#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "base/text.h"
#include "options.h"

namespace epipole::app {
namespace {

struct Arguments {
  RenderJob job;
  DisplayChoice display;
  bool json = false;
};

Json to_json(const glm::dvec3& v) { return {v.x, v.y, v.z}; }

Json to_json(const RenderJob& job, const RenderReport& report) {
  const Viewpoint& camera = report.framing.viewpoint;
  return {{"outputs", report.outputs},
          {"triangles", report.triangles},
          {"points", 0},
          {"views", job.display.view_count()},
          {"picture_size", {job.display.picture_size().x, job.display.picture_size().y}},
          {"renderer", "cpu"},
          {"methods", report.methods},
          {"frame_ms", report.frame_ms},
          {"camera",
           {{"position", to_json(camera.position)},
            {"focal_point", to_json(camera.target)},
            {"view_up", to_json(camera.up)},
            {"view_angle", camera.view_angle}}},
          {"depth", report.framing.depth},
          {"parallax_pixels", report.framing.parallax}};
}

void render(Arguments& arguments) {
  RenderJob& job = arguments.job;
  job.display = arguments.display.open();
  const RenderReport report = run(job, print_warning);
  if (arguments.json) {
    print_json(to_json(job, report));
  } else if (report.outputs.size() == 1) {
    fmt::print(stderr, "wrote {}\n", one_line(report.outputs.front()));
  } else if (!report.outputs.empty()) {
    fmt::print(stderr, "wrote {} files, {} to {}\n", report.outputs.size(),
               one_line(report.outputs.front()), one_line(report.outputs.back()));
  }
}

}  // namespace

void add_render_command(CLI::App& program) {
  CLI::App& command = *program.add_subcommand("render", "Draw pictures for any display");
  const auto arguments = std::make_shared<Arguments>();
  RenderJob& job = arguments->job;
  command.add_option("-o,--output", job.output, "A .png or .jpg; %04d numbers frames; or none")
      ->type_name("FILE");
  const CLI::Option* frames =
      command
          .add_option("--frames", job.frames, "How many frames (default 1, or 36 on a turntable)")
          ->type_name("N");
  command.add_flag("--turntable", job.options.camera.turntable, "One full turn over the frames");
  command.add_flag("--json", arguments->json, "Print a report as one JSON object");
  add_shared_options(command, job.scene, arguments->display, job.options);
  command.callback([arguments, frames] {
    if (arguments->job.options.camera.turntable && frames->count() == 0) arguments->job.frames = 36;
    render(*arguments);
  });
}

}  // namespace epipole::app
