#include "cues/priorities.h"

#include <algorithm>

#include "base/embedded.h"
#include "base/fail.h"
#include "base/text.h"
#include "platform/file.h"

namespace epipole {
namespace cues {
namespace {

// These are the thesis's names for the inputs, with the tasks first, in the order of Task.
const std::vector<std::string>& input_names() {
  static const std::vector<std::string> names{"judging_relative_positions",
                                              "reaching_for_objects",
                                              "surface_target_detection",
                                              "tracing_data_paths_in_3d_graph",
                                              "patterns_of_points_in_3d",
                                              "judging_up_direction",
                                              "aesthetic_impression",
                                              "minDistance",
                                              "maxDistance",
                                              "scene"};
  return names;
}

std::size_t place_of(std::string_view what, const fuzzy::Variable& variable,
                     const std::vector<std::string>& known) {
  const auto found = std::ranges::find(known, variable.name, lower_case);
  if (found == known.end())
    fail("{}: {}", variable.place, unknown_name(what, variable.name, known));
  return static_cast<std::size_t>(found - known.begin());
}

}  // namespace

PerTask read_tasks(const TaskWeights& weights) {
  PerTask tasks{};
  for (const auto& [name, weight] : weights) {
    const std::size_t task = find_name("task", name, task_names());
    check_option(weight, 0, 1, fmt::format("the weight of the task '{}'", name));
    tasks[task] = weight;
  }
  return tasks;
}

void check_distances(glm::dvec2 distances) {
  check_option(distances.x, 0, 1e12, "the nearest distance");
  check_option(distances.y, distances.x, 1e12, "the farthest distance");
}

CueRules::CueRules(const std::string& name) {
  const std::string_view shipped = embedded_file("rules/" + lower_case(name) + ".fcl");
  std::error_code ignored;
  if (shipped.empty() && name.find_first_of("./") == std::string::npos &&
      !std::filesystem::exists(name, ignored)) {
    throw OptionError(unknown_name("rule set", name, {"default", "thesis"}));
  }
  within(name, [&] {
    rules_ = fuzzy::parse_fcl(shipped.empty() ? read_file(name, limits::settings_file_bytes)
                                              : std::string(shipped));
    bind_variables();
  });
}

void CueRules::bind_variables() {
  for (const fuzzy::Variable& input : rules_.inputs) {
    const bool short_name = std::ranges::find(task_names(), input.name) != task_names().end();
    source_of_input_.push_back(place_of("input", input, short_name ? task_names() : input_names()));
  }
  for (const fuzzy::Variable& output : rules_.outputs)
    cue_of_output_.push_back(place_of("cue", output, cue_names()));
  if (rules_.outputs.empty()) fail("it has no cue among its outputs");
}

std::vector<CueAdvice> CueRules::prioritise(const PerTask& tasks, glm::dvec2 distances,
                                            const PerCue& suitability) const {
  std::vector<CueAdvice> advice;
  advice.reserve(cue_count);
  for (std::size_t cue = 0; cue < cue_count; ++cue)
    advice.push_back({cue_names()[cue], 0, suitability[cue]});
  std::vector<double> sources(tasks.begin(), tasks.end());
  sources.insert(sources.end(), {distances.x, distances.y, 1});
  std::vector<double> inputs(source_of_input_.size());
  for (std::size_t output = 0; output < cue_of_output_.size(); ++output) {
    CueAdvice& cue = advice[cue_of_output_[output]];
    sources.back() = cue.suitability;
    for (std::size_t i = 0; i < inputs.size(); ++i) inputs[i] = sources[source_of_input_[i]];
    const auto activations = fuzzy::activate(rules_, output, inputs);
    cue.priority = fuzzy::defuzzify(rules_.outputs[output], activations);
    if (!(cue.priority > -1e-9 && cue.priority < 1 + 1e-9)) {
      fail("the rules give {} a priority of {:.3g}, which is not from 0 to 1", cue.name,
           cue.priority);
    }
    for (const fuzzy::Activation& fired : activations)
      cue.rules.push_back({fired.rule->text, fired.degree});
  }
  return advice;
}

}  // namespace cues

std::vector<CueAdvice> cue_priorities(const TaskWeights& tasks, glm::dvec2 distances,
                                      const std::map<std::string, double>& suitability,
                                      const std::string& rules) {
  cues::check_distances(distances);
  cues::PerCue values{};
  values.fill(1);
  for (const auto& [name, value] : suitability) {
    check_option(value, 0, 1, "a suitability");
    values[find_name("cue", name, cues::cue_names())] = value;
  }
  return cues::CueRules(rules).prioritise(cues::read_tasks(tasks), distances, values);
}

}  // namespace epipole
