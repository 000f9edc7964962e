#include "support/drills.h"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <sstream>
#include <utility>

#include "base/fail.h"

namespace epipole::test {
namespace {

std::string shell(const std::string& script) {
  Process process({"sh", "-ec", "PATH=$PATH:/usr/sbin:/sbin; " + script});
  if (process.wait() != 0) fail("{}: {}", script, process.err());
  return process.out();
}

// Two namespaces, joined to each other and to nothing else.
class Network {
 public:
  const std::string host_side = fmt::format("epipole-{}-host", getpid());
  const std::string display_side = fmt::format("epipole-{}-display", getpid());

  Network() try {
    // Without large segments, a rule drops single packets as a wire would.
    shell(fmt::format(R"(
        ip netns add {0}; ip netns add {1}
        ip -n {0} link add wire gso_max_segs 1 type veth peer name wire gso_max_segs 1 netns {1}
        ip -n {0} address add 192.0.2.1/24 dev wire; ip -n {0} link set wire up
        ip -n {1} address add 192.0.2.2/24 dev wire; ip -n {1} link set wire up)",
                      host_side, display_side));
    drop(5);
    drop(0);
  } catch (const Error&) {
    remove();
  }
  ~Network() { remove(); }
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;

  // Both ways, and without a word to the sender.
  void drop(int percent) const {
    const std::string rule =
        percent == 0 ? "" : fmt::format("numgen random mod 100 <= {} counter drop;", percent - 1);
    for (const std::string& side : {host_side, display_side}) {
      shell(fmt::format(
          "ip netns exec {} nft 'flush ruleset; table ip faults {{ chain in {{ type filter hook "
          "input priority 0; {} }}; }}'",
          side, rule));
    }
  }

  [[nodiscard]] std::size_t dropped() const {
    const std::string rules = shell(fmt::format("ip netns exec {} nft list ruleset", host_side));
    return std::stoul(rules.substr(rules.find("packets ") + 8));
  }

 private:
  static void remove() {
    run_shell(
        fmt::format("PATH=$PATH:/usr/sbin:/sbin; for side in host display; do ip netns delete "
                    "epipole-{}-$side; done 2>/dev/null",
                    getpid()));
  }
};

std::vector<std::string> command(const std::string& role, const std::string& address,
                                 const Swarm::Options& scene, const std::string& space,
                                 int check_every) {
  std::vector<std::string> words{built_program("epipole-peer"), role, address};
  for (const int number : {scene.objects, scene.morphing ? 1 : 0, scene.megabytes, check_every})
    words.push_back(std::to_string(number));
  if (!space.empty()) words.insert(words.begin(), {"ip", "netns", "exec", space});
  return words;
}

void measure_host(const std::vector<Peer::Entry>& log, double begin, DrillResult& result) {
  std::array<std::vector<double>, 2> times;
  for (const Peer::Entry& entry : log) {
    const std::size_t phase = entry.time < begin ? 0 : 1;
    times[phase].push_back(entry.result);
    result.resident_bytes[phase] = std::max(result.resident_bytes[phase], entry.bytes);
  }
  result.publish_seconds = {quantile(times[0], 0.5), quantile(times[1], 0.5)};
}

// Returns the longest wait for a frame during the fault.
double measure_display(const std::vector<Peer::Entry>& log, double begin, double end,
                       DrillResult& result) {
  double longest = 0;
  double last = begin;
  for (const Peer::Entry& entry : log) {
    ++result.frames;
    if (entry.result == 0) ++result.torn_frames;
    if (entry.time < begin || last > end) continue;
    if (entry.time > begin + 0.5 && entry.time < end - 0.1) ++result.frames_in_fault;
    longest = std::max(longest, entry.time - std::exchange(last, entry.time));
  }
  return longest;
}

}  // namespace

Peer::Peer(const std::string& role, const std::string& address, const Swarm::Options& scene,
           const std::string& space, int check_every)
    : process(command(role, address, scene, space, check_every)) {}

std::vector<Peer::Entry> Peer::log() const {
  const std::string text = process.out();
  std::istringstream lines(text.substr(0, text.rfind('\n') + 1));
  std::vector<Entry> entries;
  for (Entry e; lines >> e.epoch >> e.number >> e.time >> e.result >> e.bytes;)
    entries.push_back(e);
  return entries;
}

Peer::Entry Peer::first_entry_that(const std::function<bool(const Entry&)>& fits) const {
  std::vector<Entry> entries;
  wait_until("a frame", [&] { return std::ranges::any_of(entries = log(), fits); });
  return *std::ranges::find_if(entries, fits);
}

bool can_make_networks() try {
  const Network network;
  return true;
} catch (const Error&) {
  return false;
}

DrillResult run_drill(Fault fault) {
  std::optional<Network> network;
  if (fault >= Fault::partition) network.emplace();
  std::optional<Peer> host;
  std::optional<Peer> display;
  host.emplace("host", network ? "tcp://192.0.2.1:0" : "tcp://127.0.0.1:0", Swarm::Options{},
               network ? network->host_side : "");
  const std::string address = host->address();
  const auto join = [&] {
    display.emplace("display", address, Swarm::Options{}, network ? network->display_side : "");
  };
  if (fault != Fault::late_join) join();
  std::ignore = (display ? display : host)->first_entry_that([](auto& e) { return e.number > 90; });

  DrillResult result;
  std::vector<Peer::Entry> host_log;
  const double begin = seconds_now();
  double end = begin;
  if (fault == Fault::late_join) {
    join();
  } else if (fault == Fault::host_restart) {
    host_log = host->log();
    host.reset();
    pause_for(3);
    end = seconds_now();
    host.emplace("host", address);
  } else if (fault == Fault::stopped_display) {
    display->process.signal(SIGSTOP);
    pause_for(10);
    end = seconds_now();
    display->process.signal(SIGCONT);
  } else {
    network->drop(fault == Fault::partition ? 100 : 5);
    pause_for(8);
    result.dropped_packets = network->dropped();
    end = seconds_now();
    network->drop(0);
  }

  const std::uint64_t fresh = host->first_entry_that([&](auto& e) { return e.time > end; }).number;
  const auto first_from = [&](std::uint64_t number) {
    return display->first_entry_that([&](auto& e) { return e.time > end && e.number >= number; });
  };
  result.recovery = first_from(fresh).time - end;
  first_from(fresh + 90);
  std::ranges::copy(host->log(), std::back_inserter(host_log));
  measure_host(host_log, begin, result);
  const double longest = measure_display(display->log(), begin, end, result);
  if (fault == Fault::packet_loss) result.recovery = std::max(result.recovery, longest);
  return result;
}

double quantile(std::vector<double> values, double part) {
  std::ranges::sort(values);
  return values.at(std::lround(part * static_cast<double>(values.size() - 1)));
}

}  // namespace epipole::test
