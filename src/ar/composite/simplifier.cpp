#include "ar/composite/simplifier.h"

#include <meshoptimizer.h>

#include "ar/composite/texture_transfer.h"
#include "scene/geometry/geometry.h"

namespace epipole::ar {
namespace {

using Indices = std::vector<std::uint32_t>;

Indices collapsed(const Mesh& mesh, const Indices& indices, std::size_t wanted, bool is_sloppy) {
  Indices fewer(indices.size());
  const float* const points = &mesh.positions[0].x;
  fewer.resize(
      is_sloppy
          ? meshopt_simplifySloppy(fewer.data(), indices.data(), indices.size(), points,
                                   mesh.positions.size(), sizeof(glm::vec3), wanted, 1, nullptr)
          : meshopt_simplify(fewer.data(), indices.data(), indices.size(), points,
                             mesh.positions.size(), sizeof(glm::vec3), wanted, 1, 0, nullptr));
  return fewer;
}

bool is_near(const Indices& indices, std::size_t wanted) {
  return indices.size() <= wanted + wanted / 40;
}

// The sloppy simplifier gets past any tangle, but falls well short of the count. So it is asked for
// more and more, and the careful one finishes each try.
Indices collapsed_across_seams(const Mesh& mesh, std::size_t wanted) {
  Indices welded(mesh.indices.size());
  meshopt_generateShadowIndexBuffer(welded.data(), mesh.indices.data(), welded.size(),
                                    mesh.positions.data(), mesh.positions.size(), sizeof(glm::vec3),
                                    sizeof(glm::vec3));
  welded = collapsed(mesh, welded, wanted, false);
  if (is_near(welded, wanted)) return welded;
  Indices best;
  for (std::size_t asked = wanted; asked < std::min(welded.size(), 3 * wanted);
       asked += asked / 30 * 3 + 3) {
    Indices tried = collapsed(mesh, welded, asked, true);
    if (!is_near(tried, wanted)) tried = collapsed(mesh, tried, wanted, false);
    if (is_near(tried, wanted) && tried.size() > best.size()) best = std::move(tried);
  }
  return best;
}

}  // namespace

Draw simplified(const Draw& draw, std::size_t count) {
  const Mesh& mesh = *draw.mesh;
  const std::size_t wanted = 3 * count;
  if (wanted >= mesh.indices.size()) return draw;
  Mesh coarse = mesh;
  coarse.indices = collapsed(mesh, mesh.indices, wanted, false);
  Draw result = draw;
  // Seams hold their vertices back, so the rest of the shape goes first. That shows well before the
  // count is out of reach.
  if (!is_near(collapsed(mesh, coarse.indices, wanted / 6 * 3, false), wanted / 6 * 3)) {
    coarse.indices = collapsed_across_seams(mesh, wanted);
    if (!coarse.indices.empty() && draw.surface->textures != Surface{}.textures)
      result.surface = transfer_textures(draw, coarse);
    coarse.normals.clear();
  }
  result.mesh = nullptr;
  if (coarse.indices.empty()) return result;
  repair(coarse);
  if (!coarse.indices.empty()) result.mesh = std::make_shared<Mesh>(std::move(coarse));
  return result;
}

}  // namespace epipole::ar
