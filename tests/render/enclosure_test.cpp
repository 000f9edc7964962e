#include "render/common/enclosure.h"

#include "epipole/shapes.h"
#include "support/support.h"

namespace epipole::test {
namespace {

Mesh globe() { return shapes::sphere(1, 64); }

// Without the triangles whose first corner is `gone`.
Mesh without(Mesh mesh, const std::function<bool(glm::vec3)>& gone) {
  const std::vector<std::uint32_t> all = std::exchange(mesh.indices, {});
  for (auto corner = all.begin(); corner != all.end(); corner += 3) {
    if (!gone(mesh.positions[*corner])) mesh.indices.insert(mesh.indices.end(), corner, corner + 3);
  }
  return mesh;
}

Mesh dome(int axis) {
  return without(globe(), [=](glm::vec3 point) { return point[axis] < -0.5F; });
}

Mesh inside_out(Mesh mesh) {
  std::ranges::reverse(mesh.indices);
  return mesh;
}

// Closed, but its upper part has passed through itself.
Mesh twisted() {
  Mesh mesh = globe();
  for (glm::vec3& point : mesh.positions) point.x *= 0.6F - point.y;
  return mesh;
}

std::optional<Box> opening_of(const Mesh& mesh) {
  Box bounds;
  for (const std::uint32_t corner : mesh.indices) bounds.add(mesh.positions[corner]);
  return staging::find_opening(mesh, bounds);
}

TEST(Enclosure, IsFoundForClosedMeshesAndOpenBases) {
  ASSERT_TRUE(opening_of(globe()));
  EXPECT_TRUE(opening_of(globe())->empty());
  for (const int axis : {0, 1, 2}) {
    const std::optional<Box> base = opening_of(dome(axis));
    ASSERT_TRUE(base) << axis;
    EXPECT_NEAR(base->low[axis], -0.5, 0.1);
    EXPECT_NEAR(base->high[axis], -0.5, 0.1);
  }
}

TEST(Enclosure, IsNotFoundWhereBacksMayShowAnywhere) {
  EXPECT_FALSE(opening_of(inside_out(globe())));
  EXPECT_FALSE(opening_of(inside_out(dome(1))));
  EXPECT_FALSE(opening_of(twisted()));
  EXPECT_FALSE(opening_of(without(
      globe(), [](glm::vec3 point) { return std::abs(point.x + point.y + point.z) > 1.6F; })));
}

// Adds a tetrahedron with a corner on the globe's `vertex`, or at `gap` times as far out.
Mesh with_speck(std::size_t vertex, float gap, glm::vec3 size, bool is_inside_out) {
  Mesh mesh = globe();
  const auto first = static_cast<std::uint32_t>(mesh.positions.size());
  const glm::vec3 corner = mesh.positions[vertex] * gap;
  for (const glm::vec3 step : {glm::vec3(0), {1, 0, 0}, {0, 1, 0}, {0, 0, 1}})
    mesh.positions.push_back(corner + step * size);
  for (const std::uint32_t k : {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3})
    mesh.indices.push_back(first + k);
  if (is_inside_out) std::reverse(mesh.indices.end() - 12, mesh.indices.end());
  return mesh;
}

TEST(Enclosure, APieceThatIsInsideOutIsFoundHoweverSmallOrThin) {
  Random random(5);
  for (int i = 0; i < 20; ++i) {
    const std::size_t vertex = random.whole(0, 2000);
    const float gap = i % 2 == 0 ? 1 : 1.2F;
    const glm::vec3 size(1e-3, i % 4 < 2 ? 1e-3 : 0.9, 1e-3);
    EXPECT_TRUE(opening_of(with_speck(vertex, gap, size, false))) << i;
    EXPECT_FALSE(opening_of(with_speck(vertex, gap, size, true))) << i;
  }
}

// A mask that cuts nothing away keeps every back, and so gives the answer.
TEST(Enclosure, LeavingBacksOutChangesNoDepth) {
  Random random(11);
  for (const Mesh& mesh : {globe(), dome(0), dome(1), dome(2), inside_out(globe()), twisted()}) {
    // Mirrored, and with the near plane through it or the eyes inside it.
    for (const double scale : {0.8, 0.9, 0.7, -0.8, -0.9, 2.9, 5.0}) {
      const glm::dmat4 place =
          moved({0, 0, 0}, scale) * rotated(random.number(0, 360), random.point(1));
      const FocalPlane focal_plane{.perspective = std::abs(scale) == 0.9 ? 0 : 1 / 3.0};
      const Rig rig{
          {48, 48},
          {{focal_plane, -0.4F, {-0.5F, 0, 0.5F}}, {focal_plane, 0.3F, {-0.5F, 0, 0.5F}}}};
      const auto depths = [&](AlphaMode mode) {
        ViewImages views(rig.view_size, rig.view_count(), ViewImages::Keeps::depth);
        make_slice_renderer()->draw(
            frame_of({{mesh, {.alpha_mode = mode, .two_sided = true}, place}}), rig, {}, views);
        return views.depths;
      };
      const auto found = depths(AlphaMode::opaque);
      const auto expected = depths(AlphaMode::mask);
      int wrong = 0;
      for (std::size_t view = 0; view < found.size(); ++view) {
        for (std::size_t i = 0; i < found[view].pixels().size(); ++i)
          wrong += std::abs(found[view].pixels()[i] - expected[view].pixels()[i]) > 1e-3F ? 1 : 0;
      }
      EXPECT_EQ(wrong, 0) << scale;
    }
  }
}

}  // namespace
}  // namespace epipole::test
