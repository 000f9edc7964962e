#pragma once

#include <random>

#include "epipole/stream.h"

namespace epipole::net {

/// Returns the part of a frame that is to be sent, or null if none of it is.
inline const Frame* forwarded_part(const Frame& frame) {
  return frame.partly_local ? frame.forwarded.get() : &frame;
}

/// Numbers the frames of one stream.
class Stamper {
 public:
  Stamper() {
    std::random_device random;
    // The epoch is small enough to stay exact as a number in JSON.
    last_.epoch = std::uniform_int_distribution<std::uint64_t>(1, 1ULL << 53U)(random);
  }

  Stamp next(const Frame& frame, double time) {
    ++last_.number;
    last_.time = time;
    if (new_scene_) last_.key_frame = last_.number;
    // An empty frame gives displays nothing to fit.
    new_scene_ = new_scene_ && frame.draws.empty();
    return last_;
  }
  void reframe() { new_scene_ = true; }
  [[nodiscard]] std::uint64_t last_number() const { return last_.number; }

 private:
  Stamp last_;
  bool new_scene_ = true;
};

}  // namespace epipole::net
