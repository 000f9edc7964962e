#include <fmt/ranges.h>

#include "base/fail.h"
#include "base/option_ranges.h"
#include "base/text.h"
#include "epipole/version.h"
#include "io/outputs.h"
#include "platform/file.h"
#include "study/design/drawing_version.h"
#include "study/run/procedure.h"

namespace epipole::study {
namespace {

std::string output_for(const RunJob& job, const Protocol& protocol) {
  if (!job.output.empty() && extension_of(job.output) != ".csv")
    fail<OptionError>("{}: the results' name must end in .csv", job.output);
  Outputs().check_folder(job.output);
  std::string name = protocol.name;
  std::ranges::replace(name, '/', '-');
  return job.output.empty() ? name + (job.windowed ? "-try-out.csv" : ".csv") : job.output;
}

std::string label_of(const std::vector<Trial>& trials, std::size_t index) {
  const bool is_practice = trials[index].is_practice;
  return fmt::format(
      "{} {} of {}", is_practice ? "practice" : "trial",
      std::ranges::count(std::span(trials).first(index + 1), is_practice, &Trial::is_practice),
      std::ranges::count(trials, is_practice, &Trial::is_practice));
}

void warn_of_other_versions(const ResultsFile& results, const Frozen& frozen, const Warn& warn) {
  std::set<std::string> others = results.drawn_by();
  others.insert(frozen.drawn_by());
  std::erase_if(others, [](const std::string& other) {
    return without_commit(other) == without_commit(version());
  });
  if (others.empty()) return;
  report(warn,
         "this study has been run with Epipole {}, but its pictures are now drawn by another "
         "version, {}, and may look different; to keep them the same, press Esc and go on with the "
         "earlier version",
         one_line(fmt::format("{}", fmt::join(others, " and "))), version());
}

void run_trials(const Procedure::Setting& setting, const Participant& participant,
                ResultsFile& results, RunReport& report) {
  const Protocol& protocol = setting.protocol;
  const auto procedure = is_about_realism(protocol.kind) ? make_footage_procedure(setting)
                                                         : make_scene_procedure(setting);
  const auto tell_participant = [&](const std::string& text, const char* step) {
    Form form{.text = text, .hint = "Enter continues. Esc stops the study at any time."};
    setting.trial_window.show(form, nullptr, infinity, [&] { setting.tell(step); });
  };
  tell_participant(fmt::format("{}\n\nKeep your eyes {:.0f} cm from the screen.",
                               protocol.instructions, 100 * protocol.viewing_distance),
                   "instructions");

  const std::vector<Trial> trials = trials_for(protocol, participant.place);
  Outcomes answered = results.answered_by(participant);
  const Trial* last = nullptr;
  for (std::size_t i = 0; i < trials.size(); ++i) {
    if (answered.contains(i + 1)) continue;
    const Trial trial = with_level(protocol, trials, i, answered);
    if (last == nullptr || last->block != trial.block) procedure->introduce(trial.block);
    if (last != nullptr && last->is_practice && !trial.is_practice)
      tell_participant("That was practice. The next answers count.", "end of practice");
    const Response response = procedure->ask(trial, label_of(trials, i));
    results.add(results_row(protocol, participant, i + 1, trial, response, results.columns()));
    answered[i + 1] = response.answer == true_value(protocol, trial);
    ++report.answered;
    setting.frozen.mark_as_used();
    last = &trials[i];
  }
  Form thanks{.text = "That was all. Thank you!", .hint = "Enter closes this window."};
  setting.trial_window.show(thanks, nullptr, 3, [&] { setting.tell("finished"); });
}

}  // namespace

RunReport run(const RunJob& job, const Warn& warn) {
  const std::string name(trim(job.participant));
  if (name.empty() || name != one_line(name) || name.size() > 200)
    fail<OptionError>("--participant must be one short line of text, such as P01");
  check_option(job.place.value_or(1), ranges::place);
  const Protocol protocol = read_protocol(job.protocol);
  check_files(protocol);
  RunReport outcome{output_for(job, protocol)};
  ResultsFile results(outcome.output, protocol, warn);
  const Participant participant = results.enrol(name, job.place);
  outcome.place = participant.place;
  outcome.answered = results.answered_by(participant).size();
  outcome.trials = trials_for(protocol, participant.place).size();
  if (outcome.answered >= outcome.trials)
    fail("{} has finished already, and the results in {} are never overwritten", participant.name,
         outcome.output);

  TrialWindow trial_window(protocol, job);
  Frozen frozen(outcome.output, protocol, results.has_answers());
  warn_of_other_versions(results, frozen, warn);
  const Warn tell = [&](const std::string& text) { report(job.on_progress, "{}", text); };
  report(tell, "{} has place {}; the orders balance at each multiple of {} participants",
         participant.name, participant.place, group_size(protocol));
  if (outcome.answered > 0) report(tell, "going on after {} answers", outcome.answered);
  if (job.windowed) report(warn, "in a window, sizes and angles are not those of the protocol");
  try {
    run_trials({protocol, trial_window, frozen, tell, warn}, participant, results, outcome);
  } catch (const Interruption&) {
    tell("stopped");
  }
  return outcome;
}

}  // namespace epipole::study
