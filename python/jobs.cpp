#include <fmt/format.h>

#include "binding.h"
#include "epipole/checkpoints.h"
#include "epipole/image_file.h"
#include "epipole/inputs.h"
#include "epipole/limits.h"
#include "epipole/reports.h"

namespace epipole::python {
namespace {

using Paths = std::vector<std::string>;

void check_data_options(const SceneOptions& scene) {
  if (scene.inputs.empty() &&
      (scene.data != DataOptions{} || !scene.animation.empty() || scene.time))
    throw OptionError(
        "options for points and animations go to points() or load(), where those are added");
}

// Makes the job add its pictures to `kept`, and refuse at once to draw more than memory should
// hold.
void keep_pictures(RenderJob& job, std::vector<Image>& kept) {
  job.on_pictures = [&job, &kept](const std::vector<Image>& pictures) {
    const std::size_t foreseen =
        job.all_frames || job.fits_frames ? 1 : job.frames / job.shard.count;
    const std::size_t pixels = std::max(kept.size() + pictures.size(), foreseen * pictures.size()) *
                               pictures[0].pixels().size();
    if (pixels > 2 * limits::picture_pixels)
      throw Error(
          fmt::format("{} pixels kept in memory, with no output file, are past the limit of {}",
                      pixels, 2 * limits::picture_pixels));
    kept.insert(kept.end(), pictures.begin(), pictures.end());
  };
}

// Returns the report, the pictures if they are kept, and the inputs' paths.
py::tuple render(Paths inputs, const Keywords& keywords, std::vector<Frame> things,
                 Paths thing_files, bool keeps_pictures) {
  RenderArguments arguments;
  set_options(options_of(arguments), keywords);
  SceneOptions& scene = arguments.job.scene;
  scene.inputs = std::move(inputs);
  scene.frames = std::move(things);
  scene.frame_files = std::move(thing_files);
  check_data_options(scene);
  RenderReport outcome;
  std::vector<Image> kept;
  unlocked([&](const Warn& warn) {
    RenderJob& job = arguments.settle(warn);
    job.should_stop = [] {
      Checkpoints::pass();
      return false;
    };
    if (keeps_pictures) keep_pictures(job, kept);
    outcome = run(job, warn);
  });
  return py::make_tuple(as_json(arguments.job, outcome), std::move(kept),
                        std::vector<py::bytes>(outcome.inputs.begin(), outcome.inputs.end()));
}

std::string advise(Paths inputs, const Keywords& keywords, std::vector<Frame> things) {
  WithDisplay<AdviceJob> arguments;
  set_options(options_of(arguments), keywords);
  arguments.job.scene.inputs = std::move(inputs);
  arguments.job.scene.frames = std::move(things);
  check_data_options(arguments.job.scene);
  std::string report;
  unlocked([&](const Warn& warn) {
    const AdviceJob& job = arguments.settle();
    report = as_json(job, run(job, warn));
  });
  return report;
}

void save(const std::string& path, const Keywords& keywords, std::vector<Frame> things) {
  WithDisplay<AdviceJob> arguments;
  OptionTable table = options_of(arguments);
  std::erase_if(table, [](const Option& option) {
    return option.group == "Display" || option.group == "Options";
  });
  set_options(table, keywords);
  arguments.job.scene.frames = std::move(things);
  check_data_options(arguments.job.scene);
  unlocked([&](const Warn&) { save_scene(path, arguments.job.scene, arguments.job.options); });
}

Host open_host(const std::string& address, const std::string& key, const Paths& allowed,
               bool insecure) {
  return Host({address, key, {allowed.begin(), allowed.end()}, insecure}, warn_in_python);
}

std::uint64_t publish(Host& host, std::vector<Frame> things, const std::string& up) {
  return host.publish(combine(std::move(things), up));
}

}  // namespace

void bind_jobs(py::module_& module) {
  py::class_<Image>(module, "Image", py::buffer_protocol())
      .def_buffer([](Image& image) {
        return py::buffer_info(&image.row(0)->r, {image.height(), image.width(), 4},
                               {4 * image.width(), 4, 1});
      })
      .def("png", [](const Image& image) { return py::bytes(encode_png(image)); })
      .def("save", [](const Image& image, const std::string& path, const Paths& inputs) {
        write_image_sparing(path, image, inputs);
      });
  py::class_<Host>(module, "Host")
      .def(py::init(&open_host))
      .def_property_readonly("address", &Host::address)
      .def("reframe", &Host::reframe)
      .def("publish", publish);
  module.def("render", render);
  module.def("advise", advise);
  module.def("save", save);
  module.def("read", [](const std::string& path) { return read_image(path); });
  module.def("displays", [] {
    std::map<std::string, std::string> presets;
    for (const DisplayPreset& preset : display_presets()) presets[preset.name] = preset.description;
    return presets;
  });
}

}  // namespace epipole::python
