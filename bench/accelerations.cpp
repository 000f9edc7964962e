// Times vehicles over terrain on a hogel display, with each acceleration alone and with all.

#include <fmt/format.h>

#include "epipole/image_file.h"
#include "epipole/pipeline.h"
#include "support/compare.h"
#include "timing.h"
#include "traffic.h"

namespace epipole::bench {
namespace {

struct Entry {
  const char* name;
  Accelerations accelerations;
};

const std::array entries{Entry{"none", {false, false, false}},
                         Entry{"culling", {true, false, false}},
                         Entry{"reuse", {false, true, false}},
                         Entry{"levels of detail", {false, false, true}},
                         Entry{"culling and reuse", {true, true, false}},
                         Entry{"all", {true, true, true}}};

bool time_traffic(const std::string& cues, double target_gain, const Settings& settings) {
  Traffic traffic;
  const Display display("hogel", {{"grid", "160x160"}});
  std::vector<Pipeline> pipelines;
  pipelines.reserve(entries.size());
  for (const Entry& entry : entries)
    pipelines.emplace_back(display,
                           RenderOptions{.cues = {cues}, .accelerations = entry.accelerations});

  // The entries draw each frame in turn. The first two frames, which bake and simplify, are not
  // timed.
  std::array<std::vector<double>, entries.size()> times;
  std::array<double, entries.size()> psnrs{};
  psnrs.fill(INFINITY);
  for (int step = 0; step < 2 + std::max(3.0, 4 * settings.seconds); ++step) {
    const Frame frame = traffic.frame_at(step / 10.0);
    std::array<const Image*, entries.size()> pictures{};
    for (std::size_t i = 0; i < entries.size(); ++i) {
      const double time = milliseconds([&] { pictures[i] = &pipelines[i].render(frame).front(); });
      if (step >= 2) times[i].push_back(time);
      psnrs[i] = std::min(psnrs[i], reference::psnr(*pictures[0], *pictures[i]));
    }
    if (step == 2 && !settings.pictures.empty())
      write_image(fmt::format("{}/traffic-{}.png", settings.pictures, cues), *pictures.back());
  }

  fmt::print(
      "\n| Accelerations, with `--cues {}` | ms | Gain | Triangles | Pixels | Picture "
      "|\n|---|--:|--:|--:|--:|---|\n",
      cues);
  bool met = true;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const double gain = median(times[0]) / median(times[i]);
    const bool good =
        (*entries[i].accelerations.levels_of_detail ? psnrs[i] > 40 : std::isinf(psnrs[i])) &&
        (i + 1 < entries.size() || gain >= target_gain);
    fmt::print("| {} | {:.0f} | {:.2f} | {} | {} | {}{} |\n", entries[i].name, median(times[i]),
               gain, pipelines[i].work().triangles, pipelines[i].work().pixels,
               std::isinf(psnrs[i]) ? "identical" : fmt::format("{:.1f} dB", psnrs[i]),
               good ? "" : " MISSED");
    met &= good;
  }
  return met;
}

}  // namespace

bool time_accelerations(const Settings& settings) {
  if (std::string("accelerations").find(settings.only) == std::string::npos) return true;
  const bool plain = time_traffic("none", 3, settings);
  // Moving shadows change three times as many pixels, so this table has no target for the gain.
  return time_traffic("auto", 0, settings) && plain;
}

}  // namespace epipole::bench
