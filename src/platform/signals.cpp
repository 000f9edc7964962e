#include "platform/signals.h"

#include <atomic>

#include "epipole/platform.h"

namespace epipole {
namespace {

std::atomic<bool> has_signal = false;

}  // namespace

std::function<bool()> stop_on_interrupt() {
  struct sigaction action {};
  action.sa_handler = [](int /*signal*/) { has_signal = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  return [] { return has_signal.load(); };
}

BlockedSignals::BlockedSignals(std::initializer_list<int> signals) {
  sigset_t blocked;
  sigemptyset(&blocked);
  for (const int signal : signals) sigaddset(&blocked, signal);
  pthread_sigmask(SIG_BLOCK, &blocked, &before_);
}

BlockedSignals::~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

std::jthread start_without_signals(std::function<void(const std::stop_token&)> work) {
  return std::jthread([work = std::move(work)](const std::stop_token& stop) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);
    work(stop);
  });
}

}  // namespace epipole
