// This kernel sorts vectors of fragments into their queues. It stores whole vectors, so it writes
// into a queue's padding, and it flushes a queue as soon as that holds a batch.
#if defined(EPIPOLE_EMITTER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef EPIPOLE_EMITTER_INL_H
#undef EPIPOLE_EMITTER_INL_H
#else
#define EPIPOLE_EMITTER_INL_H
#endif

#include "render/cpu/resolve/queues.h"
#include "render/simd/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace epipole::cpu::HWY_NAMESPACE {

/// Adds fragments to the queue of the latest run. It keeps that queue's count in a register, so
/// finish() must be called at the end. It does not test for empty vectors, as that branch would be
/// hard to predict.
class Emitter {
 public:
  HWY_INLINE explicit Emitter(Queues& queues) : queues_(queues) { follow(); }

  /// Calls write(queue, place, pack) for each queue that chosen lanes belong to. pack(values) puts
  /// those lanes first.
  template <class Write>
  HWY_INLINE void emit(Ints ids, Mask chosen, Write write) {
    for (;;) {
      const Mask mine = hn::And(chosen, in_run(ids));
      write(
          *queue_, count_, [mine](auto values) __attribute__((always_inline)) {
            return compressed(values, mine);
          });
      advance(hn::CountTrue(df, mine));
      chosen = hn::AndNot(mine, chosen);
      if (HWY_LIKELY(!any(chosen))) return;
      finish();
      queues_.enter_run(hn::GetLane(compressed(ids, chosen)));
      follow();
    }
  }

  /// Emits the first `count` lanes. It is quicker if the other lanes' ids belong to the same run.
  template <class Write>
  HWY_INLINE void emit_first(Ints ids, std::size_t count, Write write) {
    if (HWY_LIKELY(hn::AllTrue(df, in_run(ids)))) {
      write(
          *queue_, count_, [](auto values) __attribute__((always_inline)) { return values; });
      advance(count);
    } else {
      emit(ids, hn::FirstN(df, count), write);
    }
  }

  HWY_INLINE void finish() { queue_->count = count_; }

 private:
  [[nodiscard]] HWY_INLINE Mask in_run(Ints ids) const {
    return hn::AndNot(less(ids, first_), less(ids, end_));
  }

  HWY_INLINE void advance(std::size_t count) {
    count_ += count;
    if (HWY_LIKELY(count_ < Fragments::batch)) return;
    finish();
    queues_.flush_batch(*queue_);
    follow();
  }

  HWY_INLINE void follow() {
    queue_ = queues_.queue;
    count_ = queue_->count;
    first_ = splat(queues_.run.first);
    end_ = splat(queues_.run.end);
  }

  Ints first_;
  Ints end_;
  Queues& queues_;
  Fragments* queue_ = nullptr;
  std::size_t count_ = 0;
};

}  // namespace epipole::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
