#pragma once

#include <algorithm>
#include <chrono>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "epipole/error.h"

namespace epipole::net {

using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// Carries warnings from a background thread to the user's. No peer can flood them: one text is
/// given once in 10 s, and only 20 texts in that time.
class Notices {
 public:
  void post(const std::string& text) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(recent_, [](const auto& entry) { return seconds_since(entry.second) > 10; });
    if (std::max(recent_.size(), waiting_.size()) >= 20) return;
    if (recent_.emplace(text, Clock::now()).second) waiting_.push_back(text);
  }

  void deliver(const Warn& warn) {
    std::unique_lock lock(mutex_);
    const std::vector<std::string> texts = std::exchange(waiting_, {});
    lock.unlock();
    if (warn) std::ranges::for_each(texts, warn);
  }

 private:
  std::mutex mutex_;
  std::map<std::string, Clock::time_point> recent_;
  std::vector<std::string> waiting_;
};

}  // namespace epipole::net
