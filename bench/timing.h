#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <string>
#include <vector>

namespace epipole::bench {

/// Holds the benchmark's command-line settings.
struct Settings {
  /// Runs the rows whose names contain this.
  std::string only;
  /// The seconds for which each contestant is timed in each row.
  double seconds = 2;
  /// A folder for the contestants' pictures, or empty.
  std::string pictures;
};

inline double milliseconds(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

inline double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

using Contestant = std::function<void(double degrees)>;

/// A race ends with every contestant at this many degrees.
inline constexpr double last_turn = 288;

/// Returns each contestant's milliseconds a frame. That is the median at each of five turns of the
/// model, averaged. The contestants alternate, so that a change in the machine's load falls on all
/// alike.
inline std::vector<double> race(double seconds, const std::vector<Contestant>& contestants) {
  constexpr int turns = 5;
  constexpr int rounds = 3;
  std::vector<double> means(contestants.size());
  for (const Contestant& draw : contestants) draw(0);
  for (int turn = 0; turn < turns; ++turn) {
    std::vector<std::vector<double>> times(contestants.size());
    for (int round = 0; round < rounds; ++round) {
      for (std::size_t i = 0; i < contestants.size(); ++i) {
        double left = seconds * 1000 / (turns * rounds);
        while (left > 0) {
          // A frame of several seconds averages the load by itself.
          if (round > 0 && times[i].front() > 1500) break;
          times[i].push_back(milliseconds([&] { contestants[i](last_turn * turn / (turns - 1)); }));
          left -= times[i].back();
        }
      }
    }
    for (std::size_t i = 0; i < means.size(); ++i) means[i] += median(times[i]) / turns;
  }
  return means;
}

// Each prints a table, and returns whether all of its targets were met.
bool compare_renderers(const Settings& settings);
bool time_scenes(const Settings& settings);
bool time_depth_cues(const Settings& settings);
bool time_whole_command(const Settings& settings);
bool time_accelerations(const Settings& settings);
bool time_streaming(const Settings& settings);
bool time_viewer(const Settings& settings);
bool time_large_jobs(const Settings& settings);
bool time_compositing(const Settings& settings);
bool time_photos(const Settings& settings);
bool time_media(const Settings& settings);
bool time_figures(const Settings& settings);
// These print tables that have no targets.

void time_effects(const Settings& settings);
void time_loading(const Settings& settings);

/// Runs a program with no output. Returns its peak memory in MB.
double run_quietly(std::vector<std::string> words);

inline constexpr const char* bunny = "/usr/share/glmark2/models/bunny.obj";

}  // namespace epipole::bench
