#include <algorithm>
#include <cmath>

#include "cues/fuzzy/rule_base.h"

namespace epipole::fuzzy {
namespace {

double both(Norm norm, double a, double b) {
  if (norm == Norm::min_max) return std::min(a, b);
  return norm == Norm::product_sum ? a * b : std::max(0.0, a + b - 1);
}

double truth_of(const Rule& rule, const RuleBase& rules, std::span<const double> inputs,
                std::vector<double>& stack) {
  stack.clear();
  for (const Step& step : rule.condition) {
    if (step.kind == Step::Kind::test) {
      stack.push_back(rules.inputs[step.input].terms[step.term].degree(inputs[step.input]));
    } else if (step.kind == Step::Kind::negation) {
      stack.back() = 1 - stack.back();
    } else {
      const double right = stack.back();
      stack.pop_back();
      stack.back() = step.kind == Step::Kind::conjunction
                         ? both(rule.conjunction, stack.back(), right)
                         : 1 - both(rule.disjunction, 1 - stack.back(), 1 - right);
    }
  }
  return stack.back();
}

// On an upright edge, the higher end counts.
double polyline_degree(const std::vector<glm::dvec2>& points, double x) {
  const auto on =
      std::ranges::equal_range(points, x, {}, [](const glm::dvec2& point) { return point.x; });
  if (!on.empty())
    return std::ranges::max(on, {}, [](const glm::dvec2& point) { return point.y; }).y;
  if (on.begin() == points.begin()) return points.front().y;
  if (on.begin() == points.end()) return points.back().y;
  const glm::dvec2 left = *(on.begin() - 1);
  const glm::dvec2 right = *on.begin();
  return std::lerp(left.y, right.y, (x - left.x) / (right.x - left.x));
}

}  // namespace

double Term::degree(double x) const {
  const std::vector<double>& p = parameters;
  switch (shape) {
    case Shape::singleton:
      return std::abs(x - p[0]) < 1e-9 ? 1 : 0;
    case Shape::gaussian:
      return std::exp(-(x - p[0]) * (x - p[0]) / (2 * p[1] * p[1]));
    case Shape::bell:
      return 1 / (1 + std::pow(std::abs((x - p[2]) / p[0]), 2 * p[1]));
    case Shape::sigmoid:
      return 1 / (1 + std::exp(-p[0] * (x - p[1])));
    default:
      return polyline_degree(points, x);
  }
}

std::vector<Activation> activate(const RuleBase& rules, std::size_t output,
                                 std::span<const double> inputs) {
  std::vector<Activation> activations;
  std::vector<double> stack;
  for (const Rule& rule : rules.rules) {
    for (const Conclusion& conclusion : rule.conclusions) {
      if (conclusion.output != output) continue;
      const double degree = truth_of(rule, rules, inputs, stack) * conclusion.weight;
      if (degree > 1e-12)
        activations.push_back({&rule, &rules.outputs[output].terms[conclusion.term], degree});
    }
  }
  return activations;
}

}  // namespace epipole::fuzzy
