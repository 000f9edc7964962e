#include "epipole/scene.h"

#include <algorithm>
#include <random>
#include <tuple>
#include <unordered_map>

#include "base/fail.h"
#include "base/geometry.h"
#include "epipole/limits.h"
#include "scene/geometry/mesh_repair.h"
#include "scene/geometry/primitives.h"
#include "scene/validate.h"

namespace epipole {
namespace {

/// Holds the cached resources of one kind, by id.
template <class Resource>
struct Shelf {
  std::string_view name;
  std::unordered_map<std::uint64_t, std::shared_ptr<const Resource>> items{};
};

// Holds the frame that is being described, and its current bindings.
struct OpenFrame {
  Frame frame;
  std::shared_ptr<const Surface> surface = std::make_shared<Surface>();
  std::vector<Handle<Light>> active;
  /// This is null from a change of `active` until the next draw.
  std::shared_ptr<const std::vector<Light>> lights;
  std::uint8_t priority = critical_priority;
  Layer layer = Layer::foreground;
  std::size_t triangles = 0;
  std::size_t vertices = 0;
};

std::size_t count_in(Primitive primitive, const Frame& frame) {
  std::size_t count = 0;
  for (const Draw& draw : frame.draws) count += draw.mesh ? count_of(primitive, *draw.mesh) : 0;
  return count;
}

}  // namespace

/// Holds a scene's cached resources and its open frame.
struct Scene::State {
  std::tuple<Shelf<Mesh>, Shelf<Texture>, Shelf<Material>, Shelf<Light>, Shelf<Environment>,
             Shelf<Viewpoint>, Shelf<ViewVolume>>
      shelves{{"mesh"},        {"texture"},   {"material"},   {"light"},
              {"environment"}, {"viewpoint"}, {"view volume"}};
  // A random start makes one scene's handles unknown to another.
  std::uint64_t last_id = std::uint64_t{std::random_device{}()} << 31U;
  std::size_t dropped = 0;
  std::unique_ptr<OpenFrame> open;
  /// Remote displays get this frame. It splits from `open` at the first instruction that is kept
  /// back.
  std::unique_ptr<OpenFrame> remote;
  bool forwarding = true;
  bool frame_forwarded = false;
  std::unordered_map<std::uint64_t, std::shared_ptr<const Surface>> surface_of_material;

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

  /// Carries out a render instruction in each frame that it reaches.
  template <class Change>
  void instruct(std::string_view instruction, Change change) {
    OpenFrame& local = frame(instruction);
    if (!forwarding && !remote) remote = std::make_unique<OpenFrame>(local);
    change(local);
    if (forwarding && remote) change(*remote);
    frame_forwarded |= forwarding;
  }

  void draw(OpenFrame& target, Handle<Mesh> mesh, glm::dmat4 world_from_mesh) {
    const auto& geometry = find(mesh);
    for (int column = 0; column < 4; ++column) {
      const double affine = column == 3 ? 1 : 0;
      if (!is_finite(world_from_mesh[column])) fail("a draw's transform is not finite");
      if (std::abs(world_from_mesh[column].w - affine) > 1e-5) {
        fail("a draw's transform must be affine, with a last row of 0 0 0 1");
      }
      world_from_mesh[column].w = affine;
    }
    if (geometry->positions.empty()) return;
    const std::size_t triangles = target.triangles + count_of(Primitive::triangles, *geometry);
    const std::size_t vertices = target.vertices + geometry->positions.size();
    check_frame_limits(target.frame.draws.size() + 1, triangles, vertices);
    target.triangles = triangles;
    target.vertices = vertices;

    if (!target.lights) {
      auto lights = std::make_shared<std::vector<Light>>();
      for (const Handle<Light> light : target.active) lights->push_back(*find(light));
      target.lights = std::move(lights);
    }
    target.frame.draws.push_back(
        {geometry, target.surface, target.lights, world_from_mesh, target.priority, target.layer});
  }
};

std::size_t Frame::triangle_count() const { return count_in(Primitive::triangles, *this); }
std::size_t Frame::point_count() const { return count_in(Primitive::points, *this); }
std::size_t Frame::line_count() const { return count_in(Primitive::lines, *this); }

std::size_t Frame::voxel_count() const {
  std::size_t count = 0;
  for (const Draw& draw : draws)
    count += draw.mesh && draw.mesh->voxels ? draw.mesh->voxels->grid->levels.size() : 0;
  return count;
}

std::size_t Frame::splat_count() const {
  std::size_t count = 0;
  for (const Draw& draw : draws)
    count += draw.mesh && draw.mesh->splats ? draw.mesh->splats->items.size() : 0;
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
  state_->frame_forwarded = state_->forwarding;
}

Frame Scene::finish() {
  Frame frame = std::move(state_->frame("finish").frame);
  const bool sent = state_->frame_forwarded || state_->forwarding;
  frame.partly_local = state_->remote || !sent;
  if (state_->remote && sent) {
    frame.forwarded = std::make_shared<Frame>(std::move(state_->remote->frame));
  }
  state_->open.reset();
  state_->remote.reset();
  state_->surface_of_material.clear();
  return frame;
}

void Scene::forward(bool on) { state_->forwarding = on; }

void Scene::activate(Handle<Light> light) {
  state_->instruct("activate a light", [&](OpenFrame& open) {
    state_->find(light);
    if (std::ranges::find(open.active, light) != open.active.end()) return;
    check_limit(open.active.size() + 1, limits::active_lights, "active lights");
    open.active.push_back(light);
    open.lights.reset();
  });
}

void Scene::deactivate(Handle<Light> light) {
  state_->instruct("deactivate a light", [&](OpenFrame& open) {
    state_->find(light);
    if (std::erase(open.active, light) > 0) open.lights.reset();
  });
}

void Scene::activate(Handle<Environment> environment) {
  state_->instruct("activate an environment",
                   [&](OpenFrame& open) { open.frame.environment = state_->find(environment); });
}

void Scene::bind(Handle<Material> material) {
  state_->instruct("bind a material", [&](OpenFrame& open) {
    auto& surface = state_->surface_of_material[material.id];
    if (!surface) surface = std::make_shared<Surface>(state_->surface_for(*state_->find(material)));
    open.surface = surface;
  });
}

void Scene::bind(Handle<Texture> texture, Slot slot) {
  if (static_cast<std::size_t>(slot) >= slot_count)
    fail("there is no slot {}", static_cast<int>(slot));
  state_->instruct("bind a texture", [&](OpenFrame& open) {
    auto surface = std::make_shared<Surface>(*open.surface);
    surface->textures[static_cast<std::size_t>(slot)] = state_->find(texture);
    surface->material.map(slot).texture = texture;
    open.surface = std::move(surface);
  });
}

void Scene::set_priority(int priority) {
  if (priority < 0 || priority > critical_priority) {
    fail("a priority must be from 0 to {}, not {}", critical_priority, priority);
  }
  state_->instruct("set a priority", [&](OpenFrame& open) { open.priority = priority; });
}

void Scene::set_layer(Layer layer) {
  state_->instruct("set a layer", [&](OpenFrame& open) { open.layer = layer; });
}

void Scene::draw(Handle<Mesh> mesh, const glm::dmat4& world_from_mesh) {
  state_->instruct("draw", [&](OpenFrame& open) { state_->draw(open, mesh, world_from_mesh); });
}

void Scene::look(Handle<Viewpoint> viewpoint) {
  state_->instruct("look",
                   [&](OpenFrame& open) { open.frame.viewpoint = *state_->find(viewpoint); });
}

void Scene::survey(Handle<ViewVolume> volume) {
  state_->instruct("survey",
                   [&](OpenFrame& open) { open.frame.view_volume = *state_->find(volume); });
}

std::size_t Scene::dropped_triangles() const { return state_->dropped; }

}  // namespace epipole
