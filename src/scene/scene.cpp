#include "epipole/scene.h"

#include <algorithm>
#include <random>
#include <tuple>
#include <unordered_map>

#include "base/fail.h"
#include "base/geometry.h"
#include "epipole/limits.h"
#include "scene/mesh_repair.h"
#include "scene/validate.h"

namespace epipole {
namespace {

template <class Resource>
struct Shelf {
  std::string_view name;
  std::unordered_map<std::uint64_t, std::shared_ptr<const Resource>> items{};
};

// The bindings of the frame that is being described.
struct OpenFrame {
  Frame frame;
  std::shared_ptr<const Surface> surface = std::make_shared<Surface>();
  std::vector<Handle<Light>> active;
  /// Null from a change of `active` until the next draw.
  std::shared_ptr<const std::vector<Light>> lights;
  std::unordered_map<std::uint64_t, std::shared_ptr<const Surface>> surface_of_material;
  std::size_t triangles = 0;
  std::size_t vertices = 0;
};

}  // namespace

struct Scene::State {
  std::tuple<Shelf<Mesh>, Shelf<Texture>, Shelf<Material>, Shelf<Light>, Shelf<Environment>,
             Shelf<Viewpoint>, Shelf<ViewVolume>>
      shelves{{"mesh"},        {"texture"},   {"material"},   {"light"},
              {"environment"}, {"viewpoint"}, {"view volume"}};
  // A random start makes one scene's handles unknown to another.
  std::uint64_t last_id = std::uint64_t{std::random_device{}()} << 31U;
  std::size_t dropped = 0;
  std::unique_ptr<OpenFrame> open;

  template <class Resource>
  std::shared_ptr<const Resource>& find(Handle<Resource> handle) {
    auto& shelf = std::get<Shelf<Resource>>(shelves);
    const auto found = shelf.items.find(handle.id);
    if (found == shelf.items.end()) {
      fail("this {} is not cached in the scene, or was removed", shelf.name);
    }
    return found->second;
  }

  template <class Resource>
  std::shared_ptr<const Resource> admit(Resource resource) {
    validate(resource);
    if constexpr (std::is_same_v<Resource, Mesh>) dropped += repair(resource);
    if constexpr (std::is_same_v<Resource, Material>) surface_for(resource);
    return std::make_shared<const Resource>(std::move(resource));
  }

  Surface surface_for(const Material& material) {
    Surface surface{material};
    for (std::size_t slot = 0; slot < slot_count; ++slot) {
      if (const auto texture = material.maps[slot].texture) surface.textures[slot] = find(texture);
    }
    return surface;
  }

  void require_no_frame(std::string_view instruction) const {
    if (open) fail("cannot {} inside a frame; call finish() first", instruction);
  }

  [[nodiscard]] OpenFrame& frame(std::string_view instruction) const {
    if (!open) fail("cannot {} outside a frame; call clear() first", instruction);
    return *open;
  }
};

std::size_t Frame::triangle_count() const {
  std::size_t count = 0;
  for (const Draw& draw : draws) count += draw.mesh->indices.size() / 3;
  return count;
}

Scene::Scene() : state_(std::make_unique<State>()) {}
Scene::~Scene() = default;
Scene::Scene(Scene&&) noexcept = default;
Scene& Scene::operator=(Scene&&) noexcept = default;

template <class Resource>
Handle<Resource> Scene::cache(Resource resource) {
  state_->require_no_frame("cache a resource");
  auto admitted = state_->admit(std::move(resource));
  std::get<Shelf<Resource>>(state_->shelves).items[++state_->last_id] = std::move(admitted);
  return {state_->last_id};
}

template <class Resource>
void Scene::update(Handle<Resource> handle, Resource resource) {
  state_->require_no_frame("update a resource");
  auto& item = state_->find(handle);
  item = state_->admit(std::move(resource));
}

template <class Resource>
void Scene::remove(Handle<Resource> handle) {
  state_->require_no_frame("remove a resource");
  state_->find(handle);
  std::get<Shelf<Resource>>(state_->shelves).items.erase(handle.id);
}

#define EPIPOLE_CACHE_INSTRUCTIONS(Resource)               \
  template Handle<Resource> Scene::cache(Resource);        \
  template void Scene::update(Handle<Resource>, Resource); \
  template void Scene::remove(Handle<Resource>)
EPIPOLE_CACHE_INSTRUCTIONS(Mesh);
EPIPOLE_CACHE_INSTRUCTIONS(Texture);
EPIPOLE_CACHE_INSTRUCTIONS(Material);
EPIPOLE_CACHE_INSTRUCTIONS(Light);
EPIPOLE_CACHE_INSTRUCTIONS(Environment);
EPIPOLE_CACHE_INSTRUCTIONS(Viewpoint);
EPIPOLE_CACHE_INSTRUCTIONS(ViewVolume);

void Scene::clear() {
  state_->require_no_frame("begin a frame");
  state_->open = std::make_unique<OpenFrame>();
}

Frame Scene::finish() {
  Frame frame = std::move(state_->frame("finish").frame);
  state_->open.reset();
  return frame;
}

void Scene::activate(Handle<Light> light) {
  OpenFrame& open = state_->frame("activate a light");
  state_->find(light);
  if (std::ranges::find(open.active, light) != open.active.end()) return;
  check_limit(open.active.size() + 1, limits::active_lights, "active lights");
  open.active.push_back(light);
  open.lights.reset();
}

void Scene::deactivate(Handle<Light> light) {
  OpenFrame& open = state_->frame("deactivate a light");
  state_->find(light);
  if (std::erase(open.active, light) > 0) open.lights.reset();
}

void Scene::activate(Handle<Environment> environment) {
  OpenFrame& open = state_->frame("activate an environment");
  open.frame.environment = state_->find(environment);
}

void Scene::bind(Handle<Material> material) {
  OpenFrame& open = state_->frame("bind a material");
  auto& surface = open.surface_of_material[material.id];
  if (!surface) surface = std::make_shared<Surface>(state_->surface_for(*state_->find(material)));
  open.surface = surface;
}

void Scene::bind(Handle<Texture> texture, Slot slot) {
  OpenFrame& open = state_->frame("bind a texture");
  auto surface = std::make_shared<Surface>(*open.surface);
  surface->textures.at(static_cast<std::size_t>(slot)) = state_->find(texture);
  surface->material.map(slot).texture = texture;
  open.surface = std::move(surface);
}

void Scene::draw(Handle<Mesh> mesh, const glm::dmat4& world_from_mesh) {
  OpenFrame& open = state_->frame("draw");
  const auto& geometry = state_->find(mesh);
  for (int column = 0; column < 4; ++column) {
    if (!is_finite(world_from_mesh[column])) fail("a draw's transform is not finite");
    if (std::abs(world_from_mesh[column].w - (column == 3 ? 1 : 0)) > 1e-5) {
      fail("a draw's transform must be affine, with a last row of 0 0 0 1");
    }
  }
  if (geometry->indices.empty()) return;
  const std::size_t triangles = open.triangles + geometry->indices.size() / 3;
  const std::size_t vertices = open.vertices + geometry->positions.size();
  check_limit(open.frame.draws.size() + 1, limits::draws, "draws in a frame");
  check_limit(triangles, limits::triangles, "triangles in a frame");
  check_limit(vertices, limits::vertices, "vertices in a frame");
  open.triangles = triangles;
  open.vertices = vertices;

  if (!open.lights) {
    auto lights = std::make_shared<std::vector<Light>>();
    for (const Handle<Light> light : open.active) lights->push_back(*state_->find(light));
    open.lights = std::move(lights);
  }
  open.frame.draws.push_back({geometry, open.surface, open.lights, world_from_mesh});
}

void Scene::look(Handle<Viewpoint> viewpoint) {
  OpenFrame& open = state_->frame("look");
  open.frame.viewpoint = *state_->find(viewpoint);
}

void Scene::survey(Handle<ViewVolume> volume) {
  OpenFrame& open = state_->frame("survey");
  open.frame.view_volume = *state_->find(volume);
}

std::size_t Scene::dropped_triangles() const { return state_->dropped; }

}  // namespace epipole
