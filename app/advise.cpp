#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "io/advice_page.h"
#include "options.h"

namespace epipole::app {
namespace {

struct Arguments {
  AdviceJob job;
  DisplayChoice display;
  bool json = false;
};

Json to_json(const Advice& advice, const AdviceJob& job) {
  Json report{{"cues", Json::object()},
              {"methods", advice.taken_methods()},
              {"tasks", advice.tasks},
              {"objects", advice.objects},
              {"distances", {advice.distances.x, advice.distances.y}},
              {"outputs", job.report.empty() ? Json::array() : Json::array({job.report})}};
  for (const CueAdvice& cue : advice.cues) {
    report["cues"][cue.name] = cue.priority;
    report["suitability"][cue.name] = cue.suitability;
    Json& rules = report["rules"][cue.name] = Json::array();
    for (const FiredRule& rule : cue.rules)
      rules.push_back({{"rule", rule.text}, {"degree", rule.degree}});
  }
  for (const MethodAdvice& method : advice.methods) {
    report["verdicts"][method.name] = {
        {"taken", method.taken()},     {"reason", method.reason},
        {"profit", method.profit},     {"cost_ms", method.cost ? Json(*method.cost) : Json()},
        {"strength", method.strength}, {"objects", method.objects}};
  }
  if (const auto& budget = advice.budget) {
    report["budget"] = {{"target_ms", budget->target},
                        {"bare_ms", budget->bare},
                        {"planned_ms", budget->planned},
                        {"passes", budget->passes}};
  }
  return report;
}

void print(Advice advice) {
  fmt::print("{}\n", describe_scene(advice));
  if (advice.budget) fmt::print("{}\n", describe_budget(advice));
  fmt::print("\n{:<22}{:<10}{}\n", "cue", "priority", "rules, by how far they hold");
  std::ranges::stable_sort(advice.cues, std::greater{}, &CueAdvice::priority);
  for (const CueAdvice& cue : advice.cues) {
    fmt::print("{:<22}{:<10.2f}{}", cue.name, cue.priority,
               cue.rules.empty() ? "none fires\n" : "");
    for (const FiredRule& rule : cue.rules) {
      fmt::print("{:{}}{:.2f}  {}\n", "", &rule == cue.rules.data() ? 0 : 32, rule.degree,
                 rule.text);
    }
  }
  fmt::print("\n{:<22}{:<8}{:<9}{}\n", "method", "profit", "cost ms", "verdict");
  for (const MethodAdvice& method : advice.methods) {
    fmt::print("{:<22}{:<8.2f}{:<9}{}: {}\n", method.name, method.profit,
               method.cost ? fmt::format("{:.1f}", *method.cost) : "-",
               method.taken() ? "TAKEN" : "left", describe_verdict(method));
  }
}

}  // namespace

void add_advise_command(CLI::App& program) {
  CLI::App& command = *program.add_subcommand("advise", "Say which depth cues to use, and why");
  const auto arguments = std::make_shared<Arguments>();
  AdviceJob& job = arguments->job;
  CueOptions& cues = job.options.cues;
  cues.choose_basics = true;
  command.add_option("-o,--output", job.report, "Also write an HTML report")->type_name("FILE");
  command.add_option("--frames", cues.motion_frames, "The picture moves over this many frames")
      ->type_name("N");
  command.add_flag("--turntable", job.options.camera.turntable, "The scene turns");
  command.add_flag("--interactive", cues.interactive, "A user steers the picture");
  command.add_flag("--json", arguments->json, "Print the advice as one JSON object");
  add_shared_options(command, job.scene, arguments->display, job.options);
  command.callback([arguments] {
    arguments->job.display = arguments->display.open();
    const Advice advice = run(arguments->job, print_warning);
    if (arguments->json) {
      print_json(to_json(advice, arguments->job));
    } else {
      print(advice);
    }
  });
}

}  // namespace epipole::app
