#include "options/shard.h"

#include <cmath>

#include "base/fail.h"
#include "base/text.h"
#include "platform/environment.h"

namespace epipole {
namespace {

std::optional<int> whole(std::string_view text) {
  const auto number = parse_number(text);
  if (!number || *number != std::floor(*number) || std::abs(*number) > 1e9) return std::nullopt;
  return static_cast<int>(*number);
}

std::optional<int> variable(const char* name) {
  return whole(environment_variable(name).value_or(""));
}

// Returns this task's place in a Slurm job array, if it is in one.
std::optional<Shard> array_shard() {
  const auto task = variable("SLURM_ARRAY_TASK_ID");
  const auto count = variable("SLURM_ARRAY_TASK_COUNT");
  if (!task) return std::nullopt;
  const int first = variable("SLURM_ARRAY_TASK_MIN").value_or(0);
  const int step = std::max(variable("SLURM_ARRAY_TASK_STEP").value_or(1), 1);
  const auto last = variable("SLURM_ARRAY_TASK_MAX");
  if (!count || (last && (*last - first) / step + 1 != *count))
    fail<OptionError>(
        "auto needs an array with no gaps, such as --array=0-7, as a task cannot tell which others "
        "run; give K/N instead");
  return Shard{(*task - first) / step + 1, *count};
}

Shard launched_shard() {
  // MPI comes first, as mpirun may run within a Slurm job. SLURM_NTASKS is of no use: a batch
  // script has it too, though only one copy of the script runs.
  std::optional<Shard> rank;
  for (const auto& [index, count] : {std::pair{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                     {"PMI_RANK", "PMI_SIZE"},
                                     {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}}) {
    if (!rank && variable(index) && variable(count))
      rank = {*variable(index) + 1, *variable(count)};
  }
  const std::optional<Shard> array = array_shard();
  if (!rank && variable("SLURM_PROCID").value_or(0) != 0)
    fail<OptionError>("auto finds SLURM_PROCID but no SLURM_STEP_NUM_TASKS; give K/N instead");
  if (!rank && !array && !variable("SLURM_PROCID") && !variable("SLURM_JOB_ID"))
    fail<OptionError>("auto needs mpirun or Slurm, whose variables are not set; give K/N instead");
  const Shard inner = rank.value_or(Shard{});
  const Shard outer = array.value_or(Shard{});
  const auto narrow = [](double number) { return static_cast<int>(std::clamp(number, -1e9, 1e9)); };
  return {narrow((outer.index - 1.0) * inner.count + inner.index),
          narrow(1.0 * outer.count * inner.count)};
}

}  // namespace

Shard read_shard(const std::string& text) {
  if (lower_case(trim(text)) == "auto") return launched_shard();
  const auto parts = split(text, "/");
  if (parts.size() != 2 || !whole(parts[0]) || !whole(parts[1]))
    fail<OptionError>("'{}' should read like 2/8, or auto", text);
  return {*whole(parts[0]), *whole(parts[1])};
}

}  // namespace epipole
