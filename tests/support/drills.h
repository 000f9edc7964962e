#pragma once

// Faults, done to real hosts and displays. The tests check what comes of them, and the benchmark
// how soon.

#include "support/process.h"
#include "support/swarm.h"

namespace epipole::test {

/// A running epipole-peer.
class Peer {
 public:
  /// A line of its log; see peer.cpp.
  struct Entry {
    std::uint64_t epoch = 0;
    std::uint64_t number = 0;
    double time = 0;
    double result = 0;
    double bytes = 0;
  };

  /// `space` is a network namespace, or empty.
  Peer(const std::string& role, const std::string& address, const Swarm::Options& scene = {},
       const std::string& space = "", int check_every = 1);

  [[nodiscard]] std::vector<Entry> log() const;
  /// Waits for it.
  [[nodiscard]] Entry first_entry_that(const std::function<bool(const Entry&)>& fits) const;
  std::string address() { return process.word_after("serving on "); }

  Process process;
};

enum class Fault : std::uint8_t {
  late_join,
  host_restart,
  stopped_display,
  partition,
  packet_loss
};

struct DrillResult {
  /// Seconds from the fault's end to a whole frame that the host made after it. For packet loss,
  /// which goes on, the longest wait for a frame.
  double recovery = 0;
  /// Of the display: all, those not as the host made them, and those that came during the fault.
  std::size_t frames = 0;
  std::size_t torn_frames = 0;
  std::size_t frames_in_fault = 0;
  /// Of the host, before the fault and from then on: median seconds in publish(), and most bytes.
  std::array<double, 2> publish_seconds{};
  std::array<double, 2> resident_bytes{};
  std::size_t dropped_packets = 0;
};

/// The last two faults need the right to make network namespaces.
bool can_make_networks();
DrillResult run_drill(Fault fault);

/// `part` is from 0 to 1.
double quantile(std::vector<double> values, double part);

}  // namespace epipole::test
