#include <algorithm>
#include <cmath>
#include <map>

#include "cues/fuzzy/rule_base.h"

namespace epipole::fuzzy {
namespace {

// A piece is a stretch over which the accumulated degree is straight. It holds (x, degree) at both
// ends.
struct Piece {
  glm::dvec2 left;
  glm::dvec2 right;

  [[nodiscard]] double width() const { return right.x - left.x; }
  [[nodiscard]] double area() const { return width() * (left.y + right.y) / 2; }
};

glm::dvec2 support_of(const Term& term) {
  const std::vector<double>& p = term.parameters;
  const auto around = [](double centre, double reach) {
    return glm::dvec2(centre - std::abs(reach), centre + std::abs(reach));
  };
  switch (term.shape) {
    case Term::Shape::singleton:
      return around(p[0], 0);
    case Term::Shape::gaussian:
      return around(p[0], 4 * p[1]);
    case Term::Shape::bell:
      return around(p[2], 4 * p[0]);
    case Term::Shape::sigmoid:
      return around(p[1], 9 / p[0]);
    default:
      return {term.points.front().x, term.points.back().x};
  }
}

glm::dvec2 range_of(const Variable& output) {
  glm::dvec2 range = support_of(output.terms.front());
  for (const Term& term : output.terms)
    range = {std::min(range.x, support_of(term).x), std::max(range.y, support_of(term).y)};
  return output.range.value_or(range);
}

double accumulated(Accumulation accumulation, double a, double b) {
  if (accumulation == Accumulation::maximum) return std::max(a, b);
  // Normalising a sum changes no defuzzifier's result.
  return accumulation == Accumulation::bounded_sum ? std::min(a + b, 1.0) : a + b;
}

// Returns sorted values of x, such that each activated term is straight between any two neighbours.
std::vector<double> corners_of(std::span<const Activation> activations, glm::dvec2 range) {
  std::vector<double> xs{range.x, range.y};
  bool curved = false;
  for (const Activation& activation : activations) {
    const auto& points = activation.term->points;
    curved = curved || points.empty();
    for (std::size_t i = 0; i < points.size(); ++i) {
      xs.push_back(points[i].x);
      if (i == 0 || (points[i - 1].y < activation.degree) == (points[i].y < activation.degree))
        continue;
      xs.push_back(
          std::lerp(points[i - 1].x, points[i].x,
                    (activation.degree - points[i - 1].y) / (points[i].y - points[i - 1].y)));
    }
  }
  for (int i = 1; curved && i < 1000; ++i) xs.push_back(std::lerp(range.x, range.y, i / 1000.0));
  for (double& x : xs) x = std::clamp(x, range.x, range.y);
  std::ranges::sort(xs);
  xs.erase(std::ranges::unique(xs).begin(), xs.end());
  return xs;
}

// `lines` hold each activated term's degree at the two ends of a stretch. Returns the parts of the
// way along it at which their accumulation may bend, with 0 and 1.
std::vector<double> bends_of(const std::vector<glm::dvec2>& lines, Accumulation accumulation) {
  std::vector<double> bends{0, 1};
  const auto add_zero_of = [&](glm::dvec2 line) {
    if (line.x * line.y < 0) bends.push_back(line.x / (line.x - line.y));
  };
  glm::dvec2 sum{0};
  for (std::size_t i = 0; i < lines.size(); ++i) {
    sum += lines[i];
    for (std::size_t j = 0; j < i && accumulation == Accumulation::maximum; ++j)
      add_zero_of(lines[i] - lines[j]);
  }
  if (accumulation == Accumulation::bounded_sum) add_zero_of(sum - 1.0);
  std::ranges::sort(bends);
  return bends;
}

std::vector<Piece> outline(const Variable& output, std::span<const Activation> activations) {
  const std::vector<double> xs = corners_of(activations, range_of(output));
  std::vector<Piece> pieces;
  std::vector<glm::dvec2> lines;
  for (std::size_t i = 1; i < xs.size(); ++i) {
    lines.clear();
    for (const Activation& activation : activations) {
      const auto at = [&](double part) {
        const double degree = activation.term->degree(std::lerp(xs[i - 1], xs[i], part));
        return activation.rule->scales ? degree * activation.degree
                                       : std::min(degree, activation.degree);
      };
      // The degree is measured inside the stretch, since a term may jump at either end.
      const double a = at(0.25);
      const double b = at(0.75);
      if (a + b > 0) lines.emplace_back(1.5 * a - 0.5 * b, 1.5 * b - 0.5 * a);
    }
    const auto point = [&](double part) {
      double degree = 0;
      for (const glm::dvec2& line : lines)
        degree = accumulated(output.accumulation, degree, std::lerp(line.x, line.y, part));
      return glm::dvec2(std::lerp(xs[i - 1], xs[i], part), degree);
    };
    const std::vector<double> bends = bends_of(lines, output.accumulation);
    for (std::size_t k = 1; k < bends.size(); ++k)
      pieces.push_back({point(bends[k - 1]), point(bends[k])});
  }
  return pieces;
}

double outermost_maximum(const std::vector<glm::dvec2>& points, bool leftmost) {
  double highest = 0;
  for (const glm::dvec2& point : points) highest = std::max(highest, point.y);
  const auto on_top = [&](const glm::dvec2& point) { return point.y > highest - 1e-9; };
  return leftmost ? std::ranges::find_if(points, on_top)->x
                  : std::ranges::find_if(points.rbegin(), points.rend(), on_top)->x;
}

double halve_area(const std::vector<Piece>& pieces, double half) {
  for (const Piece& piece : pieces) {
    if (piece.area() >= half) {
      const double slope = (piece.right.y - piece.left.y) / piece.width();
      return piece.left.x +
             2 * half /
                 (piece.left.y +
                  std::sqrt(std::max(piece.left.y * piece.left.y + 2 * slope * half, 0.0)));
    }
    half -= piece.area();
  }
  return pieces.back().right.x;
}

double defuzzify_singletons(const Variable& output, std::span<const Activation> activations) {
  std::map<double, double> degrees;
  for (const Activation& activation : activations) {
    double& degree = degrees[activation.term->parameters[0]];
    degree = accumulated(output.accumulation, degree, activation.degree);
  }
  std::vector<glm::dvec2> points;
  glm::dvec2 sums{0};
  for (const auto& [x, degree] : degrees) {
    points.emplace_back(x, degree);
    sums += glm::dvec2(x * degree, degree);
  }
  if (output.defuzzifier < Defuzzifier::leftmost) return sums.x / sums.y;
  return outermost_maximum(points, output.defuzzifier == Defuzzifier::leftmost);
}

// Under a maximum, only a term's strongest activation of each kind matters.
std::vector<Activation> strongest(std::span<const Activation> activations) {
  std::vector<Activation> kept;
  for (const Activation& activation : activations) {
    const auto same = std::ranges::find_if(kept, [&](const Activation& other) {
      return other.term == activation.term && other.rule->scales == activation.rule->scales;
    });
    if (same == kept.end()) {
      kept.push_back(activation);
    } else {
      same->degree = std::max(same->degree, activation.degree);
    }
  }
  return kept;
}

}  // namespace

double defuzzify(const Variable& output, std::span<const Activation> activations) {
  if (activations.empty()) return output.fallback;
  if (output.terms.front().shape == Term::Shape::singleton)
    return defuzzify_singletons(output, activations);
  const std::vector<Piece> pieces = output.accumulation == Accumulation::maximum
                                        ? outline(output, strongest(activations))
                                        : outline(output, activations);
  double area = 0;
  double moment = 0;
  std::vector<glm::dvec2> points;
  for (const auto& piece : pieces) {
    const auto& [left, right] = piece;
    area += piece.area();
    moment +=
        piece.width() * (left.x * (2 * left.y + right.y) + right.x * (left.y + 2 * right.y)) / 6;
    points.insert(points.end(), {left, right});
  }
  if (!(area > 0)) return output.fallback;
  if (output.defuzzifier == Defuzzifier::area) return halve_area(pieces, area / 2);
  if (output.defuzzifier < Defuzzifier::leftmost) return moment / area;
  return outermost_maximum(points, output.defuzzifier == Defuzzifier::leftmost);
}

}  // namespace epipole::fuzzy
