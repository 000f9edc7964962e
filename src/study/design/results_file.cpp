#include "study/design/results_file.h"

#include <fmt/chrono.h>
#include <fmt/ranges.h>

#include "base/fail.h"
#include "base/text.h"
#include "epipole/version.h"
#include "io/table.h"
#include "platform/file.h"
#include "study/design/drawing_version.h"

namespace epipole::study {
namespace {

// A row ends in its time, as in ",2026-01-31T12:00:00Z".
bool is_whole(std::string_view row) {
  return row.size() > 21 && row[row.size() - 21] == ',' && row[row.size() - 10] == 'T' &&
         row.ends_with('Z');
}

std::string milliseconds_of(const Response& response, double Presentation::*seconds) {
  std::vector<double> all;
  all.reserve(response.presentations.size());
  for (const Presentation& one : response.presentations) all.push_back(1000 * one.*seconds);
  return fmt::format("{:.1f}", fmt::join(all, " "));
}

}  // namespace

std::string results_header(Columns columns) {
  return fmt::format(
      "version,study,kind,participant,place,trial,phase,block,condition,condition_number,"
      "repetition,methods,"
      "true_value,answer,range,seed,response_ms,dropped_frames,simulated,{}time\n",
      columns == Columns::all ? "level,onset_ms,duration_ms,drawn_by," : "");
}

std::string results_row(const Protocol& protocol, const Participant& participant,
                        std::size_t number, const Trial& trial, const Response& response,
                        Columns columns) {
  const bool has_drawn_by = columns == Columns::all;
  const bool simulated = !response.seconds;
  return fmt::format(
      "{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{}{}\n", results_version,
      text_cell(protocol.name), name_of(protocol.kind), text_cell(participant.name),
      participant.place, number, trial.is_practice ? "practice" : "main",
      text_cell(protocol.blocks[trial.block].name),
      text_cell(protocol.conditions[trial.condition].name), trial.condition + 1,
      trial.repetition + 1,
      text_cell(has_drawn_by ? response.methods : methods_with_version(response.methods)),
      true_value(protocol, trial), response.answer,
      protocol.range > 0 ? fmt::format("{}", protocol.range) : "", trial.seed,
      simulated ? "" : fmt::format("{:.0f}", 1000 * *response.seconds),
      simulated ? "" : std::to_string(response.dropped_frames), simulated ? "yes" : "no",
      has_drawn_by
          ? fmt::format("{},{},{},{},", trial.level > 0 ? fmt::format("{:.6g}", trial.level) : "",
                        milliseconds_of(response, &Presentation::onset),
                        milliseconds_of(response, &Presentation::duration), version())
          : "",
      simulated ? "" : fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))));
}

ResultsFile::ResultsFile(std::filesystem::path path, const Protocol& protocol, const Warn& warn)
    : path_(std::move(path)), file_(within(path_.string(), [&] { return AppendOnlyFile(path_); })) {
  within(path_.string(), [&] {
    if (!file_.is_ours())
      fail("another run is writing to it; give each station a file of its own, and --place");
    check_regular_file(path_);
    if (!file_.is_empty()) take_in(read_file(path_), protocol, warn);
  });
}

void ResultsFile::take_in(std::string text, const Protocol& protocol, const Warn& warn) {
  refuse_utf16(text);
  const auto has = [&](Columns columns) {
    return without_utf8_mark(text).starts_with(trim(results_header(columns)));
  };
  if (has(Columns::first_release)) columns_ = Columns::first_release;
  if (!has(columns_))
    fail("it is not laid out as 'study run' left it, so nothing is added; name a new file with -o");
  const std::string last = text.substr(text.rfind('\n') + 1);
  const bool is_torn = !last.empty() && last.size() < text.size() && !is_whole(last);
  if (is_torn) text.resize(text.size() - last.size());

  const Table table(text, [](const auto& names) { return names[0] == "version"; });
  table.for_each_row([&](std::size_t line, Table::Cells cells) {
    const auto cell = [&](std::string_view name) { return cells[*table.column({name})]; };
    const double place = parse_number(cell("place")).value_or(0);
    const double trial = parse_number(cell("trial")).value_or(0);
    if (cells.size() != table.width() || place < 1 || place > 1e6 || trial < 1 || trial > 1e6)
      fail("line {} is damaged; mend it, or name a new file with -o", line);
    for (const char* name : {"study", "participant"}) check_utf8(cell(name));
    if (cell("simulated") != "no") fail("it has simulated rows; name another file with -o");
    if (text_of_cell(cell("study")) != protocol.name)
      fail("it belongs to the study '{}'; name another file with -o", cell("study"));
    drawn_by_.insert(
        version_of_row(columns_ == Columns::all ? cell("drawn_by") : "", cell("methods")));
    const std::string name(text_of_cell(cell("participant")));
    auto& [participant, trials] = known_[lower_case(name)];
    participant = {name, static_cast<int>(place)};
    trials[static_cast<std::size_t>(trial)] = cell("answer") == cell("true_value");
    return true;
  });

  if (is_torn) {
    report(warn, "{}: its last row was cut short, and is taken off: {}", path_.string(), last);
    file_.truncate(text.size());
  } else if (!last.empty()) {
    add("\n");
  }
}

Participant ResultsFile::enrol(const std::string& name, std::optional<int> place) const {
  std::map<int, std::string> taken;
  for (const auto& [key, entry] : known_) {
    const Participant& other = entry.first;
    taken[other.place] = other.name;
    if (key != lower_case(name)) continue;
    if (place.value_or(other.place) != other.place)
      fail<OptionError>("{} began at place {}, and must go on there", other.name, other.place);
    return other;
  }
  if (place && taken.contains(*place))
    fail<OptionError>("place {} is that of {}", *place, taken[*place]);
  int free = 1;
  while (taken.contains(free)) ++free;
  return {name, place.value_or(free)};
}

Outcomes ResultsFile::answered_by(const Participant& participant) const {
  const auto found = known_.find(lower_case(participant.name));
  return found == known_.end() ? Outcomes{} : found->second.second;
}

void ResultsFile::add(const std::string& row) {
  try {
    file_.append(file_.is_empty() ? results_header() + row : row);
  } catch (const Error& error) {
    fail("{}: {}; this answer is not saved: {}", path_.string(), error.what(), trim(row));
  }
}

}  // namespace epipole::study
