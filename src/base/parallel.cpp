#include "base/parallel.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <utility>

namespace epipole {
namespace {

thread_local const Checkpoints* current = nullptr;

}  // namespace

Checkpoints::Checkpoints(std::function<void()> check)
    : check_(std::move(check)), outer_(std::exchange(current, this)) {}
Checkpoints::~Checkpoints() { current = outer_; }

void Checkpoints::pass() {
  if (current != nullptr) current->check_();
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
  const auto step = [&](std::size_t i) {
    Checkpoints::pass();
    work(i);
  };
  if (count == 1) {
    step(0);
    return;
  }
  // Isolation keeps a waiting thread from starting another turn of an enclosing loop, and so
  // bounds the memory that such turns hold.
  tbb::this_task_arena::isolate(
      [&] { tbb::parallel_for(std::size_t{0}, count, step, tbb::simple_partitioner{}); });
}

void parallel_rows(int height, const std::function<void(int)>& work) {
  tbb::this_task_arena::isolate([&] {
    tbb::parallel_for(tbb::blocked_range(0, std::max(height, 0)),
                      [&](const tbb::blocked_range<int>& rows) {
                        Checkpoints::pass();
                        for (int y = rows.begin(); y < rows.end(); ++y) work(y);
                      });
  });
}

}  // namespace epipole
