#pragma once

// A Mamdani fuzzy system, as IEC 61131-7's Fuzzy Control Language describes one.

#include <glm/vec2.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace epipole::fuzzy {

struct Term {
  enum class Shape : std::uint8_t { polyline, singleton, gaussian, bell, sigmoid };

  std::string name;
  Shape shape = Shape::polyline;
  /// A polyline's (x, degree), from left to right. It stays level beyond its ends.
  std::vector<glm::dvec2> points{};
  /// The other shapes' numbers, in the order that FCL gives them.
  std::vector<double> parameters{};

  [[nodiscard]] double degree(double x) const;
};

enum class Accumulation : std::uint8_t { maximum, bounded_sum, normalised_sum };
enum class Defuzzifier : std::uint8_t { gravity, singletons, area, leftmost, rightmost };

struct Variable {
  std::string name;  ///< In lower case, like all names here.
  /// Of its declaration, for messages.
  std::string place{};
  std::vector<Term> terms{};
  std::optional<glm::dvec2> range{};
  // For outputs only.
  Accumulation accumulation = Accumulation::maximum;
  Defuzzifier defuzzifier = Defuzzifier::gravity;
  double fallback = 0;  ///< The result when no rule fires.
};

/// A pair of AND and OR operators that obey De Morgan's laws.
enum class Norm : std::uint8_t { min_max, product_sum, bounded };

/// One step of a condition, in postfix order.
struct Step {
  enum class Kind : std::uint8_t { test, negation, conjunction, disjunction };

  Kind kind = Kind::test;
  std::size_t input = 0;
  std::size_t term = 0;
};

struct Conclusion {
  std::size_t output = 0;
  std::size_t term = 0;
  double weight = 1;
};

struct Rule {
  std::string text;
  std::vector<Step> condition{};
  std::vector<Conclusion> conclusions{};
  Norm conjunction = Norm::min_max;
  Norm disjunction = Norm::min_max;
  /// Whether its degree scales the output's term, rather than clipping it.
  bool scales = false;
};

struct RuleBase {
  std::vector<Variable> inputs;
  std::vector<Variable> outputs;
  std::vector<Rule> rules;
};

/// Reads one function block. Keywords and names may be in any letter case.
/// An Error names the line and column.
RuleBase parse_fcl(std::string_view text);

struct Activation {
  const Rule* rule;
  const Term* term;
  double degree;
};

/// The rules that fire for one output. `inputs` are in the order of their declaration.
std::vector<Activation> activate(const RuleBase& rules, std::size_t output,
                                 std::span<const double> inputs);

/// Exact for polylines and singletons. Curved terms are followed in 1,000 straight steps.
double defuzzify(const Variable& output, std::span<const Activation> activations);

}  // namespace epipole::fuzzy
