#include "base/parallel.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <future>
#include <utility>

namespace epipole {
namespace {

thread_local const Checkpoints* current = nullptr;

#ifdef EPIPOLE_PLAIN_THREADS
// The thread sanitizer cannot see how a prebuilt oneTBB orders its tasks.
void share_out(std::size_t count, bool /*singly*/, const std::function<void(std::size_t)>& step) {
  thread_local bool is_within = false;
  const bool is_alone = is_within || tbb::this_task_arena::max_concurrency() == 1;
  const auto take_every = [&](std::size_t first, std::size_t stride) {
    const std::unique_ptr<bool, std::function<void(bool*)>> restore(
        &is_within, [before = std::exchange(is_within, true)](bool* flag) { *flag = before; });
    for (std::size_t i = first; i < count; i += stride) step(i);
  };
  if (is_alone) return take_every(0, 1);
  auto odd = std::async(std::launch::async, take_every, 1, 2);
  take_every(0, 2);
  odd.get();
}
#else
// Isolation keeps a waiting thread from starting another turn of an enclosing loop, and so bounds
// the memory that such turns hold.
template <class Step>
void share_out(std::size_t count, bool singly, const Step& step) {
  tbb::this_task_arena::isolate([&] {
    if (singly) {
      tbb::parallel_for(std::size_t{0}, count, step, tbb::simple_partitioner{});
    } else {
      tbb::parallel_for(std::size_t{0}, count, step);
    }
  });
}
#endif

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
  share_out(count, true, step);
}

void parallel_rows(int height, const std::function<void(int)>& work) {
  share_out(std::max(height, 0), false, [&](std::size_t y) {
    if (y % 64 == 0) Checkpoints::pass();
    work(static_cast<int>(y));
  });
}

}  // namespace epipole
