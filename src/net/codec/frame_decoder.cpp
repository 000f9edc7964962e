#include "net/codec/frame_decoder.h"

#include <cmath>
#include <numeric>

#include "scene/geometry/primitives.h"
#include "scene/validate.h"

namespace epipole::net {
namespace {

using LightSet = std::shared_ptr<const std::vector<Light>>;

void check_run(const wire::Run& run, std::size_t size, std::string_view what) {
  if (std::size_t{run.first()} + run.count() > size) fail("a run is past the end of the {}", what);
}

std::vector<LightSet> light_sets_of(const wire::Frame& frame) {
  std::vector<Light> lights;
  for (const auto& light : read_vector<wire::Light>(frame.lights(), "lights")) {
    lights.push_back(from_wire(light));
  }
  auto runs = read_vector<wire::Run>(frame.light_sets(), "runs");
  auto places = read_vector<std::uint32_t>(frame.light_places(), "places");
  if (runs.empty()) {
    runs.emplace_back(0, lights.size());
    places.resize(lights.size());
    std::iota(places.begin(), places.end(), 0);
  }
  check_limit(runs.size(), limits::streamed_lights + 1, "sets of lights");

  std::vector<LightSet> sets;
  std::size_t uses = 0;
  for (const wire::Run& run : runs) {
    check_run(run, places.size(), "light places");
    check_limit(run.count(), limits::active_lights, "active lights");
    check_limit(uses += run.count(), limits::streamed_lights, "uses of lights in a frame");
    auto set = std::make_shared<std::vector<Light>>();
    for (const std::uint32_t place : std::span(places).subspan(run.first(), run.count())) {
      if (place >= lights.size()) fail("a light set names a light that the frame does not have");
      set->push_back(lights[place]);
    }
    sets.push_back(std::move(set));
  }
  return sets;
}

void apply_moves(const wire::Frame& frame, std::vector<Draw>& draws) {
  const auto transforms = read_vector<glm::dmat4x3>(frame.transforms(), "transforms");
  check_transforms(transforms);
  std::size_t used = 0;
  for (const wire::Run& run : read_vector<wire::Run>(frame.moved(), "runs")) {
    check_run(run, draws.size(), "draws");
    if (used + run.count() > transforms.size()) fail("a frame has more moves than transforms");
    for (Draw& draw : std::span(draws).subspan(run.first(), run.count())) {
      draw.world_from_mesh = glm::dmat4(transforms[used++]);
    }
  }
  if (used != transforms.size()) fail("a frame has more transforms than moves");
}

template <class Camera, class Field>
std::optional<Camera> read_camera(const Field* field) {
  if (field == nullptr) return std::nullopt;
  const auto camera = recast<Camera>(*field);
  validate(camera);
  return camera;
}

}  // namespace

Stamp stamp_of(const wire::Frame& frame) {
  if (frame.epoch() == 0 || frame.number() == 0) fail("a frame has no epoch or no number");
  if (frame.key_frame() > frame.number()) fail("a frame comes before its key frame");
  if (!std::isfinite(frame.time())) fail("a frame's time is not finite");
  return {frame.epoch(), frame.number(), frame.key_frame(), frame.time()};
}

std::vector<Name> FrameDecoder::lacks(const wire::Frame& frame) {
  const auto name = recast<Name>(*frame.draw_list());
  return name == list_name_ ? std::vector<Name>() : store_.lacks(name);
}

void FrameDecoder::resolve(const Name& name) {
  const auto list = store_.find<DrawList>(name);
  // Each entry gets a surface of its own, even if some are equal, just as the host had them.
  std::vector<std::shared_ptr<const Surface>> surfaces;
  for (const Name& material : list->materials) {
    const auto named = store_.find<NamedMaterial>(material);
    auto surface = std::make_shared<Surface>(Surface{named->material});
    for (std::size_t slot = 0; slot < slot_count; ++slot) {
      const auto& texture = named->textures[slot];
      if (texture) surface->textures[slot] = store_.find<Texture>(*texture);
    }
    surfaces.push_back(std::move(surface));
  }
  std::vector<std::shared_ptr<const Mesh>> meshes;
  meshes.reserve(list->meshes.size());
  for (const Name& mesh : list->meshes) meshes.push_back(store_.find<Mesh>(mesh));

  Frame frame{.annotations = list->annotations};
  if (list->environment) frame.environment = store_.find<Environment>(*list->environment);
  for (std::size_t i = 0; i < list->eyes.size(); ++i)
    frame.eyes[i] = store_.find<Texture>(list->eyes[i]);
  std::vector<std::uint32_t> light_sets;
  std::size_t triangles = 0;
  std::size_t vertices = 0;
  for (std::size_t i = 0; i < list->draws.size(); ++i) {
    const wire::Draw& draw = list->draws[i];
    const auto& mesh = meshes[draw.mesh()];
    triangles += count_of(Primitive::triangles, *mesh);
    vertices += mesh->positions.size();
    frame.draws.push_back({mesh, surfaces[draw.material()], nullptr,
                           glm::dmat4(list->transforms[i]), draw.priority(),
                           static_cast<Layer>(draw.layer())});
    light_sets.push_back(draw.light_set());
  }
  check_frame_limits(frame.draws.size(), triangles, vertices);
  list_name_ = name;
  listed_ = std::move(frame);
  light_sets_ = std::move(light_sets);
}

Frame FrameDecoder::assemble(const wire::Frame& frame) {
  if (const auto name = recast<Name>(*frame.draw_list()); name != list_name_) resolve(name);
  Frame result = listed_;
  result.viewpoint = read_camera<Viewpoint>(frame.viewpoint());
  result.view_volume = read_camera<ViewVolume>(frame.view_volume());
  result.photo_aspect = frame.photo_aspect();
  if (!(result.photo_aspect >= 0 && result.photo_aspect < 1e6)) fail("a photo has no such shape");
  apply_moves(frame, result.draws);
  const std::vector<LightSet> sets = light_sets_of(frame);
  for (std::size_t i = 0; i < result.draws.size(); ++i) {
    if (light_sets_[i] >= sets.size()) fail("a draw names a light set that the frame lacks");
    result.draws[i].lights = sets[light_sets_[i]];
  }
  std::erase_if(result.draws, [](const Draw& draw) { return draw.mesh->positions.empty(); });
  return result;
}

}  // namespace epipole::net
