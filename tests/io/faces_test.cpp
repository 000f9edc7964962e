#include <glm/gtc/quaternion.hpp>
#include <random>
#include <regex>

#include "mesh_files.h"

namespace epipole::test {
namespace {

using Outline = std::vector<glm::dvec3>;

std::string one_face(const Outline& outline, int decimals = 6) {
  std::string places;
  std::string face = "f";
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const glm::dvec3& at = outline[i];
    places += fmt::format("v {0:.{3}f} {1:.{3}f} {2:.{3}f}\n", at.x, at.y, at.z, decimals);
    face += fmt::format(" {}", i + 1);
  }
  return places + face;
}

// What its triangles cover, and how much of that faces the given way.
glm::dvec2 areas_of(const Frame& frame, const glm::dvec3& normal) {
  const Mesh& mesh = *frame.draws.at(0).mesh;
  glm::dvec2 areas(0);
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    const auto at = [&](std::size_t k) { return glm::dvec3(mesh.positions[mesh.indices[i + k]]); };
    const glm::dvec3 area = glm::cross(at(1) - at(0), at(2) - at(0)) / 2.0;
    areas += glm::dvec2(glm::length(area), glm::dot(area, normal));
  }
  return areas;
}

// Each step goes `stride` corners on, round a circle of radius 1.
Outline star_outline(int count, int stride) {
  Outline outline;
  for (int i = 0; i < count; ++i)
    outline.push_back(glm::dquat(glm::dvec3(0, 0, 2 * pi * i * stride / count)) *
                      glm::dvec3(1, 0, 0));
  return outline;
}

TEST_F(MeshFiles, TheTrianglesOfAConcaveFaceCoverJustItsArea) {
  std::mt19937 random(7);
  std::uniform_real_distribution<double> part(0, 1);
  for (int round = 0; round < 200; ++round) {
    const int count = 4 + round % 3 * (round % 7);
    std::vector<glm::dvec3> outline;
    std::string places;
    std::string from_zero = std::to_string(count);
    std::string from_one = "f";
    for (int i = 0; i < count; ++i) {
      const double angle = 2 * pi * (i + 0.8 * part(random)) / count;
      outline.push_back(glm::dvec3(std::cos(angle), std::sin(angle), 0) * (0.05 + part(random)));
      places += point_line("", outline.back());
      from_zero += fmt::format(" {}", i);
      from_one += fmt::format(" {}", i + 1);
    }
    double expected = 0;
    for (int i = 0; i < count; ++i) expected += glm::cross(outline[i], outline[(i + 1) % count]).z;
    const Frame frame =
        round % 2 == 0
            ? load("a.obj", std::regex_replace(places, std::regex(".+"), "v $&") + from_one)
            : load("a.ply",
                   fmt::format("ply\nformat ascii 1.0\nelement vertex {}\nproperty float x\n"
                               "property float y\nproperty float z\nelement face 1\n"
                               "property list uchar int vertex_indices\nend_header\n{}{}",
                               count, places, from_zero));
    const Mesh& mesh = *frame.draws.at(0).mesh;
    double area = 0;
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
      const auto at = [&](std::size_t k) { return mesh.positions[mesh.indices[i + k]]; };
      const double own = glm::cross(at(1) - at(0), at(2) - at(0)).z;
      EXPECT_GT(own, 0) << places;
      area += own;
    }
    EXPECT_NEAR(area, expected, 1e-5) << places;
  }
}

TEST_F(MeshFiles, AFaceWithCornersInARowOrAHoleKeepsItsAreaAtAnyTurn) {
  const Outline ell{{0, 0, 0}, {2, 0, 0}, {2, 1, 0}, {1, 1, 0}, {1, 2, 0}, {0, 2, 0}};
  const Outline frame{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}, {3, 3, 0}, {0, 3, 0},
                      {0, 0, 0}, {1, 1, 0}, {1, 2, 0}, {2, 2, 0}, {2, 1, 0}, {1, 1, 0}};
  for (const auto& [shape, area] : {std::pair{ell, 3.0}, {frame, 8.0}}) {
    for (int step = 0; step < 144; ++step) {
      const double tilt = step < 72 ? 0 : step;
      const glm::dquat turn(glm::dvec3(tilt, 0.3 * tilt, glm::radians(5.0 * step)));
      Outline outline = shape;
      for (glm::dvec3& corner : outline) corner = turn * corner;
      const glm::dvec2 areas =
          areas_of(load("a.obj", one_face(outline)), turn * glm::dvec3(0, 0, 1));
      EXPECT_LT(glm::distance(areas, glm::dvec2(area)), 1e-4) << step;
    }
  }
  EXPECT_THAT(warnings, testing::IsEmpty());
}

TEST_F(MeshFiles, ADiscWithRoundedCornersAndAPentagramAreFilled) {
  const auto areas = [&](const std::string& text) {
    return areas_of(load("a.obj", text), {0, 0, 1});
  };
  EXPECT_LT(glm::distance(areas(one_face(star_outline(5000, 1), 3)), glm::dvec2(pi)), 1e-3);
  // Ten triangles, between the tips and the crossings.
  const double inner = std::cos(2 * pi / 5) / std::cos(pi / 5);
  EXPECT_LT(
      glm::distance(areas(one_face(star_outline(5, 2))), glm::dvec2(5 * inner * std::sin(pi / 5))),
      1e-5);
  EXPECT_THAT(warnings, testing::IsEmpty());
}

TEST_F(MeshFiles, ACrossingInAFaceTakesTheTextureCoordinatesOfItsPlace) {
  std::string text =
      std::regex_replace(one_face(star_outline(5, 2)), std::regex("v (.*)\n"), "$&vt $1\n");
  text.replace(text.find('f'), std::string::npos, "f 1/1 2/2 3/3 4/4 5/5");
  const Mesh mesh = *load("a.obj", text).draws.at(0).mesh;
  ASSERT_EQ(mesh.positions.size(), 10);
  for (std::size_t i = 0; i < 10; ++i)
    EXPECT_LT(glm::distance(mesh.uvs[0][i], {mesh.positions[i].x, 1 - mesh.positions[i].y}), 1e-5);
}

TEST_F(MeshFiles, APolygonWithNoAreaOrNoPlaceIsCounted) {
  EXPECT_EQ(load("a.obj", obj() + "v nan 0 0\nf 1 2 3 4 5\nf 1 2 1 2 1\n").triangle_count(), 6);
  EXPECT_THAT(warnings, testing::ElementsAre(HasSubstr("dropped 4")));
}

}  // namespace
}  // namespace epipole::test
