#pragma once

// These types hold a Mamdani fuzzy system, as IEC 61131-7's Fuzzy Control Language describes one.

#include <glm/vec2.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace epipole::fuzzy {

/// A term is a named fuzzy set, which gives each value of a variable a degree from 0 to 1.
struct Term {
  enum class Shape : std::uint8_t { polyline, singleton, gaussian, bell, sigmoid };

  std::string name;
  Shape shape = Shape::polyline;
  /// These are a polyline's (x, degree), from left to right. It stays level beyond its ends.
  std::vector<glm::dvec2> points{};
  /// These are the other shapes' numbers, in the order that FCL gives them.
  std::vector<double> parameters{};

  [[nodiscard]] double degree(double x) const;
};

enum class Accumulation : std::uint8_t { maximum, bounded_sum, normalised_sum };
enum class Defuzzifier : std::uint8_t { gravity, singletons, area, leftmost, rightmost };

/// Describes an input or an output, with its terms.
struct Variable {
  std::string name;  ///< All names here are in lower case.
  /// Messages give this as the place of the declaration.
  std::string place{};
  std::vector<Term> terms{};
  std::optional<glm::dvec2> range{};
  // The rest applies only to outputs.
  Accumulation accumulation = Accumulation::maximum;
  Defuzzifier defuzzifier = Defuzzifier::gravity;
  double fallback = 0;  ///< This is the result when no rule fires.
};

/// Names a pair of AND and OR operators that obey De Morgan's laws.
enum class Norm : std::uint8_t { min_max, product_sum, bounded };

/// Holds one step of a condition, whose steps are in postfix order.
struct Step {
  enum class Kind : std::uint8_t { test, negation, conjunction, disjunction };

  Kind kind = Kind::test;
  std::size_t input = 0;
  std::size_t term = 0;
};

/// Names the term of an output that a rule activates.
struct Conclusion {
  std::size_t output = 0;
  std::size_t term = 0;
  double weight = 1;
};

/// A rule draws its conclusions to the degree that its condition holds.
struct Rule {
  std::string text;
  std::vector<Step> condition{};
  std::vector<Conclusion> conclusions{};
  Norm conjunction = Norm::min_max;
  Norm disjunction = Norm::min_max;
  /// This is true if the rule's degree scales the output's term, rather than clipping it.
  bool scales = false;
};

/// Holds the variables and rules of one function block.
struct RuleBase {
  std::vector<Variable> inputs;
  std::vector<Variable> outputs;
  std::vector<Rule> rules;
};

/// Reads one function block. Keywords and names may be in any letter case.
/// An Error names the line and column.
RuleBase parse_fcl(std::string_view text);

/// Records that a rule has fired for a term, and how strongly.
struct Activation {
  const Rule* rule;
  const Term* term;
  double degree;
};

/// Returns the rules that fire for one output. `inputs` are in the order of their declaration.
std::vector<Activation> activate(const RuleBase& rules, std::size_t output,
                                 std::span<const double> inputs);

/// Returns an output's value. It is exact for polylines and singletons, and follows curved terms in
/// 1,000 straight steps.
double defuzzify(const Variable& output, std::span<const Activation> activations);

}  // namespace epipole::fuzzy
