#include "swarm.h"

#include <algorithm>
#include <glm/ext/matrix_transform.hpp>

#include "epipole/shapes.h"

namespace epipole::test {
namespace {

auto fields_of(const Mesh& mesh) {
  return std::tie(mesh.positions, mesh.indices, mesh.normals, mesh.uvs, mesh.tangents,
                  mesh.colours);
}
auto fields_of(const Texture& texture) {
  return std::tie(texture.image, texture.wrap_u, texture.wrap_v, texture.smooth);
}
auto fields_of(const Environment& sky) { return std::tie(sky.map, sky.intensity, sky.rotation); }

template <class Resource>
bool same(const std::shared_ptr<const Resource>& a, const std::shared_ptr<const Resource>& b) {
  return a && b ? fields_of(*a) == fields_of(*b) : a == b;
}

// A handle means nothing outside its scene.
Material without_handles(Material material) {
  for (TextureMap& map : material.maps) map.texture = {};
  return material;
}

bool same_draw_content(const Draw& a, const Draw& b) {
  return same(a.mesh, b.mesh) && a.world_from_mesh == b.world_from_mesh && *a.lights == *b.lights &&
         a.priority == b.priority && a.layer == b.layer &&
         without_handles(a.surface->material) == without_handles(b.surface->material) &&
         std::ranges::equal(a.surface->textures, b.surface->textures, same<Texture>);
}

}  // namespace

Swarm::Swarm(const Options& options)
    : options_(options),
      cube_(scene_.cache(shapes::cube(0.3F))),
      ring_(scene_.cache(shapes::torus(1, 0.1F, 80, 44))),
      lamp_(scene_.cache(Light{.direction = {0.3, -1, -0.5}})) {
  for (int i = 0; i < 8; ++i)
    paints_.push_back(scene_.cache(Material{.colour = {i & 1, (i & 2) / 2, (i & 4) / 4, 1}}));
  // 56 bytes for each vertex with its two triangles.
  for (int i = 0; i < (options.megabytes + 9) / 10; ++i)
    ballast_.push_back(scene_.cache(shapes::torus(static_cast<float>(3 + i), 0.2F, 600, 300)));
}

Frame Swarm::frame(std::uint64_t number) {
  if (options_.morphing && ring_number_ != number / 6) {
    ring_number_ = number / 6;
    scene_.update(ring_,
                  shapes::torus(1, 0.1F + static_cast<float>(ring_number_ % 4096) / 8192, 80, 44));
  }
  scene_.clear();
  scene_.activate(lamp_);
  if (options_.morphing) scene_.draw(ring_);
  for (const Handle<Mesh> mesh : ballast_) scene_.draw(mesh);
  for (int i = 0; i < options_.objects; ++i) {
    const double phase = static_cast<double>(number) / 60 + i;
    scene_.bind(paints_[i % paints_.size()]);
    scene_.draw(cube_, glm::rotate(glm::translate(glm::dmat4(1), {2 * std::cos(phase), std::sin(i),
                                                                  2 * std::sin(phase)}),
                                   phase, {1, 2, 3}));
  }
  return scene_.finish();
}

bool same_content(const Frame& a, const Frame& b) {
  return same(a.environment, b.environment) && a.viewpoint == b.viewpoint &&
         a.view_volume == b.view_volume && std::ranges::equal(a.draws, b.draws, same_draw_content);
}

}  // namespace epipole::test
