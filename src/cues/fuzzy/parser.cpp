#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cues/fuzzy/rule_base.h"
#include "cues/fuzzy/tokens.h"
#include "epipole/limits.h"

namespace epipole::fuzzy {
namespace {

template <class Named>
std::vector<std::string> names_of(const std::vector<Named>& items) {
  std::vector<std::string> names(items.size());
  std::ranges::transform(items, names.begin(), &Named::name);
  return names;
}

/// Reads a rule base from FCL text, by recursive descent.
class Parser {
 public:
  explicit Parser(std::string_view text) : tokens_(text) {}

  RuleBase run() {
    tokens_.expect("function_block");
    const std::vector<std::string> sections{"var_input", "var_output", "fuzzify",
                                            "defuzzify", "ruleblock",  "end_function_block"};
    if (std::ranges::find(sections, tokens_.peek()) == sections.end()) tokens_.name();
    for (;;) {
      const std::size_t section = tokens_.one_of("section", sections);
      if (section == 5) break;
      std::vector<Variable>& variables = section % 2 == 0 ? base_.inputs : base_.outputs;
      if (section < 2) read_declarations(variables);
      if (section == 2 || section == 3) read_variable(variables, section == 3);
      if (section == 4) read_rule_block();
    }
    if (!tokens_.peek().empty())
      tokens_.fail_expecting("the end of the file, after one function block");
    return std::move(base_);
  }

 private:
  void check_count(std::size_t count, std::size_t limit, std::string_view what) const {
    if (count > limit)
      tokens_.fail_at(tokens_.place(), fmt::format("there are more than {} {}", limit, what));
  }

  template <class Named>
  std::string new_name(const std::vector<Named>& taken) {
    if (std::ranges::find(taken, tokens_.peek(), &Named::name) != taken.end()) {
      tokens_.fail_at(tokens_.place(), fmt::format("'{}' is defined twice", tokens_.peek()));
    }
    check_count(taken.size() + 1, limits::fuzzy_names, "variables or terms");
    return tokens_.name();
  }

  double unit_number() {
    const std::size_t place = tokens_.place();
    const double value = tokens_.number();
    if (value < 0 || value > 1) tokens_.fail_at(place, fmt::format("{} is not from 0 to 1", value));
    return value;
  }

  void read_declarations(std::vector<Variable>& variables) {
    while (!tokens_.accept("end_var")) {
      do {
        const std::string place = tokens_.describe(tokens_.place());
        variables.push_back({new_name(variables), place});
      } while (tokens_.accept(","));
      tokens_.expect(":");
      tokens_.one_of("type", {"real", "lreal", "int"});
      tokens_.expect(";");
    }
  }

  std::vector<double> read_numbers(std::size_t count) {
    std::vector<double> numbers(count);
    for (double& number : numbers) number = tokens_.number();
    return numbers;
  }

  // The named shapes are jFuzzyLogic's and fuzzylite's additions to the standard.
  void read_named_shape(Term& term) {
    const std::size_t shape = tokens_.one_of("shape", {"trian", "trape", "gauss", "gbell", "sigm",
                                                       "triangle", "trapezoid", "gaussian"}) %
                              5;
    const std::size_t place = tokens_.place();
    const std::vector<double> numbers = read_numbers(std::array{3, 4, 2, 3, 2}[shape]);
    if (shape < 2) {
      for (std::size_t i = 0; i < numbers.size(); ++i)
        term.points.emplace_back(numbers[i], i == 0 || i + 1 == numbers.size() ? 0 : 1);
      return;
    }
    term.shape = static_cast<Term::Shape>(shape);
    term.parameters = numbers;
    if (std::abs(numbers[shape == 2 ? 1 : 0]) < 1e-100)
      tokens_.fail_at(place, "this shape's width or slope is 0");
  }

  void read_term(Variable& variable, bool is_output) {
    Term term{new_name(variable.terms)};
    tokens_.expect(":=");
    const std::size_t place = tokens_.place();
    if (tokens_.at_number()) {
      term.shape = Term::Shape::singleton;
      term.parameters = read_numbers(1);
    } else if (tokens_.peek() != "(") {
      read_named_shape(term);
    }
    while (term.parameters.empty() && tokens_.accept("(")) {
      const double x = tokens_.number();
      tokens_.expect(",");
      term.points.emplace_back(x, unit_number());
      check_count(term.points.size(), limits::fuzzy_points, "points in a term");
      tokens_.expect(")");
      tokens_.accept(",");
    }
    if (!std::ranges::is_sorted(term.points, {}, [](const glm::dvec2& point) { return point.x; })) {
      tokens_.fail_at(place, "a term's points must run from left to right");
    }
    const bool singleton = term.shape == Term::Shape::singleton;
    if (is_output && !variable.terms.empty() &&
        singleton != (variable.terms[0].shape == Term::Shape::singleton)) {
      tokens_.fail_at(place, "an output cannot mix singletons with other terms");
    }
    variable.terms.push_back(std::move(term));
  }

  void read_range(Variable& variable) {
    tokens_.expect(":=");
    tokens_.expect("(");
    const std::size_t place = tokens_.place();
    const double least = tokens_.number();
    tokens_.expect("..");
    variable.range = {least, tokens_.number()};
    if (least >= variable.range->y) tokens_.fail_at(place, "this range is empty");
    tokens_.expect(")");
  }

  std::size_t read_choice(std::string_view what, const std::vector<std::string>& names) {
    tokens_.expect(":");
    return tokens_.one_of(what, names);
  }

  Accumulation read_accumulation() {
    return static_cast<Accumulation>(read_choice("accumulation", {"max", "bsum", "nsum"}));
  }

  void read_variable(std::vector<Variable>& variables, bool is_output) {
    Variable& variable =
        variables[tokens_.one_of(is_output ? "output" : "input", names_of(variables))];
    std::vector<std::string> keywords{is_output ? "end_defuzzify" : "end_fuzzify", "term", "range"};
    if (is_output) keywords.insert(keywords.end(), {"method", "accu", "default"});
    while (const std::size_t keyword = tokens_.one_of("keyword", keywords)) {
      if (keyword == 1) read_term(variable, is_output);
      if (keyword == 2) read_range(variable);
      if (keyword == 3)
        variable.defuzzifier =
            static_cast<Defuzzifier>(read_choice("method", {"cog", "cogs", "coa", "lm", "rm"}));
      if (keyword == 4) variable.accumulation = read_accumulation();
      if (keyword == 5) {
        tokens_.expect(":=");
        // Each evaluation stands alone, so "no change" leaves the starting value of 0.
        if (!tokens_.accept("nc")) variable.fallback = tokens_.number();
      }
      tokens_.expect(";");
    }
  }

  void read_factor(std::vector<Step>& steps, int depth) {
    check_count(depth, limits::nesting, "brackets and NOTs within one another");
    bool negated = tokens_.accept("not");
    if (negated) {
      read_factor(steps, depth + 1);
    } else if (tokens_.accept("(")) {
      read_condition(steps, depth + 1);
      tokens_.expect(")");
    } else {
      const std::size_t input = tokens_.one_of("input", names_of(base_.inputs));
      tokens_.expect("is");
      negated = tokens_.accept("not");
      steps.push_back(
          {Step::Kind::test, input, tokens_.one_of("term", names_of(base_.inputs[input].terms))});
    }
    if (negated) steps.push_back({Step::Kind::negation});
  }

  // AND binds more tightly than OR.
  void read_condition(std::vector<Step>& steps, int depth) {
    for (bool first = true; first || tokens_.accept("or"); first = false) {
      read_factor(steps, depth);
      while (tokens_.accept("and")) {
        read_factor(steps, depth);
        steps.push_back({Step::Kind::conjunction});
      }
      if (!first) steps.push_back({Step::Kind::disjunction});
    }
  }

  void read_rule() {
    check_count(base_.rules.size() + 1, limits::fuzzy_rules, "rules");
    tokens_.take();
    tokens_.expect(":");
    const std::size_t place = tokens_.place();
    Rule rule;
    tokens_.expect("if");
    read_condition(rule.condition, 1);
    tokens_.expect("then");
    // As in jFuzzyLogic, a weight holds for all conclusions since the last weight.
    std::size_t weighted = 0;
    do {
      const std::size_t output = tokens_.one_of("output", names_of(base_.outputs));
      tokens_.expect("is");
      rule.conclusions.push_back(
          {output, tokens_.one_of("term", names_of(base_.outputs[output].terms))});
      if (!tokens_.accept("with")) continue;
      for (const double weight = unit_number(); weighted < rule.conclusions.size(); ++weighted)
        rule.conclusions[weighted].weight = weight;
    } while (tokens_.accept(",") || tokens_.accept("and"));
    rule.text = tokens_.text_since(place);
    base_.rules.push_back(std::move(rule));
  }

  void read_rule_block() {
    const std::vector<std::string> keywords{"end_ruleblock", "rule", "and", "or", "act", "accu"};
    if (std::ranges::find(keywords, tokens_.peek()) == keywords.end()) tokens_.take();
    const std::size_t first = base_.rules.size();
    std::optional<Norm> conjunction;
    std::optional<Norm> disjunction;
    std::optional<Accumulation> accumulation;
    bool scales = false;
    while (const std::size_t keyword = tokens_.one_of("keyword", keywords)) {
      if (keyword == 1) read_rule();
      if (keyword == 2)
        conjunction = static_cast<Norm>(read_choice("operator", {"min", "prod", "bdif"}));
      if (keyword == 3)
        disjunction = static_cast<Norm>(read_choice("operator", {"max", "asum", "bsum"}));
      if (keyword == 4) scales = read_choice("activation", {"min", "prod"}) == 1;
      if (keyword == 5) accumulation = read_accumulation();
      // fuzzylite writes no semicolon after a rule.
      if (keyword != 1 || (tokens_.peek() != "rule" && tokens_.peek() != "end_ruleblock"))
        tokens_.expect(";");
    }
    for (Rule& rule : std::span(base_.rules).subspan(first)) {
      rule.conjunction = conjunction.value_or(disjunction.value_or(Norm::min_max));
      rule.disjunction = disjunction.value_or(rule.conjunction);
      rule.scales = scales;
      for (const Conclusion& conclusion : rule.conclusions) {
        if (accumulation) base_.outputs[conclusion.output].accumulation = *accumulation;
      }
    }
  }

  Tokens tokens_;
  RuleBase base_;
};

}  // namespace

RuleBase parse_fcl(std::string_view text) { return Parser(text).run(); }

}  // namespace epipole::fuzzy
