#include "epipole/inputs.h"

#include "base/colour.h"
#include "base/fail.h"
#include "io/media_file.h"
#include "io/volumes/samples.h"
#include "jobs/inputs/figure.h"
#include "jobs/inputs/input_source.h"
#include "scene/model/cloud.h"
#include "scene/model/cropping.h"
#include "scene/model/mapped_values.h"

namespace epipole {
namespace {

glm::dmat3 model_from_world(const std::string& up) { return glm::transpose(world_from_model(up)); }

void give_look(const Arrays& arrays, Material& material) {
  if (arrays.colour) material.colour = parse_colour(*arrays.colour);
  material.metallic = arrays.metallic.value_or(material.metallic);
  material.roughness = arrays.roughness.value_or(material.roughness);
  material.colour.a = arrays.opacity;
  if (arrays.opacity < 1) material.alpha_mode = AlphaMode::blend;
}

void check_sizes(const Arrays& arrays) {
  for (const auto& [count, name] : {std::pair{arrays.colours.size(), "colours"},
                                    {arrays.values.size(), "values"},
                                    {arrays.normals.size(), "normals"},
                                    {arrays.radii.size(), "radii"}}) {
    if (count != 0 && count != arrays.positions.size())
      fail<OptionError>("{}: one is needed for each position", name);
  }
  for (const std::uint32_t index : arrays.indices) {
    if (index >= arrays.positions.size())
      fail<OptionError>("index {} is out of range for {} positions", index,
                        arrays.positions.size());
  }
}

Frame frame_of_model(const std::function<ModelData()>& make, const Warn& warn) try {
  Scene scene;
  const Model model = cache_model(scene, make(), warn);
  scene.clear();
  model.draw(scene);
  Frame frame = scene.finish();
  add_annotations(model.annotations, frame);
  return frame;
} catch (const Error& error) {
  throw OptionError(error.what());  // The fault lies in an argument.
}

}  // namespace

std::unique_ptr<Source> open_source(const SceneOptions& scene, Warn warn) {
  const InputSource::Options options{
      .loop = true, .animates = !scene.time, .patience = has_host(scene) ? poll_seconds : 0};
  return std::make_unique<InputSource>(scene, options, std::move(warn));
}

bool reads_stream(const RenderJob& job) {
  return has_stream(with_host_of(job.display, {.inputs = job.scene.inputs}));
}

LoadedFrame load_still(const SceneOptions& scene, const std::string& up, const Warn& warn) {
  const FileLog log;
  LoadedFrame loaded{load_frame(scene, warn)};
  transform_frame(glm::dmat4(model_from_world(up)), loaded.frame);
  for (const std::filesystem::path& file : log.all())
    loaded.files.push_back(std::filesystem::absolute(file));
  return loaded;
}

Frame frame_of_arrays(Arrays arrays, const std::string& up, const Warn& warn) {
  DataOptions& options = arrays.options;
  validate(options);
  const bool is_cloud = arrays.primitive == Primitive::points;
  if (arrays.positions.empty() || (!is_cloud && arrays.indices.empty())) return {};
  check_sizes(arrays);
  Cloud cloud{{},
              std::move(arrays.colours),
              arrays.colour_scale,
              std::move(arrays.values),
              std::move(arrays.normals),
              std::move(arrays.radii)};
  if (is_cloud) std::swap(cloud.edges, arrays.indices);
  if (cloud.colours.empty() && cloud.values.empty() && (arrays.colour || !is_cloud))
    options.colour_by = "none";
  if ((options.colour_range || options.colour_map != DataOptions{}.colour_map) &&
      !uses_colour_map(cloud, options))
    report(warn, "--colormap and --color-range are unused, as there are no values to colour by");
  std::vector<float> places;
  Legend legend{{arrays.legend_title}};
  cloud.legend = legend;
  if (!is_cloud && !cloud.values.empty() && uses_colour_map(cloud, options)) {
    places = places_in_colour_map(arrays.positions, cloud.values, options, legend, warn);
    options.colour_by = "none";
  }
  ModelData data =
      model_of(arrays.positions, std::move(cloud), options, model_from_world(up)[1], warn);
  if (!is_cloud) {
    data.meshes[0].primitive = arrays.primitive;
    data.meshes[0].indices = std::move(arrays.indices);
    data.materials[0] = {.colour = data.materials[0].colour, .two_sided = true};
  }
  if (!places.empty()) colour_by_values(places, ColourMap(options.colour_map), data);
  if (!legend.colours.empty()) data.annotations.legends = {legend};
  data.annotations.shows_legends = !arrays.legend_title.empty();
  for (Material& material : data.materials) give_look(arrays, material);
  return frame_of_model([&] { return std::move(data); }, warn);
}

Frame frame_of_volume(const VoxelArray& array, const Warn& warn) {
  validate(array.options);
  return frame_of_model(
      [&] {
        Scan scan{.origin = array.affine[3]};
        scan.channels.push_back(volumes::grid_of(
            array.bytes, {array.size, volumes::sample_type_of(array.type)}, /*may_be_blank=*/true));
        scan.channels[0].axes = glm::dmat3(array.affine);
        ModelData data = model_of(std::move(scan), array.options, warn);
        Box box;
        crop_model(data, array.options, box);
        return data;
      },
      warn);
}

Frame frame_of_splats(Splats splats) {
  if (splats.items.empty()) return {};
  return frame_of_model([&] { return model_of(std::move(splats), glm::dmat3(1), {}); }, {});
}

Frame frame_of_photo(Image colours, Raster<float> nearness, const std::string& up) {
  if (colours.empty() || nearness.empty()) fail<OptionError>("a photo and its depth need pixels");
  Frame frame = ReliefMaker().frame_of({std::move(colours), {}, std::move(nearness)});
  transform_frame(glm::dmat4(model_from_world(up)), frame);
  return frame;
}

Frame moved(Frame frame, const glm::dmat4& matrix) {
  for (Draw& draw : frame.draws) {
    draw.world_from_mesh = matrix * draw.world_from_mesh;
    for (int k = 0; k < 4; ++k) {
      if (!is_finite(draw.world_from_mesh[k])) fail<OptionError>("a transform is not finite");
    }
  }
  transform_annotations(matrix, frame);
  return frame;
}

Frame combine(std::vector<Frame> frames, const std::string& up) {
  if (frames.empty()) frames.emplace_back();
  InputSource source({.up = up, .frames = std::move(frames)}, {}, {});
  source.advance(0);
  return source.frame();
}

}  // namespace epipole
