#include "interrupt.h"

#include <atomic>
#include <csignal>

namespace epipole::app {
namespace {

std::atomic<bool> has_signal = false;

}  // namespace

ShouldStop stop_on_interrupt() {
  struct sigaction action {};
  action.sa_handler = [](int /*signal*/) { has_signal = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  return [] { return has_signal.load(); };
}

}  // namespace epipole::app
