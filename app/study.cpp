#include "epipole/study.h"

#include <fmt/format.h>

#include "commands.h"
#include "interrupt.h"
#include "options/option_group.h"

namespace epipole::app {
namespace {

void add_protocol_options(CLI::App& command, study::ProtocolOptions& protocol) {
  command
      .add_option("PROTOCOL", protocol.source, "A preset from 'study protocols', or a JSON file")
      ->type_name("")
      ->required();
  Group group(command, "Protocol");
  group.text("--display", "NAME|FILE", "In place of the protocol's", [&](const std::string& name) {
    protocol.settings["display"] =
        name.ends_with(".json") ? std::filesystem::absolute(name).string() : name;
  });
  group.fields("--set", "Any other field, such as screen_width=60cm", protocol.settings);
  group.text("--stimuli", "FOLDER", "Where its footage and models are (default: beside it)",
             [&](const std::string& folder) { protocol.folder = folder; });
}

void add_test_options(CLI::App& command, study::TestOptions& options) {
  Group group(command, "Tests");
  group.text("--against", "CONDITION",
             "Compare the others with it (default: automatic), or all-pairs",
             [&](const std::string& name) { options.against = name; });
  group.number<double>("--null-probability", "P", "Of the binomial test (default 0.19)",
                       options.null_probability);
  group.number<double>("--alpha", "LEVEL", "Of significance (default 0.05)", options.alpha);
}

void add_protocols_command(CLI::App& parent) {
  CLI::App& command = *parent.add_subcommand("protocols", "List the presets, or print one to edit");
  const auto name = std::make_shared<std::string>();
  command.add_option("PRESET", *name, "The one to print")->type_name("");
  command.callback([name] {
    const std::vector<study::Preset> presets = study::presets();
    std::vector<std::string> names;
    for (const study::Preset& preset : presets) {
      names.push_back(preset.name);
      if (name->empty()) fmt::print("{:<18}{}\n", preset.name, preset.description);
    }
    if (!name->empty()) fmt::print("{}", presets[find_name("protocol", *name, names)].text);
  });
}

#if EPIPOLE_WINDOW && EPIPOLE_AR
void add_run_command(CLI::App& parent) {
  CLI::App& command = *parent.add_subcommand("run", "Show a protocol's trials to one participant");
  const auto job = std::make_shared<study::RunJob>();
  add_protocol_options(command, job->protocol);
  command
      .add_option("--participant", job->participant,
                  "A name or a code; the same one goes on where it stopped")
      ->type_name("ID")
      ->required();
  command.add_option("-o,--output", job->output, "The study's .csv, which is added to")
      ->type_name("FILE");
  Group(command, "Options")
      .number<int>("--place", "N", "In the design (default: the first free one)", job->place);
  command.add_option("--screen", job->screen, "The screen to fill")->type_name("NAME|N");
  command.add_flag("--window", job->windowed, "Try it out in a window");
  const CLI::Option* json =
      command.add_flag("--json")->description("At the end, print a report as one JSON object");
  command.callback([job, json] {
    job->should_stop = stop_on_interrupt();
    job->on_progress = [](const std::string& text) { fmt::print(stderr, "{}\n", one_line(text)); };
    const study::RunReport report = run(*job, print_warning);
    if (json->count() > 0) {
      return print_json({{"outputs", report.answered > 0 ? Json{report.output} : Json::array()},
                         {"place", report.place},
                         {"answered", report.answered},
                         {"trials", report.trials}});
    }
    fmt::print(stderr, "{} of {} answers are in {}{}\n", report.answered, report.trials,
               one_line(report.output),
               report.answered < report.trials ? "; the same command goes on from there" : "");
  });
}
#endif

void add_analyze_command(CLI::App& parent) {
  CLI::App& command =
      *parent.add_subcommand("analyze", "Work out a study's statistics")->alias("analyse");
  const auto job = std::make_shared<study::AnalysisJob>();
  command.add_option("FILES", job->inputs, "Results, a spreadsheet's CSV, or a table of counts")
      ->type_name("");
  command.add_option("-o,--output", job->output, "Also write an .html report, or .json")
      ->type_name("FILE");
  const CLI::Option* json =
      command.add_flag("--json")->description("Print the analysis as one JSON object");
  add_test_options(command, job->options);
  command.callback([job, json] {
    const study::Analysis analysis = run(*job);
    fmt::print("{}", json->count() > 0 ? as_json(analysis) : as_text(analysis));
    if (json->count() > 0) std::ranges::for_each(analysis.notes, print_warning);
    if (!job->output.empty()) say_written({job->output});
  });
}

void print(const study::SimulationJob& job, const study::SimulationReport& report) {
  fmt::print("{}\nEach participant has {} trials. The orders balance at each multiple of {}.\n\n",
             as_text(report.analysis), report.trials, report.group_size);
  fmt::print("{:<40}{:>16}{:>28}\n", "If the protocol's guesses hold",
             fmt::format("Power with {}", report.participants),
             fmt::format("Participants for {:g}%", 100 * job.power));
  for (const study::PowerEstimate& estimate : report.estimates) {
    fmt::print("{:<40}{:>15.0f}%{:>28}\n", estimate.test, 100 * estimate.power,
               estimate.participants ? std::to_string(*estimate.participants) : "over 200");
  }
}

void add_simulate_command(CLI::App& parent) {
  CLI::App& command = *parent.add_subcommand("simulate", "Try a design on a made-up responder");
  const auto job = std::make_shared<study::SimulationJob>();
  add_protocol_options(command, job->protocol);
  command
      .add_option("-o,--output", job->output, "A new .csv of the rows, or an .html or .json report")
      ->type_name("FILE");
  Group group(command, "Options");
  group.number<int>("--participants", "N", "Default: the first balanced number from 12",
                    job->participants);
  group.number<double>("--power", "0..1", "That the study should have (default 0.8)", job->power);
  group.number<int>("--seed", "N", "Of the responder", job->seed);
  const CLI::Option* json =
      command.add_flag("--json")->description("Print a report as one JSON object");
  add_test_options(command, job->options);
  command.callback([job, json] {
    const study::SimulationReport report = run(*job, print_warning);
    if (!job->output.empty()) say_written({job->output});
    if (json->count() == 0) return print(*job, report);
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
  });
}

}  // namespace

void add_study_command(CLI::App& program) {
  CLI::App& command = *program.add_subcommand("study", "Run and analyse perception studies");
  command.require_subcommand(1);
  add_protocols_command(command);
#if EPIPOLE_WINDOW && EPIPOLE_AR
  add_run_command(command);
#else
  add_absent_command(command, "run", "EPIPOLE_WINDOW and EPIPOLE_AR");
#endif
  add_analyze_command(command);
  add_simulate_command(command);
}

}  // namespace epipole::app
