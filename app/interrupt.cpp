#include "interrupt.h"

#include <atomic>
#include <csignal>

namespace epipole::app {
namespace {

std::atomic<bool> interrupted = false;

}  // namespace

ShouldStop stop_on_interrupt() {
  struct sigaction action {};
  action.sa_handler = [](int /*signal*/) { interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  return [] { return interrupted.load(); };
}

}  // namespace epipole::app
