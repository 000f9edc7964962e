#include "render/gpu/slicer.h"

#include <algorithm>
#include "scene/geometry/geometry.h"

namespace epipole::gpu {
namespace {

// Each draw is shaded in a pass of its own, over all samples that it may cover. The passes may
// always add up to this many times the view.
constexpr double free_shading_passes = 64;
// Longer runs would share more of a triangle's set-up, but leave a small mesh too few threads.
constexpr int run_cells = 8;

// These must match spans.glsl and triangles.comp.
constexpr GLuint queue_binding = 1;
constexpr GLintptr counter_bytes = 16;
constexpr GLsizeiptr band_bytes = 64;
constexpr int group_triangles = 64;

int triangles_of(const Draw& draw) { return static_cast<int>(draw.mesh->indices.size() / 3); }

// Returns the samples that the part may cover in any view.
Rect area_of(const Part& part, const Group& group) {
  const ParallaxBox parallax_box =
      parallax_box_of(part.bounds.transformed(part.focal_from_mesh), group.focal_plane);
  const Rect one =
      pixels_of(parallax_box, group.focal_plane, group.spread.low, group.rig.view_size);
  const Rect other =
      pixels_of(parallax_box, group.focal_plane, group.spread.high, group.rig.view_size);
  // Even an empty rectangle tells on which side of the view the part lies.
  const int samples = group.stage.style->samples;
  return {glm::min(one.low, other.low) * samples, glm::max(one.high, other.high) * samples};
}

}  // namespace

bool Slicer::takes(const Draw& draw, const Context& context) {
  const Material& material = draw.surface->material;
  const std::size_t bytes = std::max(draw.mesh->indices.size() * sizeof(std::uint32_t),
                                     draw.mesh->positions.size() * sizeof(glm::vec4));
  return material.alpha_mode == AlphaMode::opaque && material.transmission <= 0 &&
         !is_drawn_as_balls(*draw.mesh) && bytes <= context.max_storage;
}

Slicer::Share Slicer::share_of(const Frame& frame, const Rig& rig, const Style& style,
                               const Context& context, staging::ResourceCache& cache) {
  // The slicer's samples hold only eight bits for each channel.
  if (style.linear || !context.computes || rig.view_count() > max_work_groups) return Share::none;
  const FocalPlane& focal_plane = rig.lines[0].focal_plane;
  const glm::dmat4 focal_from_world = focal_plane.focal_from_world();
  const double view = 1.0 * rig.view_size.x * rig.view_size.y;
  Share share = Share::all;
  double triangles = 0;
  double shaded = 0;
  for (const Draw& draw : frame.draws) {
    if (!takes(draw, context)) {
      share = Share::opaque;
      continue;
    }
    triangles += triangles_of(draw);
    const Box box = cache.bounds(draw.mesh).transformed(focal_from_world * draw.world_from_mesh);
    shaded += static_cast<double>(
        pixels_of(parallax_box_of(box, focal_plane), focal_plane, {0, 0}, rig.view_size).area());
  }
  const double pixels = std::max(view, shaded > free_shading_passes * view ? shaded : 0);
  const bool is_dense =
      pixels * style.samples * style.samples <= triangles * context.max_samples_per_triangle;
  // Triangles are numbered in an int.
  return triangles < 2e9 && is_dense ? share : Share::none;
}

Slicer::Slicer(const Context& context, Uploads& uploads, Surfaces& surfaces)
    : uploads_(uploads), surfaces_(surfaces), max_bands_(context.max_bands) {
  glBindBuffer(GL_SHADER_STORAGE_BUFFER, queue_.id());
  glBufferData(GL_SHADER_STORAGE_BUFFER, 2 * counter_bytes + max_bands_ * band_bytes, nullptr,
               GL_DYNAMIC_COPY);
}

int Slicer::find_runs(const Group& group) {
  const std::span cells = group.cells();
  const int samples = group.stage.style->samples;
  std::vector<glm::vec4> runs;
  for (int first = 0, end = 0; first < group.count; first = end) {
    Rect hull;
    float steepest = 0;
    for (; end < std::min(first + run_cells, group.count) && cells[end].line == cells[first].line;
         ++end) {
      hull = hull.with({cells[end].origin, cells[end].origin + group.layout.cell_size});
      steepest = std::max(steepest, std::abs(cells[end].slope));
    }
    runs.emplace_back((group.first + first) * 16 + end - first, hull.low.y * samples,
                      hull.high.y * samples, steepest);
  }
  const auto count = static_cast<int>(runs.size());
  runs_.set(std::move(runs));
  return count;
}

void Slicer::use(Program& program, const Group& group, int pass) const {
  program.use();
  group.describe_to(program);
  program.set("pass", pass);
  program.set("max_bands", max_bands_);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, queue_binding, queue_.id());
}

void Slicer::bind(const Part& part, int first_number, Program& program) {
  part.describe_to(program);
  program.set("bound",
              uploads_.bind_storage(part.draw->mesh, part.bounds.centre(), part.sky_visibility));
  program.set("first_number", first_number);
  program.set("two_sided", part.two_sided);
}

void Slicer::slice(const Group& group, int runs, int pass) {
  const FocalPlane& focal_plane = group.focal_plane;
  use(triangle_drawer_, group, pass);
  triangle_drawer_.set("runs", runs_);
  triangle_drawer_.set("near_plane",
                       std::min((1 - focal_plane.near_fraction) / focal_plane.perspective, 1e38));
  int number = 1;
  for (const Part& part : group.parts) {
    bind(part, number, triangle_drawer_);
    // The queue takes the binding of the normals, which are not needed yet.
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, queue_binding, queue_.id());
    // A culled triangle costs so little here that the gaps between ranges are drawn too.
    const auto end = static_cast<int>(part.triangles.back().end);
    for (auto first = static_cast<int>(part.triangles.front().first); first < end;) {
      const int count = std::min(end - first, max_work_groups * group_triangles);
      triangle_drawer_.set("triangles", glm::ivec2(first, end));
      dispatch({count, runs}, {group_triangles, 1});
      first += count;
    }
    number += triangles_of(*part.draw);
  }
  glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT);
  use(band_drawer_, group, pass);
  glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, queue_.id());
  glDispatchComputeIndirect(pass * counter_bytes);
  glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT);
}

void Slicer::shade(const Group& group, bool is_direct) {
  const glm::ivec2 cell = group.layout.cell_size * group.stage.style->samples;
  int number = 1;
  for (const Part& part : group.parts) {
    Program& program =
        surfaces_.use(group.stage, group.stage.surfaces[part.surface], Route::slices);
    group.describe_to(program);
    bind(part, number, program);
    const Rect area = area_of(part, group);
    program.set("direct", is_direct);
    program.set("area_low", area.low);
    program.set("triangle_count", triangles_of(*part.draw));
    // No barrier comes between parts: each writes only its own samples, and passes over the others
    // whether they hold a number or a colour.
    dispatch(glm::min(area.size(), cell), {16, 8}, group.count);
    number += triangles_of(*part.draw);
  }
  finish_images();
}

void Slicer::draw(const Group& group, const ViewAtlas& atlas, bool is_direct) {
  depths_.reserve(group.layout.sample_size);
  owners_.reserve(group.layout.sample_size);
  depths_.bind_image(0);
  owners_.bind_image(1);
  atlas.colours.bind_image(2);
  atlas.depths.bind_image(3);
  const int runs = find_runs(group);
  use(clearer_, group, 0);
  clearer_.set("direct", is_direct);
  clearer_.set("background", group.stage.style->background);
  dispatch(group.layout.cell_size * group.stage.style->samples, {32, 32}, group.count);
  glMemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT);
  for (const int pass : {0, 1}) slice(group, runs, pass);
  shade(group, is_direct);
}

}  // namespace epipole::gpu
