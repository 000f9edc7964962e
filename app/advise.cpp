#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "commands.h"
#include "io/advice_page.h"
#include "options/options.h"
#include "options/reports.h"

namespace epipole::app {
namespace {

struct AdviceArguments {
  AdviceJob job;
  DisplayChoice display;
  bool json = false;
};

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
  const auto arguments = std::make_shared<AdviceArguments>();
  command.add_flag("--json", arguments->json, "Print the advice as one JSON object");
  add_advice_options(command, arguments->job, arguments->display);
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
