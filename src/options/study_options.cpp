// This file declares the options of the `study` commands.

#include "epipole/study.h"
#include "options/option_group.h"

namespace epipole {
namespace {

void add_protocol_options(OptionTable& table, study::ProtocolOptions& protocol) {
  OptionGroup group(table, "Protocol");
  group
      .path("PROTOCOL", "", "A preset from 'study protocols', or a JSON file",
            MEMBER(protocol.source))
      .is_required = true;
  group.add("--display", OptionType::path, "NAME|FILE",
            "The display to use in place of the protocol's", "protocol.settings",
            [&](const std::string& name) {
              protocol.settings["display"] =
                  name.ends_with(".json") ? std::filesystem::absolute(name).string() : name;
            });
  group.fields("--set", "Set any other field of the protocol, such as screen_width=60cm",
               MEMBER(protocol.settings));
  group.path("--stimuli", "FOLDER",
             "The folder of the protocol's footage and models (default: beside it)",
             MEMBER(protocol.folder));
}

void add_test_options(OptionTable& table, study::TestOptions& options) {
  OptionGroup group(table, "Tests");
  group.text("--against", "CONDITION",
             "The condition to compare the others with (default: automatic, or real), or all-pairs",
             MEMBER(options.against));
  group.number("--null-probability", "P", "The binomial test's null probability (default 0.19)",
               MEMBER(options.null_probability), &ranges::null_probability);
  group.number("--margin", "D",
               "The sensitivity d' under which two things count as alike (default 0.5)",
               MEMBER(options.margin), &ranges::margin);
  group.number("--alpha", "LEVEL", "The level of significance (default 0.05)",
               MEMBER(options.alpha), &ranges::alpha);
}

}  // namespace

OptionTable options_of(study::RunJob& job) {
  OptionTable table;
  add_protocol_options(table, job.protocol);
  OptionGroup group(table, "Options");
  group
      .text("--participant", "ID",
            "The participant's name or code; using it again resumes their session",
            MEMBER(job.participant))
      .is_required = true;
  group.path("-o,--output", "FILE", "The study's .csv, which is added to", MEMBER(job.output));
  group.number("--place", "N",
               "The participant's place in the design (default: the first free one)",
               MEMBER(job.place), &ranges::place);
  group.text("--screen", "NAME|N", "The screen to fill", MEMBER(job.screen));
  group.flag("--window", "Try the protocol out in a window", MEMBER(job.windowed));
  return table;
}

OptionTable options_of(study::AnalysisJob& job) {
  OptionTable table;
  OptionGroup group(table, "Options");
  group.paths("FILES", "", "Results, a spreadsheet's CSV, or a table of counts",
              MEMBER(job.inputs));
  group.path("-o,--output", "FILE", "Also write an .html report, or .json", MEMBER(job.output));
  add_test_options(table, job.options);
  return table;
}

OptionTable options_of(study::SimulationJob& job) {
  OptionTable table;
  add_protocol_options(table, job.protocol);
  OptionGroup group(table, "Options");
  group.path("-o,--output", "FILE", "A new .csv of the rows, or an .html or .json report",
             MEMBER(job.output));
  group.number("--participants", "N",
               "How many to simulate (default: the first balanced number from 12)",
               MEMBER(job.participants), &ranges::participants);
  group.number("--power", "0..1", "The statistical power that the study should have (default 0.8)",
               MEMBER(job.power), &ranges::power);
  group.number("--seed", "N", "The seed of the simulated answers", MEMBER(job.seed));
  add_test_options(table, job.options);
  return table;
}

}  // namespace epipole
