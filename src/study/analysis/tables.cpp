#include "study/analysis/tables.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.h"
#include "study/design/protocol.h"

namespace epipole::study {
namespace {

std::string figure(std::optional<double> value, int decimals = 2) {
  if (!value) return "-";
  // What rounds to zero has no sign.
  return fmt::format("{:.{}f}", std::abs(*value) < 0.5 * std::pow(10, -decimals) ? 0 : *value,
                     decimals);
}

std::string span(const std::optional<Interval>& interval) {
  return interval ? fmt::format("{:.2f} to {:.2f}", interval->low, interval->high) : "-";
}

std::string chance(std::optional<double> p) { return p && *p < 1e-4 ? "<0.0001" : figure(p, 4); }

Printed counts_of(const BlockResult& block, const TestOptions& options) {
  const bool paired = block.kind == Kind::side_by_side;
  Printed table{
      fmt::format("Borg's test: is it judged real more often than {:g}% of the time? That is no "
                  "comparison with a real object.",
                  100 * options.null_probability),
      fmt::format(
          "How often {} was judged real, with the test of Borg, Paprocki and Madsen. That is a "
          "one-sided binomial test against p = {} at the level {}. They call what passes it "
          "perceived as real, but it may still be easy to tell from a real object.",
          paired ? "the virtual object" : "each scene", options.null_probability, options.alpha),
      {{"Condition", "Judged real", "Total", "95% CI of share", "Critical", "p",
        "Passes Borg's test"}}};
  for (const ConditionResult& c : block.conditions) {
    table.rows.push_back({c.condition, c.answers > 0 ? std::to_string(c.judged_real) : "-",
                          std::to_string(c.answers), span(c.interval),
                          c.critical ? std::to_string(*c.critical) : "-", chance(c.p),
                          !c.critical        ? "-"
                          : c.perceived_real ? "yes"
                                             : "no"});
    table.is_significant.push_back(c.perceived_real);
  }
  return table;
}

const char* word_for(Discrimination::Verdict verdict) {
  return std::array{"undecided", "told apart", "cannot be told"}[static_cast<std::size_t>(verdict)];
}

Printed sensitivities_of(const BlockResult& block, const TestOptions& options) {
  Printed table{"",
                "",
                {{"Condition", "d\u2032", "95% CI", "Criterion", "95% CI", "p, Holm", "p, alike",
                  "Verdict"}}};
  std::string control;
  for (const ConditionResult& c : block.conditions) {
    if (!c.discrimination) continue;
    const Discrimination& d = *c.discrimination;
    control = d.control.empty() ? "the real object beside it" : "'" + d.control + "'";
    table.rows.push_back({c.condition, figure(d.d_prime), span(d.interval), figure(d.criterion),
                          span(d.criterion_interval), chance(d.corrected_p),
                          chance(d.equivalence_p), word_for(d.verdict)});
    table.is_significant.push_back(d.verdict != Discrimination::Verdict::undecided);
  }
  table.title = fmt::format("Can it be told from {}?", control);
  table.caption = fmt::format(
      "{} It is told apart if the sensitivity d\u2032 differs from 0, after Holm's correction. It "
      "cannot be told if two one-sided tests put d\u2032 within {} of 0, which is the column 'p, "
      "alike'. The level is {}, and "
      "errors are clustered by participant.",
      table.title, options.margin, options.alpha);
  return table;
}

std::string level(std::optional<double> value) {
  return value && std::isfinite(*value) && *value > 0 ? fmt::format("{:.3g}", *value) : "-";
}

std::string levels(const Interval& interval) {
  return level(interval.low) + " to " + level(interval.high);
}

std::array<Printed, 2> thresholds_of(const BlockResult& block) {
  Printed means{
      "Thresholds for 74% right answers",
      "The geometric mean of N participants' thresholds, at which 74% of their answers are right.",
      {{"Condition", "N", "Answers", "Threshold", "95% CI"}}};
  Printed fits{"Each participant's fit",
               "Each participant's psychometric function, by maximum likelihood. The spread is in "
               "natural logarithms of the level.",
               {{"Condition", "Participant", "Answers", "Threshold", "95% CI", "Spread"}}};
  for (const ConditionResult& c : block.conditions) {
    means.rows.push_back({c.condition, std::to_string(c.scores.size()), std::to_string(c.answers),
                          level(c.mean), c.interval ? levels(*c.interval) : "-"});
    for (const PsychometricFit& fit : c.fits) {
      fits.rows.push_back({c.condition, one_line(fit.participant), std::to_string(fit.trials),
                           level(fit.threshold), fit.threshold ? levels(fit.interval) : "-",
                           fit.threshold ? figure(fit.spread) : "-"});
    }
  }
  means.is_significant.resize(means.rows.size() - 1);
  fits.is_significant.resize(fits.rows.size() - 1);
  return {means, fits};
}

Printed means_of(const BlockResult& block) {
  const bool depth = block.kind == Kind::depth;
  Printed table{"",
                fmt::format("Means and intervals are over the N participants' own mean {}s. "
                            "Reliability is one over the variance of all {}s.",
                            depth ? "absolute error" : "rating", depth ? "error" : "rating"),
                {{"Condition", "N", "Answers", depth ? "Mean error" : "Mean rating", "95% CI",
                  "Reliability"}}};
  if (depth) table.rows[0].insert(table.rows[0].end(), {"RMS error", "RMS, % of range", "Bias"});
  for (const ConditionResult& c : block.conditions) {
    auto& row = table.rows.emplace_back(std::vector{
        c.condition, std::to_string(c.participants), std::to_string(c.answers), figure(c.mean),
        span(c.interval), c.reliability ? fmt::format("{:#.3g}", *c.reliability) : "-"});
    if (depth)
      row.insert(row.end(), {figure(c.rms_error), figure(c.rms_percent, 1), figure(c.bias)});
    table.is_significant.push_back(false);
  }
  return table;
}

Printed tests_of(const BlockResult& block, const TestOptions& options) {
  const char* const scale = block.kind == Kind::threshold
                                ? " Differences are of the thresholds' natural logarithms."
                                : "";
  Printed table{std::string(trim(scale)),
                fmt::format("Two-sided paired t-tests by participant. Holm's correction is over "
                            "this table, and the level is {}.{}",
                            options.alpha, scale),
                {{"Comparison", "Difference", "95% CI", "t", "df", "p", "p, Holm", "Significant"}}};
  for (const Comparison& c : block.comparisons) {
    const bool significant = c.corrected_p.value_or(1) < options.alpha;
    table.rows.push_back({c.first + " \u2212 " + c.second, figure(c.difference), span(c.interval),
                          figure(c.t), c.t ? std::to_string(c.pairs - 1) : "-", chance(c.p),
                          chance(c.corrected_p),
                          !c.p          ? "-"
                          : significant ? "yes"
                                        : "no"});
    table.is_significant.push_back(significant);
  }
  return table;
}

std::string aligned(const Printed& table) {
  std::vector<std::size_t> widths(table.rows[0].size());
  for (const auto& row : table.rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string out = table.title.empty() ? "" : one_line(table.title) + '\n';
  for (const auto& row : table.rows) {
    out += fmt::format("{:<{}}", one_line(row[0]), widths[0]);
    for (std::size_t i = 1; i < row.size(); ++i) out += fmt::format("  {:>{}}", row[i], widths[i]);
    out += '\n';
  }
  return out;
}

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

Json or_null(const std::optional<Interval>& interval) {
  return interval ? Json{interval->low, interval->high} : Json();
}

Json to_json(const Discrimination& d) {
  return {{"control", d.control},
          {"d_prime", d.d_prime},
          {"interval", or_null(std::optional(d.interval))},
          {"criterion", or_null(d.criterion)},
          {"criterion_interval", or_null(d.criterion_interval)},
          {"p", d.p},
          {"p_holm", d.corrected_p},
          {"p_equivalence", d.equivalence_p},
          {"verdict", word_for(d.verdict)}};
}

Json to_json(const std::vector<PsychometricFit>& fits) {
  Json list = Json::array();
  for (const PsychometricFit& fit : fits) {
    list.push_back({{"participant", fit.participant},
                    {"answers", fit.trials},
                    {"threshold", or_null(fit.threshold)},
                    {"interval", or_null(std::optional(fit.interval))},
                    {"spread", fit.spread}});
  }
  return list;
}

Json to_json(const ConditionResult& c, Kind kind) {
  Json entry{{"condition", c.condition},
             {"participants", c.participants},
             {"missing", c.missing},
             {"interval", or_null(c.interval)}};
  if (is_about_realism(kind)) {
    entry.update({{"judged_real", c.answers > 0 ? Json(c.judged_real) : Json()},
                  {"total", c.answers},
                  {"critical", or_null(c.critical)},
                  {"p", or_null(c.p)},
                  {"perceived_real", c.answers > 0 ? Json(c.perceived_real) : Json()},
                  {"discrimination", c.discrimination ? to_json(*c.discrimination) : Json()}});
    return entry;
  }
  if (kind == Kind::threshold) {
    entry.update(
        {{"answers", c.answers}, {"threshold", or_null(c.mean)}, {"fits", to_json(c.fits)}});
    return entry;
  }
  entry.update(
      {{"answers", c.answers}, {"mean", or_null(c.mean)}, {"reliability", or_null(c.reliability)}});
  if (kind == Kind::depth)
    entry.update({{"rms_error", or_null(c.rms_error)},
                  {"rms_percent", or_null(c.rms_percent)},
                  {"bias", or_null(c.bias)}});
  return entry;
}

}  // namespace

std::string title_of(const BlockResult& block) {
  constexpr std::array titles{"Depth estimation", "Rating", "Real or virtual", "Side by side",
                              "Thresholds"};
  std::string title = titles[static_cast<std::size_t>(block.kind)];
  if (!block.block.empty()) title += ": " + block.block;
  if (!block.study.empty() && !block.study.starts_with(name_of(block.kind)))
    title += fmt::format(" ({})", block.study);
  return title;
}

bool is_last_of_its_kind(const BlockResult& block, const Analysis& analysis) {
  return std::none_of(&block + 1, analysis.blocks.data() + analysis.blocks.size(),
                      [&](const BlockResult& later) { return later.kind == block.kind; });
}

std::vector<Printed> tables_of(const BlockResult& block, const TestOptions& options) {
  std::vector<Printed> tables;
  if (is_about_realism(block.kind)) {
    tables = {sensitivities_of(block, options), counts_of(block, options)};
  } else if (block.kind == Kind::threshold) {
    const auto [means, fits] = thresholds_of(block);
    tables = {means, tests_of(block, options), fits};
  } else {
    tables = {means_of(block), tests_of(block, options)};
  }
  std::erase_if(tables, [](const Printed& table) { return table.rows.size() == 1; });
  return tables;
}

std::string as_text(const Analysis& analysis) {
  std::vector<std::string> parts;
  if (analysis.simulated) parts.push_back(fmt::format("{}\n", simulation_notice));
  for (const BlockResult& block : analysis.blocks) {
    parts.push_back(one_line(title_of(block)) + '\n');
    for (const Printed& table : tables_of(block, analysis.options)) parts.push_back(aligned(table));
    if (!block.departures.empty() && is_last_of_its_kind(block, analysis))
      parts.push_back(
          fmt::format("{}\n- {}\n", departures_heading, fmt::join(block.departures, "\n- ")));
  }
  std::string notes;
  for (const std::string& note : analysis.notes) notes += fmt::format("Note: {}\n", one_line(note));
  if (!notes.empty()) parts.push_back(notes);
  return fmt::format("{}", fmt::join(parts, "\n"));
}

std::string as_json(const Analysis& analysis) {
  Json report{
      {"simulated", analysis.simulated},   {"null_probability", analysis.options.null_probability},
      {"alpha", analysis.options.alpha},   {"conditions", Json::array()},
      {"comparisons", Json::array()},      {"notes", analysis.notes},
      {"margin", analysis.options.margin}, {"constant_responders", Json::array()},
      {"departures", Json::object()}};
  for (const BlockResult& block : analysis.blocks) {
    const Json place{{"study", block.study}, {"block", block.block}, {"kind", name_of(block.kind)}};
    for (const ConditionResult& condition : block.conditions)
      report["conditions"].emplace_back(place).update(to_json(condition, block.kind));
    for (const std::string& name : block.constant_responders)
      report["constant_responders"].emplace_back(place)["participant"] = name;
    if (!block.departures.empty()) report["departures"][name_of(block.kind)] = block.departures;
    for (const Comparison& c : block.comparisons) {
      report["comparisons"].emplace_back(place).update({{"first", c.first},
                                                        {"second", c.second},
                                                        {"pairs", c.pairs},
                                                        {"difference", or_null(c.difference)},
                                                        {"interval", or_null(c.interval)},
                                                        {"t", or_null(c.t)},
                                                        {"p", or_null(c.p)},
                                                        {"p_holm", or_null(c.corrected_p)}});
    }
  }
  return report.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace epipole::study
