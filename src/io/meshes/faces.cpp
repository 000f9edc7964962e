#include "io/meshes/faces.h"

#include <GL/glu.h>

#include <algorithm>
#include <deque>
#include <memory>

#include "base/fail.h"
#include "base/geometry.h"
#include "epipole/limits.h"
#include "scene/geometry/mesh_repair.h"

namespace epipole {
namespace {

using FaceCorners = std::span<const std::uint32_t>;

glm::dvec3 area_within(const Mesh& mesh, std::uint32_t a, std::uint32_t b, std::uint32_t c) {
  return area_vector(mesh.positions[a], mesh.positions[b], mesh.positions[c]);
}

void add_fan(FaceCorners face, std::size_t hub, Mesh& mesh) {
  for (std::size_t k = hub + 1; k + 1 < hub + face.size(); ++k)
    mesh.indices.insert(mesh.indices.end(), {face[hub], face[k], face[(k + 1) % face.size()]});
}

// Cuts a quad from its first corner, unless only the other diagonal leaves both halves facing one
// way.
void cut_quad(FaceCorners quad, Mesh& mesh) {
  const auto folds_from = [&](std::size_t hub) {
    return glm::dot(area_within(mesh, quad[hub], quad[hub + 1], quad[hub + 2]),
                    area_within(mesh, quad[hub], quad[hub + 2], quad[(hub + 3) % 4])) < 0;
  };
  add_fan(quad, folds_from(0) && !folds_from(1) ? 1 : 0, mesh);
}

// Returns how many edges a plane across each axis meets, on average.
glm::dvec3 edges_abreast(FaceCorners face, const Mesh& mesh) {
  Box bounds;
  glm::dvec3 travel(0);
  for (std::size_t k = 0; k < face.size(); ++k) {
    bounds.add(mesh.positions[face[k]]);
    travel += glm::abs(glm::dvec3(mesh.positions[face[(k + 1) % face.size()]]) -
                       glm::dvec3(mesh.positions[face[k]]));
  }
  return travel / bounds.size();
}

// Triangulates polygons with GLU's sweep, which copes with outlines that touch or cross themselves.
// It needs no OpenGL context.
class PolygonCutter {
 public:
  explicit PolygonCutter(Mesh& mesh) : mesh_(mesh), sweep_(gluNewTess(), gluDeleteTess) {
    if (!sweep_) throw std::bad_alloc();
    gluTessNormal(sweep_.get(), 0, 0, 1);
    gluTessProperty(sweep_.get(), GLU_TESS_WINDING_RULE, GLU_TESS_WINDING_NONZERO);
    listen(GLU_TESS_VERTEX_DATA, take_corner);
    listen(GLU_TESS_COMBINE_DATA, take_meeting);
    // With this callback set, GLU makes no strips or fans.
    listen(
        GLU_TESS_EDGE_FLAG, +[](GLboolean /*is_boundary*/) {});
  }

  void cut(FaceCorners face) {
    check_limit(face.size(), limits::face_corners, "corners of one face");
    glm::dvec3 normal(0);
    glm::dvec3 shadows(0);
    for (std::size_t k = 2; k < face.size(); ++k) {
      const glm::dvec3 area = area_within(mesh_, face[0], face[k - 1], face[k]);
      normal += area;
      shadows += glm::abs(area);
    }
    // The triangles of a face with no area are dropped later, and counted.
    if (!is_finite(normal) || shadows == glm::dvec3(0)) return add_fan(face, 0, mesh_);
    const int axis = shadows.x > std::max(shadows.y, shadows.z) ? 0 : shadows.y > shadows.z ? 1 : 2;
    const int turn = normal[axis] < 0 ? 2 : 1;
    sweep(face, (axis + turn) % 3, (axis + 2 * turn) % 3);
  }

 private:
  template <class Function>
  void listen(GLenum event, Function* function) {
    gluTessCallback(sweep_.get(), event, reinterpret_cast<void (*)()>(function));
  }

  // The face turns from the axis `across` towards `up`.
  void sweep(FaceCorners face, int across, int up) {
    // GLU sweeps along x and searches the edges abreast one by one, so a quarter turn may be
    // quicker.
    const glm::dvec3 abreast = edges_abreast(face, mesh_);
    const bool turns = abreast[across] > abreast[up];
    vertices_.assign(face.begin(), face.end());
    crossings_ = 0;
    gluTessBeginPolygon(sweep_.get(), this);
    gluTessBeginContour(sweep_.get());
    for (std::uint32_t& vertex : vertices_) {
      const glm::vec3& position = mesh_.positions[vertex];
      std::array<double, 3> place{position[across], position[up], 0};
      if (turns) place = {place[1], -place[0], 0};
      gluTessVertex(sweep_.get(), place.data(), &vertex);
    }
    gluTessEndContour(sweep_.get());
    gluTessEndPolygon(sweep_.get());
  }

  static void take_corner(const std::uint32_t* vertex, PolygonCutter* self) {
    std::vector<std::uint32_t>& indices = self->mesh_.indices;
    indices.push_back(*vertex);
    if (indices.size() % 3 != 0) return;
    // Corners in a row are no fault of the file's.
    if (!is_sound(self->mesh_, indices.size() - 3)) indices.resize(indices.size() - 3);
  }

  // GLU calls this where two corners meet, or where two edges cross and so give four ends.
  static void take_meeting(const double* /*place*/, std::uint32_t* const* ends,
                           const float* weights, std::uint32_t** vertex, PolygonCutter* self) {
    *vertex = ends[0];
    if (ends[2] == nullptr) return;
    // Only an exception stops GLU, which then never frees what it has made of this face.
    check_limit(++self->crossings_, limits::face_corners, "crossings in the outline of one face");
    *vertex = &self->vertices_.emplace_back(self->mesh_.positions.size());
    for_each_attribute(self->mesh_, [&]<class Value>(std::vector<Value>& values) {
      Value mixed = values[*ends[0]];
      for (int k = 1; k < 4; ++k) mixed += (values[*ends[k]] - values[*ends[0]]) * weights[k];
      values.push_back(mixed);
    });
  }

  Mesh& mesh_;
  std::unique_ptr<GLUtesselator, decltype(&gluDeleteTess)> sweep_;
  // GLU keeps pointers to these.
  std::deque<std::uint32_t> vertices_;
  std::size_t crossings_ = 0;
};

}  // namespace

void triangulate(Faces faces, Mesh& mesh) {
  if (faces.corners.size() == 3 * faces.sizes.size()) {
    mesh.indices = std::move(faces.corners);
    return;
  }
  mesh.indices.reserve(3 * (faces.corners.size() - 2 * faces.sizes.size()));
  PolygonCutter cutter(mesh);
  FaceCorners rest = faces.corners;
  for (const std::uint32_t size : faces.sizes) {
    const FaceCorners face = rest.first(size);
    rest = rest.subspan(size);
    if (size == 3) add_fan(face, 0, mesh);
    if (size == 4) cut_quad(face, mesh);
    if (size > 4) cutter.cut(face);
  }
}

}  // namespace epipole
