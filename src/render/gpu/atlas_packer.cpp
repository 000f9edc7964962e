#include "render/gpu/atlas_packer.h"

#include <fmt/format.h>

namespace epipole::gpu {
namespace {

std::uint32_t fixed_point(double periods) {
  return static_cast<std::uint32_t>(std::llround(std::ldexp(periods - std::floor(periods), 32)));
}

// Names the function of pack.glsl that gives a packing's pixels, or null if there is none.
struct ShaderFunction {
  const char* operator()(const TilePacking& /*packing*/) const { return "tiles"; }
  const char* operator()(const MixPacking& /*packing*/) const { return "mixed"; }
  const char* operator()(const AlternatePacking& /*packing*/) const { return "alternated"; }
  const char* operator()(const DepthPacking& /*packing*/) const { return "colour_and_depth"; }
  const char* operator()(const HogelPacking& /*packing*/) const { return "hogels"; }
  const char* operator()(const LenticularPacking& /*packing*/) const { return "lenses"; }
  const char* operator()(const SeparatePacking& /*packing*/) const { return nullptr; }
  const char* operator()(const PrintPacking& /*packing*/) const { return nullptr; }
  const char* operator()(const TablePacking& /*packing*/) const { return nullptr; }
};

}  // namespace

bool AtlasPacker::can_pack(const Packing& packing) {
  return std::visit(ShaderFunction{}, packing) != nullptr;
}

AtlasPacker::AtlasPacker(Context& context, const DisplayModel& display)
    : display_(display),
      program_(context, "pack.glsl",
               fmt::format("#define PACKING {}\n", std::visit(ShaderFunction{}, display.packing))) {
  program_.use();
  program_.set("view_size", display.view_size);
  program_.set("picture_size", display.picture_size);
  std::visit([&](const auto& packing) { describe(packing); }, display.packing);
}

// Tiles always fill a grid.
void AtlasPacker::describe(const TilePacking& packing) {
  Rect all;
  for (const glm::ivec2 corner : packing.corners)
    all = all.with({corner, corner + display_.view_size});
  const glm::ivec2 grid = all.size() / display_.view_size;
  std::vector<glm::ivec2> views(static_cast<std::size_t>(grid.x) * grid.y);
  for (int view = 0; view < std::ssize(packing.corners); ++view) {
    const glm::ivec2 tile = (packing.corners[view] - all.low) / display_.view_size;
    views[tile.y * grid.x + tile.x] = {view, 0};
  }
  view_table_.set(std::move(views));
  program_.set("corner", all.low);
  program_.set("grid", grid);
}

void AtlasPacker::describe(const MixPacking& packing) {
  program_.set("left_filter", packing.matrices[0]);
  program_.set("right_filter", packing.matrices[1]);
}

void AtlasPacker::describe(const AlternatePacking& packing) {
  program_.set("alternation", packing.step);
  program_.set("first_view", packing.first);
}

void AtlasPacker::describe(const DepthPacking& packing) {
  program_.set("corner", packing.colour_corner);
  program_.set("depth_corner", packing.depth_corner);
  program_.set("inverted", packing.inverted);
}

void AtlasPacker::describe(const LenticularPacking& packing) {
  std::array<glm::uvec3, 8> phases{};
  for (std::size_t cell = 0; cell < phases.size(); ++cell) {
    for (int k = 0; k < 3; ++k)
      phases[cell][k] = fixed_point(packing.cell_phases[packing.cell_types[cell / 2][cell % 2]][k]);
  }
  program_.set("cell_phases", phases);
  program_.set("lens_gradient",
               glm::uvec2(fixed_point(packing.gradient.x), fixed_point(packing.gradient.y)));
  program_.set("lens_parts", static_cast<int>(packing.view_of_part.size()));
  view_table_.set(
      std::vector<glm::ivec2>(packing.view_of_part.begin(), packing.view_of_part.end()));
}

void AtlasPacker::pack(const ViewAtlas& atlas, const FocalPlane& focal_plane,
                       const DepthRange& range, const Rect& tile, const Texture2d& target,
                       glm::ivec2 origin) {
  std::vector<glm::ivec2> offsets(display_.view_count(), {0, 0});
  for (int i = 0; i < std::ssize(atlas.layout.cells); ++i)
    offsets[atlas.layout.cells[i].view] = atlas.layout.corner_of(i) - atlas.layout.cells[i].origin;
  view_offsets_.set(std::move(offsets));

  program_.use();
  program_.set("colours", atlas.colours);
  program_.set("depths", atlas.depths);
  program_.set("view_offsets", view_offsets_);
  program_.set("view_table", view_table_);
  program_.set("picture_offset", origin);
  program_.set("perspective", focal_plane.perspective);
  const double nearest = focal_plane.parallax(range.near);
  program_.set("greys",
               glm::vec2(nearest, std::max(focal_plane.parallax(range.far) - nearest, 1e-3)));
  program_.run(tile.moved(-origin), target);
}

}  // namespace epipole::gpu
