#include "io/advice_page.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "io/html.h"
#include "io/image/codecs.h"

namespace epipole {
namespace {

constexpr std::string_view advice_style = R"(
body { font: 15px/1.45 system-ui, sans-serif; color: #20242b; max-width: 66em; margin: 2em auto; padding: 0 1em }
h1 { font-size: 1.5em; overflow-wrap: anywhere } h2 { font-size: 1.15em; margin-top: 2em }
.pair { display: flex; gap: 1em } figure { margin: 0; flex: 1 } img { width: 100%; border-radius: 6px }
table { border-collapse: collapse; width: 100% }
th, td { text-align: left; vertical-align: top; padding: .3em .6em; border-bottom: 1px solid #e1e4e8 }
.plot, td:first-child { white-space: nowrap } .left { color: #6a717c } .left rect { fill: #b4bac4 }
rect { fill: #2f6fde } li { font: 12px/1.5 monospace } summary { cursor: pointer })";

std::string base64(std::string_view bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string out;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view group = bytes.substr(at, 3);
    std::uint32_t bits = 0;
    for (std::size_t k = 0; k < 3; ++k)
      bits = bits << 8U | (k < group.size() ? static_cast<std::uint8_t>(group[k]) : 0U);
    for (std::size_t k = 0; k < 4; ++k)
      out += k <= group.size() ? digits[bits >> (18 - 6 * k) & 63U] : '=';
  }
  return out;
}

std::string figure(const Image& image, std::string_view caption) {
  return fmt::format(
      "<figure><img alt=\"{0}\" "
      "src=\"data:image/jpeg;base64,{1}\"><figcaption>{0}</figcaption></figure>\n",
      escaped(caption), base64(encode_jpeg(image)));
}

std::string bar(double value, double most) {
  return fmt::format(
      R"(<td class="plot"><svg width="120" height="11"><rect width="{:.1f}" height="11" rx="2"/></svg> {:.2f}</td>)",
      most > 0 ? 120 * value / most : 0, value);
}

std::string cue_table(std::vector<CueAdvice> cues) {
  std::ranges::stable_sort(cues, std::greater{}, &CueAdvice::priority);
  std::string out =
      "<h2>Cues</h2>\n<table><tr><th>Cue</th><th>Priority</th><th>Suitability</th><th>Rules that "
      "fired</th></tr>\n";
  for (const CueAdvice& cue : cues) {
    std::string rules;
    for (const FiredRule& rule : cue.rules)
      rules += fmt::format("<li>{:.2f}: {}</li>", rule.degree, escaped(rule.text));
    out += fmt::format("<tr><td>{}</td>{}<td>{:.2f}</td><td>{}</td></tr>\n", cue.name,
                       bar(cue.priority, 1), cue.suitability,
                       rules.empty()
                           ? "none"
                           : fmt::format("<details><summary>{}</summary><ul>{}</ul></details>",
                                         cue.rules.size(), rules));
  }
  return out + "</table>\n";
}

std::string method_table(const std::vector<MethodAdvice>& methods) {
  double max_profit = 0;
  double max_cost = 0;
  for (const MethodAdvice& method : methods) {
    max_profit = std::max(max_profit, method.profit);
    max_cost = std::max(max_cost, method.cost.value_or(0));
  }
  std::string out =
      "<h2>Methods</h2>\n<table><tr><th>Method</th><th>Profit</th><th>Cost, "
      "ms</th><th></th><th>Why</th></tr>\n";
  for (const MethodAdvice& method : methods) {
    const std::string_view state = method.taken() ? "taken" : "left";
    out +=
        fmt::format("<tr class=\"{0}\"><td>{1}</td>{2}{3}<td>{0}</td><td>{4}</td></tr>\n", state,
                    method.name, bar(method.profit, max_profit),
                    method.cost ? bar(*method.cost, max_cost) : "<td class=\"plot\">not timed</td>",
                    escaped(describe_verdict(method)));
  }
  return out + "</table>\n";
}

}  // namespace

std::string describe_scene(const Advice& advice) {
  std::vector<std::string> tasks;
  for (const auto& [name, weight] : advice.tasks)
    tasks.push_back(fmt::format("{}={:g}", name, weight));
  std::string distances = fmt::format("{:.3g}", advice.distances.x);
  if (advice.distances.y > advice.distances.x)
    distances += fmt::format(" to {:.3g}", advice.distances.y);
  return fmt::format("Task {}. {} object{}, {} m from the viewer.{}", fmt::join(tasks, ", "),
                     advice.objects, advice.objects == 1 ? "" : "s", distances,
                     advice.reference_height
                         ? fmt::format(" The posts are {:g} m high.", *advice.reference_height)
                         : "");
}

std::string describe_budget(const Advice& advice) {
  if (!advice.budget) return {};
  return fmt::format(
      "A frame may take {:.1f} ms. It takes {:.1f} ms bare, and {:.1f} ms with this plan.",
      advice.budget->target, advice.budget->bare, advice.budget->planned);
}

std::string describe_verdict(const MethodAdvice& method) {
  std::string text = method.reason;
  if (method.taken() && method.strength < 1)
    text += fmt::format("; strength {:g}", method.strength);
  if (method.taken() && !method.objects.empty())
    text += fmt::format("; on objects {}", fmt::join(method.objects, "+"));
  return text;
}

std::string advice_page(std::string_view title, const Advice& advice, const Image& before,
                        const Image& after) {
  return html_page(
      fmt::format("Depth cues for {}", title), advice_style,
      fmt::format("<p>{} {}</p>\n<div class=\"pair\">{}{}</div>\n{}{}",
                  escaped(describe_scene(advice)), describe_budget(advice),
                  figure(before, "Before"),
                  figure(after, fmt::format("After: {}", fmt::join(advice.taken_methods(), ", "))),
                  method_table(advice.methods), cue_table(advice.cues)));
}

}  // namespace epipole
