#pragma once

#include <epipole/stream.h>

#include <chrono>
#include <iostream>
#include <thread>

/// Publishes frame_at(seconds) 60 times a second, for ever. `address` may be null for the default.
template <class FrameAt>
[[noreturn]] void broadcast(const char* address, FrameAt frame_at) {
  epipole::Host host({address == nullptr ? epipole::default_address : address},
                     [](const std::string& warning) { std::cerr << warning << '\n'; });
  std::cerr << "serving on " + host.address() + "\n";
  const auto start = std::chrono::steady_clock::now();
  for (std::chrono::duration<double> time{0};; time += std::chrono::duration<double>(1.0 / 60)) {
    std::this_thread::sleep_until(start + time);
    host.publish(frame_at(time.count()));
  }
}
