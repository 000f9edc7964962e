#include "epipole/study.h"

#include "commands.h"

namespace epipole::app {
namespace {

void print_protocols(const std::string& name) {
  const std::vector<study::Preset> presets = study::presets();
  std::vector<std::string> names;
  for (const study::Preset& preset : presets) {
    names.push_back(preset.name);
    if (name.empty()) fmt::print("{:<18}{}\n", preset.name, preset.description);
  }
  if (!name.empty()) fmt::print("{}", presets[find_name("protocol", name, names)].text);
}

Command protocols_command() {
  const auto name = std::make_shared<std::string>();
  return {"protocols",
          "List the presets, or print one to edit",
          {own_positional("PRESET", "The one to print",
                          [name](const std::string& text) { *name = text; })},
          [name] { print_protocols(*name); }};
}

#if EPIPOLE_WINDOW && EPIPOLE_AR
void run_trials(study::RunJob& job, bool prints_json) {
  job.should_stop = stop_on_interrupt();
  job.on_progress = [](const std::string& text) { fmt::print(stderr, "{}\n", one_line(text)); };
  const study::RunReport report = run(job, print_warning);
  if (prints_json) {
    return print_json({{"outputs", report.answered > 0 ? Json{report.output} : Json::array()},
                       {"place", report.place},
                       {"answered", report.answered},
                       {"trials", report.trials}});
  }
  fmt::print(stderr, "{} of {} answers are in {}{}\n", report.answered, report.trials,
             one_line(report.output),
             report.answered < report.trials ? "; the same command goes on from there" : "");
}

Command run_command() {
  return command_for<study::RunJob>("run", "Show a protocol's trials to one participant",
                                    run_trials);
}
#else
Command run_command() { return absent_command("run", "EPIPOLE_WINDOW and EPIPOLE_AR"); }
#endif

void analyse(const study::AnalysisJob& job, bool prints_json) {
  const study::Analysis analysis = run(job);
  fmt::print("{}", prints_json ? as_json(analysis) : as_text(analysis));
  if (prints_json) std::ranges::for_each(analysis.notes, print_warning);
  if (!job.output.empty()) say_written({job.output});
}

void print(const study::SimulationJob& job, const study::SimulationReport& report) {
  fmt::print("{}\nEach participant has {} trials. The orders balance at each multiple of {}.\n\n",
             as_text(report.analysis), report.trials, report.group_size);
  fmt::print("{:<40}{:>16}{:>28}\n", "If the protocol's guesses hold",
             fmt::format("Power with {}", report.participants),
             fmt::format("Participants for {:g}%", 100 * job.power));
  // The first estimates of a study of realism are named after their conditions alone.
  const study::BlockResult& block = report.analysis.blocks.front();
  for (const study::PowerEstimate& estimate : report.estimates) {
    const bool is_binomial =
        std::ranges::count(block.conditions, estimate.test, &study::ConditionResult::condition) > 0;
    fmt::print("{:<40}{:>15.0f}%{:>28}\n",
               estimate.test + (is_binomial ? ": passes Borg's test" : ""), 100 * estimate.power,
               estimate.participants ? std::to_string(*estimate.participants) : "over 200");
  }
}

void simulate(const study::SimulationJob& job, bool prints_json) {
  const study::SimulationReport report = run(job, print_warning);
  if (!job.output.empty()) say_written({job.output});
  if (!prints_json) return print(job, report);
  Json object = Json::parse(as_json(report.analysis));
  object.update({{"participants", report.participants},
                 {"group_size", report.group_size},
                 {"trials", report.trials},
                 {"power", Json::array()}});
  for (const auto& [test, power, participants] : report.estimates) {
    object["power"].push_back(
        {{"test", test},
         {"power", power},
         {"participants_needed", participants ? Json(*participants) : Json()}});
  }
  print_json(object);
}

}  // namespace

Command study_command() {
  Command analyze =
      command_for<study::AnalysisJob>("analyze", "Work out a study's statistics", analyse);
  analyze.alias = "analyse";
  return {.name = "study",
          .description = "Run and analyse perception studies",
          .subcommands = {protocols_command(), run_command(), analyze,
                          command_for<study::SimulationJob>(
                              "simulate", "Try a design on a made-up responder", simulate)}};
}

}  // namespace epipole::app
