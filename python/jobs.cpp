#include "base/fail.h"
#include "base/parallel.h"
#include "base/text.h"
#include "binding.h"
#include "epipole/image_file.h"
#include "io/image/codecs.h"
#include "io/outputs.h"
#include "options/render_options.h"
#include "options/reports.h"
#include "pipeline/source.h"

namespace epipole::python {
namespace {

using Words = std::vector<std::string>;

void parse(CLI::App& command, Words words) {
  command.set_help_flag();
  std::ranges::reverse(words);
  try {
    command.parse(words);
    app::warn_of_repeats(command, warn_in_python);
  } catch (const CLI::ExtrasError& error) {
    // As a keyword: "--frame-rate" is "frame_rate".
    std::string message = app::explain(command, error);
    message = message.substr(0, message.rfind(" (see"));
    for (std::size_t at = 0; (at = message.find("'--")) != std::string::npos;)
      message.erase(at + 1, 2);
    std::ranges::replace(message, '-', '_');
    throw py::type_error(message);
  } catch (const CLI::ParseError& error) {
    throw OptionError(error.what());
  }
}

void check_data_options(const SceneOptions& scene) {
  if (scene.inputs.empty() &&
      (scene.data != DataOptions{} || !scene.animation.empty() || scene.time))
    fail<OptionError>(
        "options for points and animations go to points() or load(), where those are added");
}

std::string text_of(const Json& report) {
  return report.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// Gives the report, the pictures if they are kept, and the inputs' paths.
py::tuple render(const Words& words, std::vector<Frame> things, Words thing_files,
                 bool keeps_pictures) {
  app::RenderArguments arguments;
  CLI::App command;
  add_render_options(command, arguments);
  parse(command, words);
  arguments.job.scene.frames = std::move(things);
  arguments.job.scene.frame_files = std::move(thing_files);
  check_data_options(arguments.job.scene);
  RenderReport outcome;
  std::vector<Image> kept;
  unlocked([&](const Warn& warn) {
    RenderJob& job = arguments.settle(warn);
    job.should_stop = [] {
      Checkpoints::pass();
      return false;
    };
    std::size_t pixels = 0;
    if (keeps_pictures) {
      job.on_pictures = [&](const std::vector<Image>& pictures) {
        const std::size_t each = pictures.size() * pictures[0].pixels().size();
        const std::size_t foreseen =
            job.all_frames || job.fits_frames ? 1 : job.frames / job.shard.count;
        check_limit(std::max(pixels += each, foreseen * each), 2 * limits::picture_pixels,
                    "pixels kept in memory, with no output file,");
        kept.insert(kept.end(), pictures.begin(), pictures.end());
      };
    }
    outcome = run(job, warn);
  });
  return py::make_tuple(text_of(app::to_json(arguments.job, outcome)), std::move(kept),
                        std::vector<py::bytes>(outcome.inputs.begin(), outcome.inputs.end()));
}

std::string advise(const Words& words, std::vector<Frame> things) {
  AdviceJob job;
  app::DisplayChoice display;
  CLI::App command;
  add_advice_options(command, job, display);
  parse(command, words);
  job.scene.frames = std::move(things);
  check_data_options(job.scene);
  std::string report;
  unlocked([&](const Warn& warn) {
    job.display = display.open();
    report = text_of(app::to_json(run(job, warn), job));
  });
  return report;
}

Host open_host(const std::string& address, const std::string& key, const Words& allowed,
               bool insecure) {
  return Host({address, key, {allowed.begin(), allowed.end()}, insecure}, warn_in_python);
}

std::uint64_t publish(Host& host, std::vector<Frame> things, const std::string& up) {
  SceneOptions scene;
  scene.up = up;
  scene.frames = std::move(things);
  Source source(scene, {}, {});
  source.advance(0);
  return host.publish(source.frame());
}

}  // namespace

SceneOptions parse_scene(const Words& words) {
  SceneOptions scene;
  CLI::App command;
  app::add_scene_options(command, scene);
  parse(command, words);
  return scene;
}

void bind_jobs(py::module_& module) {
  py::class_<Image>(module, "Image", py::buffer_protocol())
      .def_buffer([](Image& image) {
        return py::buffer_info(&image.row(0)->r, {image.height(), image.width(), 4},
                               {4 * image.width(), 4, 1});
      })
      .def("png", [](const Image& image) { return py::bytes(encode_png(image)); })
      .def("save", [](const Image& image, const std::string& path, const Words& inputs) {
        Outputs outputs;
        outputs.add_inputs(inputs);
        outputs.claim(path, Naming::typed);
        write_image(path, image);
      });
  py::class_<Host>(module, "Host")
      .def(py::init(&open_host))
      .def_property_readonly("address", &Host::address)
      .def("reframe", &Host::reframe)
      .def("publish", publish);
  module.def("render", render);
  module.def("advise", advise);
  module.def("read", [](const std::string& path) { return read_image(path); });
  module.def("displays", [] {
    std::map<std::string, std::string> presets;
    for (const DisplayPreset& preset : display_presets()) presets[preset.name] = preset.description;
    return presets;
  });
}

}  // namespace epipole::python
