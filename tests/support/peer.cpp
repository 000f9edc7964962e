// A host or a display of the Swarm scene that logs each frame, for the drills and the benchmark.
// Usage: epipole-peer host|display ADDRESS OBJECTS MORPHING MEGABYTES CHECK_EVERY
// A line holds: the epoch, the frame's number, the steady clock in seconds, and then for a host the
// seconds in publish() and its resident bytes, or for a display whether the frame is right and the
// bytes received so far.

#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <fstream>
#include <thread>

#include "epipole/stream.h"
#include "swarm.h"

namespace {

using namespace epipole;
using Clock = std::chrono::steady_clock;

double now() { return std::chrono::duration<double>(Clock::now().time_since_epoch()).count(); }

void tell(const std::string& line) { fmt::print(stderr, "{}\n", line); }

long resident_bytes() {
  long pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

void host(const std::string& address, test::Swarm swarm) {
  Host host({.address = address, .insecure = true}, tell);
  tell("serving on " + host.address());
  Clock::time_point due = Clock::now();
  for (std::uint64_t number = 1;; ++number) {
    Frame frame = swarm.frame(number);
    const double start = now();
    host.publish(std::move(frame));
    const double seconds = now() - start;
    fmt::print("0 {} {} {} {}\n", number, start, seconds, resident_bytes());
    due += std::chrono::microseconds(16'667);
    std::this_thread::sleep_until(due);
  }
}

void display(const std::string& address, test::Swarm swarm, std::uint64_t check_every) {
  tell(fmt::format("calling at {}", now()));
  Receiver receiver({address, {.timeout = 0}}, tell);
  for (std::uint64_t count = 0;; ++count) {
    const StreamFrame next = receiver.next();
    const double time = now();
    const bool right =
        count % check_every != 0 || test::same_content(next.frame, swarm.frame(next.stamp.number));
    fmt::print("{} {} {} {:d} {}\n", next.stamp.epoch, next.stamp.number, time, right,
               receiver.bytes_received());
  }
}

}  // namespace

int main(int count, char** words) try {
  if (count != 7) throw Error("see the top of peer.cpp for the arguments");
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  test::Swarm swarm({std::stoi(words[3]), std::stoi(words[4]) != 0, std::stoi(words[5])});
  if (std::string(words[1]) == "host") {
    host(words[2], std::move(swarm));
  } else {
    display(words[2], std::move(swarm), std::stoul(words[6]));
  }
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
