#include "epipole/shapes.h"

#include <functional>

#include "base/fail.h"
#include "base/geometry.h"

namespace epipole::shapes {
namespace {

void check_length(float length, std::string_view name) {
  if (length > 0 && std::isfinite(length)) return;
  fail("a shape's {} must be positive, not {}", name, length);
}

void check_count(int count, std::string_view name) {
  if (count < 3 || count > 4096) fail("a shape's {} must be from 3 to 4096, not {}", name, count);
}

// The end of a turn equals its start exactly, which closes seams.
glm::vec3 on_circle(float turns, float radius, float y = 0) {
  const double angle = 2 * pi * (turns - std::floor(turns));
  return {radius * std::sin(angle), y, radius * std::cos(angle)};
}

float fraction(int step, int steps) { return static_cast<float>(step) / static_cast<float>(steps); }

// Adds a convex face, whose normals the scene will make.
void add_face(Mesh& mesh, const std::vector<glm::vec3>& corners,
              const std::vector<glm::vec2>& uvs) {
  const auto first = static_cast<std::uint32_t>(mesh.positions.size());
  mesh.positions.insert(mesh.positions.end(), corners.begin(), corners.end());
  mesh.uvs[0].insert(mesh.uvs[0].end(), uvs.begin(), uvs.end());
  for (std::uint32_t i = 2; i < corners.size(); ++i) {
    mesh.indices.insert(mesh.indices.end(), {first, first + i - 1, first + i});
  }
}

// Adds a face that looks up, or down if `y` is negative. `corners` are counter-clockwise from
// above.
void add_cap(Mesh& mesh, std::vector<glm::vec3> corners, float y, float radius) {
  if (y < 0) std::ranges::reverse(corners);
  std::vector<glm::vec2> uvs;
  for (glm::vec3& corner : corners) {
    corner.y = y;
    uvs.push_back(0.5F + glm::vec2(corner.x, y < 0 ? -corner.z : corner.z) / (2 * radius));
  }
  add_face(mesh, corners, uvs);
}

void add_wall(Mesh& mesh, glm::vec3 left, glm::vec3 right, float height) {
  const glm::vec3 half(0, height / 2, 0);
  add_face(mesh, {left - half, right - half, right + half, left + half},
           {{0, 1}, {1, 1}, {1, 0}, {0, 0}});
}

// Returns the corners of a regular polygon, with the middle of one side towards +z.
std::vector<glm::vec3> polygon(int sides, float radius) {
  check_count(sides, "sides");
  check_length(radius, "radius");
  std::vector<glm::vec3> corners(sides);
  for (int i = 0; i < sides; ++i) corners[i] = on_circle(fraction(2 * i - 1, 2 * sides), radius);
  return corners;
}

Mesh extrude(const std::vector<glm::vec3>& outline, float radius, float height) {
  check_length(height, "height");
  Mesh mesh{.crease_angle = 20};
  for (std::size_t i = 0; i < outline.size(); ++i) {
    add_wall(mesh, outline[i], outline[(i + 1) % outline.size()], height);
  }
  for (const float y : {-height / 2, height / 2}) add_cap(mesh, outline, y, radius);
  return mesh;
}

struct ProfilePoint {
  glm::vec2 position;  // x is the distance from the axis, and y is the height.
  glm::vec2 normal;
};

// Turns a profile, given from top to bottom along its outer side, about the y axis.
Mesh revolve(int columns, int rows, const std::function<ProfilePoint(int)>& profile) {
  Mesh mesh;
  for (int row = 0; row <= rows; ++row) {
    const ProfilePoint point = profile(row);
    for (int column = 0; column <= columns; ++column) {
      const float turns = fraction(column, columns);
      mesh.positions.push_back(on_circle(turns, point.position.x, point.position.y));
      mesh.normals.push_back(on_circle(turns, point.normal.x, point.normal.y));
      mesh.uvs[0].emplace_back(turns, fraction(row, rows));
    }
  }
  for (int row = 0; row < rows; ++row) {
    const bool from_pole = profile(row).position.x == 0;
    const bool to_pole = profile(row + 1).position.x == 0;
    for (int column = 0; column < columns; ++column) {
      const auto top = static_cast<std::uint32_t>(row * (columns + 1) + column);
      const auto bottom = top + static_cast<std::uint32_t>(columns) + 1;
      if (!to_pole) mesh.indices.insert(mesh.indices.end(), {top, bottom, bottom + 1});
      if (!from_pole) mesh.indices.insert(mesh.indices.end(), {top, bottom + 1, top + 1});
    }
  }
  return mesh;
}

}  // namespace

Mesh cube(float side) {
  check_length(side, "side");
  const float h = side / 2;
  return extrude({{-h, 0, h}, {h, 0, h}, {h, 0, -h}, {-h, 0, -h}}, h, side);
}

Mesh prism(int sides, float radius, float height) {
  return extrude(polygon(sides, radius), radius, height);
}

Mesh pyramid(int sides, float radius, float height) {
  check_length(height, "height");
  const auto base = polygon(sides, radius);
  const glm::vec3 half(0, height / 2, 0);
  Mesh mesh{.crease_angle = 20};
  for (std::size_t i = 0; i < base.size(); ++i) {
    add_face(mesh, {base[i] - half, base[(i + 1) % base.size()] - half, half},
             {{0, 1}, {1, 1}, {0.5F, 0}});
  }
  add_cap(mesh, base, -half.y, radius);
  return mesh;
}

Mesh torus(float radius, float tube_radius, int rings, int sides) {
  check_length(radius, "radius");
  check_length(tube_radius, "tube radius");
  check_count(rings, "rings");
  check_count(sides, "sides");
  return revolve(rings, sides, [&](int row) {
    const glm::vec3 around = on_circle(fraction(row, sides), 1);
    const glm::vec2 normal(around.x, around.z);
    return ProfilePoint{glm::vec2(radius, 0) + normal * tube_radius, normal};
  });
}

Mesh gear(int teeth, float radius, float thickness) {
  check_count(teeth, "teeth");
  check_length(radius, "radius");
  check_length(thickness, "thickness");
  const float root = radius * std::max(0.6F, 1 - 3.2F / static_cast<float>(teeth));
  const float bore = radius * 0.3F;
  // Each tooth has four corners, at these tenths of its period: root, tip, tip, root.
  constexpr std::array<int, 4> tenths{0, 2, 4, 6};
  const auto corner = [&](int index, bool inner) {
    const int within_tooth = index % 4;
    const float turns = fraction(index / 4 * 10 + tenths[within_tooth], teeth * 10);
    const bool tip = within_tooth == 1 || within_tooth == 2;
    return on_circle(turns, inner ? bore : (tip ? radius : root));
  };

  Mesh mesh{.crease_angle = 20};
  const int count = 4 * teeth;
  for (int i = 0; i < count; ++i) {
    const int next = (i + 1) % count;
    add_wall(mesh, corner(i, false), corner(next, false), thickness);
    add_wall(mesh, corner(next, true), corner(i, true), thickness);
    for (const float y : {-thickness / 2, thickness / 2}) {
      add_cap(mesh, {corner(i, true), corner(i, false), corner(next, false), corner(next, true)}, y,
              radius);
    }
  }
  return mesh;
}

Mesh sphere(float radius, int segments) {
  check_length(radius, "radius");
  check_count(segments, "segments");
  const int rows = (segments + 1) / 2;
  return revolve(segments, rows, [&](int row) {
    const glm::vec3 around = on_circle(fraction(row, 2 * rows), 1);
    const glm::vec2 normal(row == rows ? 0 : around.x, around.z);
    return ProfilePoint{normal * radius, normal};
  });
}

}  // namespace epipole::shapes
