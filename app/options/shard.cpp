#include "options/shard.h"

#include <cmath>
#include <cstdlib>

#include "base/fail.h"
#include "base/text.h"

namespace epipole::app {
namespace {

std::optional<int> whole(std::string_view text) {
  const auto number = parse_number(text);
  if (!number || *number != std::floor(*number) || std::abs(*number) > 1e9) return std::nullopt;
  return static_cast<int>(*number);
}

std::optional<int> variable(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? std::nullopt : whole(value);
}

Shard launched_shard() {
  // MPI comes first, as mpirun may run within a Slurm job.
  std::optional<Shard> shard;
  for (const auto& [rank, size] : {std::pair{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                   {"PMI_RANK", "PMI_SIZE"},
                                   {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
                                   {"SLURM_PROCID", "SLURM_NTASKS"}}) {
    if (!shard && variable(rank) && variable(size)) shard = {*variable(rank) + 1, *variable(size)};
  }
  const auto task = variable("SLURM_ARRAY_TASK_ID");
  const auto tasks = variable("SLURM_ARRAY_TASK_COUNT");
  if (task && tasks) {
    const std::int64_t place = (*task - variable("SLURM_ARRAY_TASK_MIN").value_or(0)) /
                               std::max(variable("SLURM_ARRAY_TASK_STEP").value_or(1), 1);
    const Shard own = shard.value_or(Shard{});
    shard = {static_cast<int>(place * own.count + own.index),
             static_cast<int>(std::int64_t{*tasks} * own.count)};
  }
  if (!shard)
    fail<OptionError>("auto needs mpirun or srun, whose variables are not set; give K/N instead");
  return *shard;
}

}  // namespace

Shard read_shard(const std::string& text) {
  if (lower_case(trim(text)) == "auto") return launched_shard();
  const auto parts = split(text, "/");
  if (parts.size() != 2 || !whole(parts[0]) || !whole(parts[1]))
    fail<OptionError>("'{}' should read like 2/8, or auto", text);
  return {*whole(parts[0]), *whole(parts[1])};
}

}  // namespace epipole::app
