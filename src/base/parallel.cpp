#include "base/parallel.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace epipole {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
  if (count == 1) {
    work(0);
    return;
  }
  // Isolation keeps a waiting thread from starting another turn of an enclosing loop, and so
  // bounds the memory that such turns hold.
  tbb::this_task_arena::isolate(
      [&] { tbb::parallel_for(std::size_t{0}, count, work, tbb::simple_partitioner{}); });
}

void parallel_rows(int height, const std::function<void(int)>& work) {
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(0, height, work); });
}

}  // namespace epipole
