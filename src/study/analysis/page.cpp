#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/text.h"
#include "io/html.h"
#include "study/analysis/plot.h"
#include "study/analysis/tables.h"
#include "study/design/protocol.h"

namespace epipole::study {
namespace {

constexpr std::string_view style_sheet = R"(
body { font: 16px/1.45 Charter, Georgia, "Times New Roman", serif; color: #111; background: #fff; max-width: 760px; margin: 2.5em auto; padding: 0 1em; overflow-wrap: anywhere }
h1 { font-size: 1.6em } h2 { font-size: 1.2em; margin: 2em 0 .2em; break-after: avoid } h2 + p { margin-top: 0 }
figure { margin: 1.6em 0; break-inside: avoid } figure div { display: flex; justify-content: center; gap: 16px }
svg { max-width: 100%; min-width: 0 } figcaption, li { font-size: .88em } figcaption { margin: .4em 0 }
table { border-collapse: collapse; width: 100%; font-size: .85em; font-variant-numeric: tabular-nums lining-nums; border-top: 1.5px solid; border-bottom: 1.5px solid }
th, td { text-align: right; padding: .25em .5em; overflow-wrap: normal } td { white-space: nowrap }
th:first-child, td:first-child { text-align: left; white-space: normal } th { font-weight: normal; border-bottom: .75px solid; vertical-align: bottom }
.significant td { font-weight: bold } .notice { border: 2px solid #b3261e; color: #b3261e; padding: .6em 1em; font-weight: bold })";

/// Writes an analysis as HTML.
class Page {
 public:
  explicit Page(const Analysis& analysis) : analysis_(analysis) {}

  std::string body() {
    if (analysis_.simulated) out_ += fmt::format("<p class=\"notice\">{}</p>\n", simulation_notice);
    for (const BlockResult& block : analysis_.blocks) {
      out_ += fmt::format("<h2>{}</h2>\n", escaped(title_of(block)));
      if (block.participants > 0) {
        out_ += fmt::format("<p>{} {}participant{}.</p>\n", block.participants,
                            analysis_.simulated ? "simulated " : "",
                            block.participants == 1 ? "" : "s");
      }
      const std::vector<Printed> tables = tables_of(block, analysis_.options);
      // The comparison with the real object answers the question, so it leads.
      const std::size_t leading = is_about_realism(block.kind) ? tables.size() - 1 : 0;
      for (const Printed& table : std::span(tables).first(leading)) add_table(table);
      add_figures(block);
      for (const Printed& table : std::span(tables).subspan(leading)) add_table(table);
      if (!block.departures.empty() && is_last_of_its_kind(block, analysis_))
        add_list(fmt::format("<p>{}</p>", departures_heading), block.departures);
    }
    if (!analysis_.notes.empty()) add_list("<h2>Notes</h2>", analysis_.notes);
    return out_;
  }

 private:
  void add_list(const std::string& heading, const std::vector<std::string>& items) {
    out_ += heading + "\n<ul>";
    for (const std::string& item : items) out_ += fmt::format("<li>{}</li>\n", escaped(item));
    out_ += "</ul>\n";
  }

  template <class MakeBar>
  std::string plot(const BlockResult& block, Plot plot, MakeBar make_bar) const {
    // The reference is the condition that all others are compared with.
    const auto is_reference = [&](const std::string& name) {
      return block.comparisons.size() > 1 &&
             std::ranges::count(block.comparisons, name, &Comparison::first) ==
                 std::ssize(block.comparisons);
    };
    for (const ConditionResult& condition : block.conditions) {
      Bar& bar = plot.bars.emplace_back(make_bar(condition));
      bar.name = condition.condition;
      bar.stands_out = is_reference(bar.name) ||
                       std::ranges::any_of(block.conditions, [&](const ConditionResult& other) {
                         return other.discrimination && other.discrimination->control == bar.name;
                       });
    }
    if (analysis_.simulated) plot.stamp = "SIMULATED";
    return as_svg(plot);
  }

  void add_figure(const std::string& plots, std::string_view caption) {
    out_ += fmt::format(
        "<figure><div>{}</div><figcaption><b>Figure {}.</b> {}{}</figcaption></figure>\n", plots,
        ++figures_, analysis_.simulated ? "Simulated. " : "", caption);
  }

  void add_figures(const BlockResult& block) {
    using Result = const ConditionResult&;
    if (is_about_realism(block.kind)) {
      const auto share = [](Result c) {
        if (!c.mean) return Bar{};
        Bar bar{.value = 100 * *c.mean,
                .interval = {{100 * c.interval->low, 100 * c.interval->high}}};
        if (c.critical)
          bar.threshold = 100 * static_cast<double>(*c.critical) / static_cast<double>(c.answers);
        return bar;
      };
      return add_figure(plot(block, {.axis = "Judged real (%)", .min_top = 100}, share),
                        "The share of answers that say real, with 95% intervals. A darker bar is "
                        "the real control. A dashed line marks the critical count of Borg's test.");
    }
    const auto mean = [](Result c) {
      return Bar{.value = c.mean, .interval = c.interval, .points = c.scores};
    };
    if (block.kind == Kind::threshold) {
      return add_figure(plot(block, {.axis = "Threshold"}, mean),
                        "The geometric mean of the thresholds, with its 95% confidence interval. "
                        "Each dot is one participant.");
    }
    const bool depth = block.kind == Kind::depth;
    if (depth) {
      const bool percent =
          std::ranges::any_of(block.conditions, [](Result c) { return c.rms_percent.has_value(); });
      add_figure(
          plot(block, {.axis = percent ? "RMS error (% of range)" : "RMS error", .width = 370},
               [&](Result c) { return Bar{.value = percent ? c.rms_percent : c.rms_error}; }) +
              plot(block, {.axis = "Reliability", .width = 370},
                   [](Result c) { return Bar{.value = c.reliability}; }),
          "Left: the root-mean-square error of the estimates. Right: their reliability, which "
          "is one over the variance of the errors.");
    }
    add_figure(
        plot(block, {.axis = depth ? "Mean absolute error" : "Mean rating"}, mean),
        fmt::format("The mean {}, with its 95% confidence interval. Each dot is one participant.",
                    depth ? "absolute error" : "rating"));
  }

  void add_table(const Printed& table) {
    out_ +=
        fmt::format("<figure><figcaption><b>Table {}.</b> {}{}</figcaption><table>\n", ++tables_,
                    analysis_.simulated ? "Simulated. " : "", escaped(table.caption));
    for (std::size_t i = 0; i < table.rows.size(); ++i) {
      out_ += i > 0 && table.is_significant[i - 1] ? "<tr class=\"significant\">" : "<tr>";
      for (const std::string& cell : table.rows[i])
        out_ += fmt::format("<t{0}>{1}</t{0}>", i == 0 ? 'h' : 'd', escaped(cell));
      out_ += "</tr>\n";
    }
    out_ += "</table></figure>\n";
  }

  const Analysis& analysis_;
  std::string out_;
  int figures_ = 0;
  int tables_ = 0;
};

}  // namespace

std::string as_html(const Analysis& analysis) {
  return html_page(analysis.simulated ? "Simulated results" : "Results", style_sheet,
                   Page(analysis).body());
}

}  // namespace epipole::study
