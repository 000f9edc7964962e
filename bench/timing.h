#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <string>
#include <vector>

namespace epipole::bench {

struct Settings {
  /// Runs the rows whose names contain this.
  std::string only;
  /// Of timing, for each contestant in each row.
  double seconds = 2;
  /// Lights with one lamp and no environment, which is the cheapest shading for OpenGL.
  bool plain = false;
  bool baselines = true;
  /// A folder for the contestants' pictures, or empty.
  std::string pictures;
};

inline double milliseconds(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

inline double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

/// The median milliseconds of draw(degrees), over whole turns in five steps, after one untimed call.
inline double time_turning(double seconds, const std::function<void(double)>& draw) {
  draw(0);
  std::vector<double> times;
  for (double total = 0; total < seconds * 1000 || times.size() % 5 != 0; total += times.back()) {
    const double degrees = 72.0 * static_cast<double>(times.size() % 5);
    times.push_back(milliseconds([&] { draw(degrees); }));
  }
  return median(times);
}

// Each prints a table, and returns whether all of its targets were met.
bool compare_renderers(const Settings& settings);
bool time_whole_command(const Settings& settings);

inline constexpr const char* bunny = "/usr/share/glmark2/models/bunny.obj";

}  // namespace epipole::bench
