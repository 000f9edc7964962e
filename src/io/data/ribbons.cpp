#include "io/data/ribbons.h"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "base/fail.h"
#include "base/geometry.h"
#include "epipole/limits.h"

namespace epipole {
namespace {

double distance_between(const Atom& a, const Atom& b) {
  return glm::distance(glm::make_vec3(a.position.data()), glm::make_vec3(b.position.data()));
}

/// Describes the ribbon at one residue. Sizes are half of its width and thickness, in ångströms.
struct RibbonKnot {
  glm::vec3 position;
  glm::vec3 side{1, 0, 0};
  glm::vec2 size{0.3F};
  bool has_arrow = false;
};

std::vector<RibbonKnot> knots_of(const Trace& trace, const std::vector<Atom>& atoms,
                                 const Mesh& points) {
  using enum SecondaryStructure;
  const auto at = [&](std::size_t i) { return points.positions[trace[i]]; };
  const auto kind_of = [&](std::size_t i) {
    return i < trace.size() ? atoms[trace[i]].structure : coil;
  };
  std::vector<RibbonKnot> knots;
  knots.reserve(trace.size());
  for (std::size_t i = 0; i < trace.size(); ++i) {
    const std::size_t inner = std::clamp<std::size_t>(i, 1, trace.size() - 2);
    // A ribbon is widest across the plane in which its trace bends.
    RibbonKnot knot{at(i), glm::cross(at(inner) - at(inner - 1), at(inner + 1) - at(inner))};
    knot.side /= glm::length(knot.side) + 1e-6F;
    if (i > 0 && glm::dot(knot.side, knots.back().side) < 0) knot.side = -knot.side;
    if (atoms[trace[i]].role == AtomRole::sugar_carbon) knot.size = glm::vec2(0.8F);
    if (kind_of(i) == helix) knot.size = {1.25F, 0.28F};
    if (kind_of(i) == strand) {
      // This smooths away a strand's pleats.
      if (i == inner) knot.position = (at(i - 1) + 2.0F * at(i) + at(i + 1)) / 4.0F;
      if (kind_of(i + 1) == strand) knot.size = {1.05F, 0.28F};
      knot.has_arrow = kind_of(i + 1) == strand && kind_of(i + 2) != strand;
    }
    knots.push_back(knot);
  }
  return knots;
}

/// Joins rings of vertices into tubes of elliptical section.
class RibbonBuilder {
 public:
  explicit RibbonBuilder(int sides) : sides_(sides) {}

  /// Adds the ring at `part` of the way from knot i to the next, on a Catmull-Rom spline.
  void add_ring(const std::vector<RibbonKnot>& knots, std::size_t i, float part, glm::vec2 size,
                const glm::vec4& colour, bool joins) {
    const glm::vec3 from = knots[i].position;
    const glm::vec3 way = knots[i + 1].position - from;
    const glm::vec3 first = i > 0 ? (from + way - knots[i - 1].position) / 2.0F : way;
    const glm::vec3 last = i + 2 < knots.size() ? (knots[i + 2].position - from) / 2.0F : way;
    const glm::vec3 square = 3.0F * way - 2.0F * first - last;
    const glm::vec3 cube = first + last - 2.0F * way;
    const glm::vec3 centre = from + part * (first + part * (square + part * cube));
    const glm::mat3 axes = axes_facing(first + part * (2.0F * square + 3 * part * cube) + 1e-6F,
                                       glm::mix(knots[i].side, knots[i + 1].side, part) + 1e-6F);
    const auto start = static_cast<std::uint32_t>(mesh.positions.size());
    for (std::uint32_t k = 0; k < sides_; ++k) {
      const glm::vec2 round(std::cos(2 * pi * k / sides_), std::sin(2 * pi * k / sides_));
      mesh.positions.push_back(centre + axes * glm::vec3(round * glm::vec2(size.y, size.x), 0));
      mesh.normals.push_back(axes * glm::normalize(glm::vec3(round * size, 0)));
      mesh.colours.push_back(colour);
      const std::uint32_t a = start + k;
      const std::uint32_t b = start + (k + 1) % sides_;
      if (joins)
        mesh.indices.insert(mesh.indices.end(), {a - sides_, b - sides_, b, a - sides_, b, a});
    }
  }

  Mesh mesh;

 private:
  std::uint32_t sides_;
};

}  // namespace

std::vector<Trace> traces_of(const std::vector<Atom>& atoms) {
  std::vector<Trace> traces;
  for (std::uint32_t i = 0; i < atoms.size(); ++i) {
    const Atom& atom = atoms[i];
    if (atom.role != AtomRole::alpha_carbon && atom.role != AtomRole::sugar_carbon) continue;
    const Atom* const last = traces.empty() ? nullptr : &atoms[traces.back().back()];
    if (last == nullptr || last->chain != atom.chain || last->role != atom.role ||
        !(distance_between(*last, atom) < (atom.role == AtomRole::alpha_carbon ? 4.4 : 8.5)))
      traces.emplace_back();
    traces.back().push_back(i);
  }
  std::erase_if(traces, [](const Trace& trace) { return trace.size() < 4; });
  return traces;
}

void assign_secondary_structure(const Trace& trace, std::vector<Atom>& atoms) {
  // The distances are those between residues that are two, three and four apart.
  const auto fits = [&](std::size_t middle, const std::array<double, 3>& distances,
                        double tolerance) {
    for (std::size_t from = middle - 2; from <= middle; ++from) {
      for (std::size_t to = from + 2; to <= middle + 2; ++to) {
        if (std::abs(distance_between(atoms[trace[from]], atoms[trace[to]]) -
                     distances[to - from - 2]) >= tolerance)
          return false;
      }
    }
    return true;
  };
  using enum SecondaryStructure;
  std::vector kinds(trace.size(), coil);
  for (std::size_t i = 2; i + 2 < trace.size(); ++i)
    kinds[i] = fits(i, {5.45, 5.18, 6.37}, 2.1) ? helix
               : fits(i, {6.1, 10.4, 13}, 1.42) ? strand
                                                : coil;
  // One residue by itself makes neither.
  for (std::size_t i = 1; i + 1 < trace.size(); ++i) {
    if (kinds[i] == kinds[i - 1] || kinds[i] == kinds[i + 1]) atoms[trace[i]].structure = kinds[i];
  }
}

Mesh ribbons_of(const std::vector<Trace>& traces, const std::vector<Atom>& atoms,
                const Mesh& points) {
  std::size_t residues = 0;
  for (const Trace& trace : traces) residues += trace.size();
  // In a large assembly, each residue covers only a pixel or two.
  const auto [steps, sides] = residues < 2000     ? std::pair(6, 10)
                              : residues < 20'000 ? std::pair(3, 6)
                                                  : std::pair(1, 4);
  check_limit(2 * residues * (steps + 1) * sides, limits::triangles, "triangles in its ribbons");
  RibbonBuilder builder(sides);
  for (const Trace& trace : traces) {
    const std::vector<RibbonKnot> knots = knots_of(trace, atoms, points);
    const auto colour_of = [&](std::size_t i) {
      return points.colours.empty() ? glm::vec4(1) : points.colours[trace[i]];
    };
    const glm::vec2 tip(0.01F);
    builder.add_ring(knots, 0, 0, tip, colour_of(0), false);
    for (std::size_t i = 0; i + 1 < knots.size(); ++i) {
      const RibbonKnot& knot = knots[i];
      if (knot.has_arrow) builder.add_ring(knots, i, 0, knot.size, colour_of(i), true);
      const glm::vec2 size = knot.has_arrow ? glm::vec2(1.8F, 0.3F) : knot.size;
      for (int step = 0; step < steps; ++step) {
        const float part = static_cast<float>(step) / static_cast<float>(steps);
        builder.add_ring(knots, i, part, glm::mix(size, knots[i + 1].size, part),
                         colour_of(part < 0.5F ? i : i + 1), true);
      }
    }
    for (const glm::vec2 size : {knots.back().size, tip})
      builder.add_ring(knots, knots.size() - 2, 1, size, colour_of(knots.size() - 1), true);
  }
  return std::move(builder.mesh);
}

}  // namespace epipole
