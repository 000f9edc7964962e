// A thing of a Python scene is a finished frame of its own, so that no thread can change it.

#include <glm/gtc/type_ptr.hpp>

#include "base/colour.h"
#include "base/fail.h"
#include "base/file.h"
#include "base/geometry.h"
#include "base/text.h"
#include "binding.h"
#include "pipeline/file_source.h"
#include "scene/cloud.h"

namespace epipole::python {
namespace {

using Array = std::optional<py::buffer>;

// `Value` is one or more of `Number`. The values last as long as `info`.
template <class Value, class Number>
std::span<const Value> values_in(const py::buffer_info& info) {
  const std::size_t bytes = info.size * info.itemsize;
  if (info.format != py::format_descriptor<Number>::format() ||
      PyBuffer_IsContiguous(info.view(), 'C') == 0 || bytes % sizeof(Value) != 0)
    throw py::type_error("the array is not regular");
  return {static_cast<const Value*>(info.ptr), bytes / sizeof(Value)};
}

template <class Value, class Number>
std::vector<Value> copy_of(const Array& array) {
  if (!array) return {};
  const py::buffer_info info = array->request();
  const std::span values = values_in<Value, Number>(info);
  return {values.begin(), values.end()};
}

SceneOptions standing_on(const std::string& up) {
  SceneOptions options;
  options.up = up;
  return options;
}

struct Look {
  std::optional<std::string> colour{};
  std::optional<float> metallic{};
  std::optional<float> roughness{};
  float opacity = 1;

  void apply_to(Material& material) const {
    if (colour) material.colour = parse_colour(*colour);
    material.metallic = metallic.value_or(material.metallic);
    material.roughness = roughness.value_or(material.roughness);
    material.colour.a = opacity;
    if (opacity < 1) material.alpha_mode = AlphaMode::blend;
  }
};

Frame make_thing(const std::string& kind, std::span<const glm::dvec3> positions, Cloud cloud,
                 DataOptions options, const Look& look, const std::string& up) {
  validate(options);
  if (positions.empty()) return {};
  const auto primitive =
      static_cast<Primitive>(find_name("kind", kind, {"mesh", "points", "lines"}));
  std::vector<std::uint32_t> indices;
  if (primitive != Primitive::points) std::swap(indices, cloud.edges);
  if (primitive != Primitive::points && indices.empty()) return {};
  if (cloud.colours.empty() && cloud.values.empty() &&
      (look.colour || primitive != Primitive::points))
    options.colour_by = "none";
  if ((options.colour_range || options.colour_map != DataOptions{}.colour_map) &&
      !uses_colour_map(cloud, options))
    warn_in_python("colormap and color_range are unused, as there are no values to colour by");
  ModelData data = model_of(positions, std::move(cloud), options,
                            glm::transpose(world_from_model(standing_on(up)))[1], warn_in_python);
  if (primitive != Primitive::points) {
    data.meshes[0].primitive = primitive;
    data.meshes[0].indices = std::move(indices);
    data.materials[0] = {.colour = data.materials[0].colour, .two_sided = true};
  }
  for (Material& material : data.materials) look.apply_to(material);
  try {
    Scene scene;
    const Model model = cache_model(scene, std::move(data), warn_in_python);
    scene.clear();
    model.draw(scene);
    return scene.finish();
  } catch (const Error& error) {
    throw OptionError(error.what());  // The fault is an argument's.
  }
}

// It stands upright in a scene of any `up`.
Frame load_thing(const SceneOptions& options, const std::string& up) {
  Frame frame;
  unlocked([&](const Warn& warn) { frame = load_frame(options, warn); });
  turn_frame(glm::transpose(world_from_model(standing_on(up))), frame);
  return frame;
}

Frame moved(Frame frame, const std::array<double, 16>& rows) {
  const glm::dmat4 matrix = glm::transpose(glm::make_mat4(rows.data()));
  for (Draw& draw : frame.draws) {
    draw.world_from_mesh = matrix * draw.world_from_mesh;
    for (int k = 0; k < 4; ++k) {
      if (!is_finite(draw.world_from_mesh[k])) fail<OptionError>("a transform is not finite");
    }
  }
  return frame;
}

}  // namespace

void bind_things(py::module_& module) {
  using namespace py::literals;
  py::class_<Frame>(module, "Thing")
      .def(py::init<>())
      .def("moved", moved)
      .def_property_readonly("radius", [](const Frame& frame) {
        return frame.draws.empty() ? 0 : frame.draws[0].mesh->radius;
      });
  module.def("check_up", [](const std::string& up) { world_from_model(standing_on(up)); });
  module.def(
      "make",
      [](const std::string& kind, const std::string& up, const py::buffer& positions,
         const Array& indices, const Array& colours, float colour_scale, const Array& values,
         const Array& normals, const Array& radii, std::optional<double> radius,
         const std::string& colour_map, std::optional<std::pair<double, double>> range,
         const std::optional<std::string>& colour, std::optional<float> metallic,
         std::optional<float> roughness, float opacity) {
        const py::buffer_info held = positions.request();
        const std::span points = values_in<glm::dvec3, double>(held);
        Cloud cloud{{},
                    copy_of<glm::vec3, float>(colours),
                    colour_scale,
                    copy_of<double, double>(values),
                    copy_of<glm::vec3, float>(normals),
                    copy_of<float, float>(radii),
                    copy_of<std::uint32_t, std::uint32_t>(indices)};
        if (!cloud.values.empty() && cloud.values.size() != points.size())
          fail<OptionError>("values: one is needed for each position");
        DataOptions options{.colour_map = colour_map, .radius = radius};
        if (range) options.colour_range = {range->first, range->second};
        return make_thing(kind, points, std::move(cloud), std::move(options),
                          {colour, metallic, roughness, opacity}, up);
      },
      "kind"_a, "up"_a, "positions"_a, "indices"_a, "colors"_a, "color_scale"_a, "values"_a,
      "normals"_a, "radii"_a, "radius"_a, "colormap"_a, "color_range"_a, "color"_a, "metallic"_a,
      "roughness"_a, "opacity"_a);
  module.def("load", [](const std::vector<std::string>& words, const std::string& up) {
    const FileLog log;
    Frame frame = load_thing(parse_scene(words), up);
    std::vector<py::bytes> files;
    for (const std::filesystem::path& file : log.all())
      files.emplace_back(std::filesystem::absolute(file).string());
    return std::pair(std::move(frame), files);
  });
}

}  // namespace epipole::python
