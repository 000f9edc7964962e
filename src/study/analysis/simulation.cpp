#include <fmt/format.h>

#include "base/fail.h"
#include "base/option_ranges.h"
#include "io/outputs.h"
#include "platform/file.h"
#include "study/analysis/analysis.h"
#include "study/analysis/power.h"
#include "study/analysis/responder.h"
#include "study/design/results_file.h"

namespace epipole::study {
namespace {

std::string rows_of(const Protocol& protocol, int participants, std::uint32_t seed) {
  std::string rows = results_header();
  SeededRandom random{seed};
  for (int place = 1; place <= participants; ++place) {
    std::size_t number = 0;
    Responder(protocol, random).take_part(place, [&](const Trial& trial, double value) {
      Response response{fmt::format("{:.1f}", value), protocol.conditions[trial.condition].cues};
      if (protocol.kind == Kind::real_or_virtual) response.answer = value > 0 ? "real" : "virtual";
      if (protocol.kind == Kind::side_by_side)
        response.answer = trial.is_real_on_left == (value > 0) ? "right" : "left";
      if (protocol.kind == Kind::threshold)
        response.answer = trial.is_real_on_left == (value > 0) ? "left" : "right";
      rows += results_row(protocol, {fmt::format("simulated-{}", place), place}, ++number, trial,
                          response);
    });
  }
  return rows;
}

}  // namespace

SimulationReport run(const SimulationJob& job, const Warn& warn) {
  validate(job.options);
  check_option(job.participants.value_or(1), ranges::participants);
  check_option(job.power, ranges::power);
  const bool writes_rows = extension_of(job.output) == ".csv";
  if (!job.output.empty() && !writes_rows) write_analysis(job.output, nullptr);
  if (std::error_code ignored; writes_rows && std::filesystem::exists(job.output, ignored))
    fail("{} exists, and results are never overwritten", job.output);
  Outputs outputs;
  const Protocol protocol = read_protocol(job.protocol);
  outputs.add_inputs(protocol.files());
  if (!job.output.empty()) outputs.claim(job.output, Naming::typed);
  try {
    check_files(protocol);
  } catch (const Error& error) {
    epipole::report(warn, "{}", error.what());
  }
  for (const Condition& condition : protocol.conditions) {
    if (!condition.expected)
      epipole::report(warn, "'{}' has no 'expected', so a middling value is assumed",
                      condition.name);
  }

  SimulationReport report{.group_size = group_size(protocol),
                          .trials = trials_for(protocol, 1).size()};
  report.participants = job.participants.value_or((11 / report.group_size + 1) * report.group_size);
  check_limit(report.trials * report.participants, 1'000'000, "simulated trials");
  const std::string rows = rows_of(protocol, report.participants, job.seed);
  Answers answers;
  answers.read(rows, "the simulation");
  report.analysis = analyse(std::move(answers), job.options);
  report.estimates = estimate_power(protocol, job, report);
  if (writes_rows) {
    outputs.write(job.output, Naming::typed, rows);
  } else if (!job.output.empty()) {
    write_analysis(job.output, &report.analysis);
  }
  return report;
}

}  // namespace epipole::study
