// Times real hosts and displays, each in a process of its own.

#include <fmt/format.h>

#include <list>

#include "support/drills.h"
#include "timing.h"

namespace epipole::bench {
namespace {

using namespace test;

constexpr const char* any_port = "tcp://127.0.0.1:0";

bool verdict(bool met) {
  fmt::print("{}\n", met ? "" : "  MISSED");
  return met;
}

// A delay runs from the call of publish() until a display has that frame, or a later one, whole.
bool time_fan_out(const Settings& settings) {
  const Swarm::Options scene{.objects = 1000, .morphing = false};
  Peer host("host", any_port, scene);
  std::list<Peer> displays;
  for (int i = 0; i < 16; ++i) displays.emplace_back("display", host.address(), scene, "", 97);
  pause_for(2);
  const double begin = seconds_now();
  pause_for(5 * settings.seconds);
  const std::vector<Peer::Entry> sent = host.log();
  pause_for(0.5);

  std::vector<double> delays;
  std::vector<double> sizes;
  std::size_t skipped = 0;
  bool whole = true;
  for (const Peer& display : displays) {
    const std::vector<Peer::Entry> got = display.log();
    for (const Peer::Entry& frame : sent) {
      if (frame.time < begin) continue;
      const auto at = std::ranges::lower_bound(got, frame.number, {}, &Peer::Entry::number);
      if (at == got.begin() || at == got.end()) throw Error("a display fell out of the stream");
      delays.push_back(1000 * (at->time - frame.time));
      sizes.push_back(at->bytes - (at - 1)->bytes);
      skipped += at->number == frame.number ? 0 : 1;
      whole &= at->result != 0;
    }
  }
  const double bytes = median(sizes) / scene.objects;
  const double rate = static_cast<double>(delays.size()) / 16 / (sent.back().time - begin);
  fmt::print(
      "\n1000 objects to 16 displays, {:.1f} updates a second: {:.1f} bytes an object; delay "
      "{:.1f} ms median, {:.1f} ms 99th percentile; {} of {} frames skipped",
      rate, bytes, median(delays), quantile(delays, 0.99), skipped, delays.size());
  return verdict(whole && rate > 59 && bytes < 100 && quantile(delays, 0.99) < 10);
}

bool time_late_join() {
  const Swarm::Options scene{.morphing = false, .megabytes = 100};
  Peer host("host", any_port, scene);
  host.address();
  pause_for(2);
  Peer display("display", host.address(), scene);
  const Peer::Entry first = display.first_entry_that([](const auto&) { return true; });
  const double seconds = first.time - std::stod(display.process.word_after("calling at "));
  fmt::print("a late display has {:.0f} MB after {:.2f} s", first.bytes / 1e6, seconds);
  return verdict(first.result != 0 && first.bytes >= 1e8 && seconds < 2);
}

bool time_faults() {
  fmt::print("\n{:<18}{:>12}{:>8}{:>6}{:>16}{:>14}\n", "fault", "recovery s", "frames", "torn",
             "publish us", "host MB");
  bool met = true;
  int number = 0;
  for (const char* name :
       {"late join", "host restart", "display stopped", "partition", "5% loss"}) {
    const auto fault = static_cast<Fault>(number++);
    if (fault >= Fault::partition && !can_make_networks()) {
      fmt::print("{:<18}skipped: cannot make network namespaces\n", name);
      continue;
    }
    const DrillResult r = run_drill(fault);
    fmt::print("{:<18}{:>12.2f}{:>8}{:>6}{:>9.0f} >{:>5.0f}{:>7.1f} >{:>5.1f}", name, r.recovery,
               r.frames, r.torn_frames, r.publish_seconds[0] * 1e6, r.publish_seconds[1] * 1e6,
               r.resident_bytes[0] / 1e6, r.resident_bytes[1] / 1e6);
    met &= verdict(r.recovery < 2 && r.torn_frames == 0 &&
                   r.publish_seconds[1] < 2 * r.publish_seconds[0] + 1e-4 &&
                   r.resident_bytes[1] < r.resident_bytes[0] + 4e6);
  }
  return met;
}

}  // namespace

bool time_streaming(const Settings& settings) {
  const auto wanted = [&](const std::string& name) {
    return name.find(settings.only) != std::string::npos;
  };
  bool met = !wanted("stream-fan-out") || time_fan_out(settings);
  met &= !wanted("stream-late-join") || time_late_join();
  met &= !wanted("stream-faults") || time_faults();
  return met;
}

}  // namespace epipole::bench
