#include "interrupt.h"
#include "option_group.h"
#include "options.h"
#include "pipeline/output_names.h"
#include "pipeline/source.h"

namespace epipole::app {
namespace {

struct Arguments {
  RenderJob job;
  DisplayChoice display;
  bool json = false;
  bool frames_given = false;
};

Json to_json(const glm::dvec3& v) { return {v.x, v.y, v.z}; }

Json to_json(const RenderJob& job, const RenderReport& report) {
  const Viewpoint& camera = report.framing.viewpoint;
  Json frames = Json::array();
  for (std::size_t i = 0; i < report.work.size(); ++i) {
    frames.push_back(app::to_json(
        report.work[i], report.stamps.empty() ? std::nullopt : std::optional(report.stamps[i])));
  }
  return {{"outputs", report.outputs},
          {"triangles", report.triangles},
          {"points", 0},
          {"views", job.display.view_count()},
          {"picture_size", {job.display.picture_size().x, job.display.picture_size().y}},
          {"renderer", name_of(job.options.renderer)},
          {"methods", report.methods},
          {"frame_ms", report.frame_ms},
          {"frames", frames},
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
  if (!arguments.frames_given) choose_frames(job);
  if (has_stream(with_host_of(job.display, job.scene))) job.should_stop = stop_on_interrupt();
  const RenderReport report = run(job, print_warning);
  if (report.frame_count == 0) fail("stopped before the first frame came; nothing was written");
  if (arguments.json) {
    print_json(to_json(job, report));
  } else {
    say_written(report.outputs);
  }
}

}  // namespace

const char* name_of(RendererKind renderer) { return renderer == RendererKind::gpu ? "gpu" : "cpu"; }

Json to_json(const Work& work, const std::optional<Stamp>& stamp) {
  Json frame{{"triangles_drawn", work.triangles},
             {"pixels_drawn", work.pixels},
             {"dropped_draws", work.dropped_draws}};
  if (stamp)
    frame.update({{"epoch", stamp->epoch}, {"number", stamp->number}, {"time", stamp->time}});
  return frame;
}

void add_render_command(CLI::App& program) {
  CLI::App& command = *program.add_subcommand("render", "Draw pictures for any display");
  const auto arguments = std::make_shared<Arguments>();
  RenderJob& job = arguments->job;
  command.add_option("-o,--output", job.output, "A .png or .jpg; %04d numbers frames; or none")
      ->type_name("FILE");
  Group(command, "Options")
      .text("--frames", "N|all", "Default 1, 36 on a turntable, or all of a recording",
            [arguments, &job](const std::string& count) {
              arguments->frames_given = true;
              job.all_frames = lower_case(trim(count)) == "all";
              job.frames = job.all_frames ? 36 : read_number<int>(count);
            });
  command.add_flag("--turntable", job.options.camera.turntable, "One full turn over the frames");
  command.add_flag("--json", arguments->json, "Print a report as one JSON object");
  add_shared_options(command, job.scene, arguments->display, job.options);
  command.callback([arguments] { render(*arguments); });
}

}  // namespace epipole::app
