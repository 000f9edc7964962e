#include "render/gpu/sky_baker.h"

#include <glm/ext/matrix_transform.hpp>

#include "render/bake/vertex_smoothing.h"
#include "scene/geometry/primitives.h"

namespace epipole::gpu {
namespace {

// These must match sky_probes.comp and sky_smoothing.comp.
constexpr GLuint source_binding = 2;
constexpr GLuint values_binding = 6;
constexpr int group_vertices = 64;

void make_room(const Object& buffer, const Mesh& mesh) {
  glBindBuffer(GL_SHADER_STORAGE_BUFFER, buffer.id());
  glBufferData(GL_SHADER_STORAGE_BUFFER,
               static_cast<GLsizeiptr>(mesh.positions.size() * sizeof(glm::vec2)), nullptr,
               GL_DYNAMIC_COPY);
}

void run_for_vertices(Program& program, const Mesh& mesh, const Object& values) {
  const auto count = static_cast<int>(mesh.positions.size());
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, values_binding, values.id());
  program.set("vertex_count", count);
  for (int first = 0; first < count; first += max_work_groups * group_vertices) {
    program.set("first_vertex", first);
    dispatch({std::min(count - first, max_work_groups * group_vertices), 1}, {group_vertices, 1});
  }
  glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT);
}

}  // namespace

void SkyBaker::probe(Program& program, const Draw& receiver, const SkyMaps& maps,
                     const Object& values) {
  const Mesh& mesh = *receiver.mesh;
  const glm::dvec3 origin = cache_.bounds(receiver.mesh).centre();
  const glm::dmat4 maps_from_world = glm::translate(
      glm::scale(glm::dmat4(1), glm::dvec3(1 / maps.unit())), -maps.bounds().centre());
  const glm::dmat4 maps_from_mesh = maps_from_world * receiver.world_from_mesh;
  std::vector<glm::vec3> columns;
  for (const cpu::SkyFace& face : maps.faces()) {
    for (int k = 0; k < 3; ++k) columns.push_back(face.face_from_world[k]);
  }
  program.use();
  atlas_.layout.describe_to(program);
  program.set("depths", atlas_.depths);
  program.set("map_side", maps.side());
  program.set("faces", columns);
  program.set("slopes", std::vector<glm::vec3>(cpu::sky_slopes.begin(), cpu::sky_slopes.end()));
  program.set("maps_from_mesh", glm::mat4(glm::translate(maps_from_mesh, origin)));
  program.set("normal_from_mesh", glm::mat3(normal_matrix(receiver.world_from_mesh)));
  program.set("has_radii", !mesh.radii.empty());
  const double radius = radius_scale(maps_from_mesh) * (mesh.radii.empty() ? mesh.radius : 1);
  program.set("diameter", is_drawn_as_balls(mesh) ? std::max(2 * radius, 1e-30) : 0);
  run_for_vertices(program, mesh, values);
}

void SkyBaker::smooth(const std::shared_ptr<const Mesh>& mesh, const Object& values) {
  make_room(spare_values_, *mesh);
  uploads_.bind_smoothing_rows(mesh);
  smoother_.use();
  static_assert(smoothing_passes % 2 == 1, "the passes must end in `values`");
  for (int pass = 0; pass <= smoothing_passes; ++pass) {
    smoother_.set("welds", pass == 0);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, source_binding,
                     (pass % 2 == 0 ? values : spare_values_).id());
    run_for_vertices(smoother_, *mesh, pass % 2 == 0 ? spare_values_ : values);
  }
}

Object SkyBaker::values_of(const MovingSky::Recipe& recipe) {
  const auto& [receiver, moving, renderer, still] = recipe;
  if (drawn_.lock() != moving) {
    drawn_.reset();
    const DepthView& view = *moving->pending();
    draw_(*defer_depths(view.frame, view.rig, view.style), 18, atlas_);
    drawn_ = moving;
  }
  Object values(Object::Kind::buffer);
  make_room(values, *receiver.mesh);
  uploads_.bind_storage(receiver.mesh, cache_.bounds(receiver.mesh).centre(), nullptr);
  probe(moving_prober_, receiver, *moving, values);
  if (still) {
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, source_binding, uploads_.sky_maps(still));
    probe(still_prober_, receiver, *still, values);
  }
  if (!is_drawn_as_balls(*receiver.mesh)) smooth(receiver.mesh, values);
  return values;
}

void SkyBaker::bake(const Style& style) {
  for (const DrawStyle& look : style.draws) {
    const auto* const sky = dynamic_cast<const MovingSky*>(look.sky_visibility.get());
    if (sky == nullptr || sky->recipe().moving->pending() == nullptr) continue;
    // Each corner has three links, and each vertex has one.
    const Mesh& mesh = *sky->recipe().receiver.mesh;
    const std::size_t links = 3 * mesh.indices.size() + mesh.positions.size();
    if (std::max(links * sizeof(SmoothingRows::Link), mesh.positions.size() * sizeof(glm::uvec4)) >
        context_.max_storage)
      continue;
    uploads_.keep(look.sky_visibility, [&] { return values_of(sky->recipe()); });
  }
}

}  // namespace epipole::gpu
