#include "study/design/design.h"

#include <fmt/format.h>

#include "study/design/seeded_random.h"

namespace epipole::study {
namespace {

std::size_t rows_for(std::size_t count) { return count % 2 == 0 || count == 1 ? count : 2 * count; }

}  // namespace

std::vector<std::size_t> williams_row(std::size_t count, std::size_t row) {
  row %= rows_for(count);
  // The first row is 0, 1, n - 1, 2, n - 2 and so on.
  std::vector<std::size_t> order(count);
  for (std::size_t i = 0; i < count; ++i)
    order[i] = ((i % 2 == 1 ? (i + 1) / 2 : count - i / 2) + row) % count;
  if (row >= count) std::ranges::reverse(order);
  return order;
}

int group_size(const Protocol& protocol) {
  return static_cast<int>(rows_for(protocol.conditions.size()) * rows_for(protocol.blocks.size()));
}

std::vector<Trial> trials_for(const Protocol& protocol, int place) {
  const std::size_t count = protocol.conditions.size();
  const std::size_t rows = rows_for(count);
  const std::size_t index = place - 1;
  const std::vector<std::size_t> labels = SeededRandom{protocol.seed}.shuffled(count);
  SeededRandom random{protocol.seed, static_cast<std::uint32_t>(place)};
  std::vector<Trial> trials;
  // The sides come in shuffled runs with as many of each, so that a liking for one cancels out.
  std::vector<std::size_t> sides;
  // `part` is how far through the range the trial's depth lies.
  const auto add = [&](Trial trial, double part) {
    trial.seed = random.bits() % 1'000'000'000;
    trial.depth = std::floor(100 * part * protocol.range) / 100;
    if (sides.empty())
      sides = random.shuffled(std::min<std::size_t>(count * protocol.repetitions + 1, 8) / 2 * 2);
    trial.is_real_on_left = sides.back() % 2 == 0;
    sides.pop_back();
    // A threshold needs guesses that are right half of the time, which balanced runs could upset.
    if (protocol.kind == Kind::threshold) trial.is_real_on_left = random.bits() % 2 == 0;
    trials.push_back(trial);
  };
  for (const std::size_t block :
       williams_row(protocol.blocks.size(), index % rows + index / rows)) {
    const std::vector<std::size_t> tasters = random.shuffled(count);
    for (int i = 0; i < protocol.practice; ++i)
      add({true, block, tasters[i % count]}, random.between(0, 1));
    // Each condition meets each stretch of the range once, so that none gets the easier depths.
    std::vector<std::vector<std::size_t>> stretches(count);
    for (auto& order : stretches) order = random.shuffled(protocol.repetitions);
    for (int repetition = 0; repetition < protocol.repetitions; ++repetition) {
      for (const std::size_t slot : williams_row(count, index + block + repetition)) {
        add({.block = block,
             .condition = labels[slot],
             .repetition = repetition,
             .stratum = stretches[slot][repetition]},
            (static_cast<double>(stretches[slot][repetition]) + random.between(0, 1)) /
                protocol.repetitions);
      }
    }
  }
  return trials;
}

std::string true_value(const Protocol& protocol, const Trial& trial) {
  switch (protocol.kind) {
    case Kind::depth:
      return fmt::format("{:.2f}", trial.depth);
    case Kind::real_or_virtual:
      return protocol.conditions[trial.condition].real.empty() ? "virtual" : "real";
    case Kind::side_by_side:
    case Kind::threshold:
      return trial.is_real_on_left ? "left" : "right";
    default:
      return "";
  }
}

}  // namespace epipole::study
