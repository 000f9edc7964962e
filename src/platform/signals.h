#pragma once

#include <csignal>
#include <functional>
#include <initializer_list>
#include <thread>

namespace epipole {

/// Keeps some signals from this thread while it lives. A program that the thread starts meanwhile
/// inherits that.
class BlockedSignals {
 public:
  BlockedSignals(std::initializer_list<int> signals);
  ~BlockedSignals();
  BlockedSignals(const BlockedSignals&) = delete;
  BlockedSignals& operator=(const BlockedSignals&) = delete;

 private:
  sigset_t before_{};
};

/// Starts a thread that takes no signals, so that they reach the program's own threads.
std::jthread start_without_signals(std::function<void(const std::stop_token&)> work);

}  // namespace epipole
