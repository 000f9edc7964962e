// A thing of a Python scene is a finished frame of its own, so that no thread can change it.

#include <glm/gtc/type_ptr.hpp>

#include "binding.h"
#include "epipole/inputs.h"
#include "epipole/messages.h"

namespace epipole::python {
namespace {

py::tuple load(std::vector<std::string> inputs, const Keywords& keywords, const std::string& up) {
  SceneOptions scene;
  set_options(options_of(scene), keywords);
  scene.inputs = std::move(inputs);
  LoadedFrame loaded;
  unlocked([&](const Warn& warn) { loaded = load_still(scene, up, warn); });
  return py::make_tuple(std::move(loaded.frame),
                        std::vector<py::bytes>(loaded.files.begin(), loaded.files.end()));
}

// Loads a file that Python has written for an object. Messages give only the file's own name.
Frame load_object(const std::string& path, const Keywords& keywords, const std::string& up) {
  SceneOptions scene{{path}};
  set_options(options_of(scene), keywords);
  const std::string folder = path.substr(0, path.rfind('/') + 1);
  const auto plain = [&](const std::string& text) {
    return text.starts_with(folder) ? text.substr(folder.size()) : text;
  };
  Frame frame;
  unlocked([&](const Warn& warn) {
    try {
      frame = load_still(scene, up, [&](const std::string& text) { warn(plain(text)); }).frame;
    } catch (const Error& error) {
      throw OptionError(plain(error.what()));
    }
  });
  return frame;
}

template <class Pixel, class Number>
Raster<Pixel> raster_of(const py::buffer& array) {
  const py::buffer_info info = array.request();
  const std::span values = values_in<Pixel, Number>(info);
  if (info.ndim < 2 || std::ssize(values) != info.shape[0] * info.shape[1])
    throw py::type_error("the array is no picture");
  Raster<Pixel> raster({info.shape[1], info.shape[0]});
  std::ranges::copy(values, raster.row(0));
  return raster;
}

Frame photo(const py::buffer& colours, const py::buffer& nearness, const std::string& up) {
  return frame_of_photo(raster_of<Rgba8, std::uint8_t>(colours), raster_of<float, float>(nearness),
                        up);
}

// The array is regular, and its last index runs fastest.
Frame volume(const py::buffer& values, const std::string& type, const std::array<double, 16>& rows,
             const Keywords& keywords) {
  SceneOptions scene;
  set_options(options_of(scene), keywords);
  const py::buffer_info info = values.request();
  if (info.ndim != 3 || PyBuffer_IsContiguous(info.view(), 'C') == 0)
    throw py::type_error("the array is not regular");
  Frame frame;
  unlocked([&](const Warn& warn) {
    frame = frame_of_volume(
        {{info.shape[2], info.shape[1], info.shape[0]},
         {static_cast<const char*>(info.ptr), static_cast<std::size_t>(info.size * info.itemsize)},
         type,
         glm::transpose(glm::make_mat4(rows.data())),
         scene.data.media},
        warn);
  });
  return frame;
}

Frame splats(const Array& items, int degree, const Array& harmonics) {
  return frame_of_splats(
      {copy_of<Splat, float>(items), degree, copy_of<std::int16_t, std::int16_t>(harmonics)});
}

Frame moved_by_rows(Frame frame, const std::array<double, 16>& rows) {
  return moved(std::move(frame), glm::transpose(glm::make_mat4(rows.data())));
}

bool is_plot(const Frame& thing) {
  return thing.annotations && thing.annotations->plot() != nullptr;
}

// With a plot, the place is in its values.
Frame label(const std::string& text, const std::array<double, 3>& at, const Frame* plot) {
  Annotations own{.labels = {{text, glm::make_vec3(at.data())}}};
  if (plot != nullptr && is_plot(*plot))
    own.labels[0].position = plot->annotations->plot()->place_of(own.labels[0].position);
  return combine({{.annotations = std::make_shared<Annotations>(std::move(own))}});
}

}  // namespace

void bind_things(py::module_& module) {
  using namespace py::literals;
  py::class_<Frame>(module, "Thing")
      .def(py::init<>())
      .def("moved", moved_by_rows)
      .def_property_readonly("is_plot", is_plot)
      .def_property_readonly("radius", [](const Frame& frame) {
        return frame.draws.empty() ? 0 : frame.draws[0].mesh->radius;
      });
  module.def("check_up", [](const std::string& up) { combine({}, up); });
  module.def(
      "make",
      [](const std::string& kind, const std::string& up, const py::buffer& positions,
         const Array& indices, const Array& colours, float colour_scale, const Array& values,
         const Array& normals, const Array& radii, std::optional<double> radius,
         const std::string& colour_map, std::optional<std::pair<double, double>> range,
         const std::optional<std::string>& colour, std::optional<float> metallic,
         std::optional<float> roughness, float opacity, const std::string& legend) {
        const py::buffer_info held = positions.request();
        Arrays arrays{static_cast<Primitive>(find_name("kind", kind, {"mesh", "points", "lines"})),
                      values_in<glm::dvec3, double>(held),
                      copy_of<std::uint32_t, std::uint32_t>(indices),
                      copy_of<glm::vec3, float>(colours),
                      colour_scale,
                      copy_of<double, double>(values),
                      copy_of<glm::vec3, float>(normals),
                      copy_of<float, float>(radii),
                      {.colour_map = colour_map, .radius = radius},
                      colour,
                      metallic,
                      roughness,
                      opacity,
                      legend};
        if (range) arrays.options.colour_range = {range->first, range->second};
        return frame_of_arrays(std::move(arrays), up, warn_in_python);
      },
      "kind"_a, "up"_a, "positions"_a, "indices"_a, "colors"_a, "color_scale"_a, "values"_a,
      "normals"_a, "radii"_a, "radius"_a, "colormap"_a, "color_range"_a, "color"_a, "metallic"_a,
      "roughness"_a, "opacity"_a, "legend"_a);
  module.def("label", label);
  module.def("load", load);
  module.def("load_object", load_object);
  module.def("photo", photo);
  module.def("volume", volume);
  module.def("splats", splats);
}

}  // namespace epipole::python
