#include "study/analysis/tables.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.h"
#include "study/design/protocol.h"

namespace epipole::study {
namespace {

std::string figure(std::optional<double> value, int decimals = 2) {
  return value ? fmt::format("{:.{}f}", *value, decimals) : "-";
}

std::string span(const std::optional<Interval>& interval) {
  return interval ? fmt::format("{:.2f} to {:.2f}", interval->low, interval->high) : "-";
}

std::string chance(std::optional<double> p) { return p && *p < 1e-4 ? "<0.0001" : figure(p, 4); }

Printed counts_of(const BlockResult& block, const TestOptions& options) {
  const bool paired = block.kind == Kind::side_by_side;
  Printed table{
      fmt::format("How often {} was judged real. It is perceived as real from the critical count "
                  "up, by a one-sided binomial test against p = {} at the level {}.",
                  paired ? "the virtual object" : "each scene", options.null_probability,
                  options.alpha),
      {{"Condition", "Judged real", "Total", "95% CI of share", "Critical", "p",
        "Perceived as real"}}};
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

Printed means_of(const BlockResult& block) {
  const bool depth = block.kind == Kind::depth;
  Printed table{fmt::format("Means and intervals are over the N participants' own mean {}s. "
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
  Printed table{
      fmt::format("Two-sided paired t-tests by participant. Holm's correction is over this "
                  "table, and the level is {}.",
                  options.alpha),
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
  std::string out;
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
                  {"perceived_real", c.answers > 0 ? Json(c.perceived_real) : Json()}});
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
  constexpr std::array titles{"Depth estimation", "Rating", "Real or virtual", "Side by side"};
  std::string title = titles[static_cast<std::size_t>(block.kind)];
  if (!block.block.empty()) title += ": " + block.block;
  if (!block.study.empty() && !block.study.starts_with(name_of(block.kind)))
    title += fmt::format(" ({})", block.study);
  return title;
}

std::vector<Printed> tables_of(const BlockResult& block, const TestOptions& options) {
  if (is_about_realism(block.kind)) return {counts_of(block, options)};
  if (block.comparisons.empty()) return {means_of(block)};
  return {means_of(block), tests_of(block, options)};
}

std::string as_text(const Analysis& analysis) {
  std::vector<std::string> parts;
  if (analysis.simulated) parts.push_back(fmt::format("{}\n", simulation_notice));
  for (const BlockResult& block : analysis.blocks) {
    parts.push_back(one_line(title_of(block)) + '\n');
    for (const Printed& table : tables_of(block, analysis.options)) parts.push_back(aligned(table));
  }
  std::string notes;
  for (const std::string& note : analysis.notes) notes += fmt::format("Note: {}\n", one_line(note));
  if (!notes.empty()) parts.push_back(notes);
  return fmt::format("{}", fmt::join(parts, "\n"));
}

std::string as_json(const Analysis& analysis) {
  Json report{
      {"simulated", analysis.simulated}, {"null_probability", analysis.options.null_probability},
      {"alpha", analysis.options.alpha}, {"conditions", Json::array()},
      {"comparisons", Json::array()},    {"notes", analysis.notes}};
  for (const BlockResult& block : analysis.blocks) {
    const Json place{{"study", block.study}, {"block", block.block}, {"kind", name_of(block.kind)}};
    for (const ConditionResult& condition : block.conditions)
      report["conditions"].emplace_back(place).update(to_json(condition, block.kind));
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
