#include <hwy/targets.h>

#include <CLI/CLI.hpp>
#include <iostream>

#include "timing.h"

int main(int count, char** words) try {
  using namespace epipole::bench;
  Settings settings;
  bool avx2 = false;
  CLI::App program(
      "Times Epipole beside other renderers. Exits with 1 if a target is missed, and with 2 for an "
      "error.");
  program.add_option("--only", settings.only, "Rows whose names contain this");
  program.add_option("--seconds", settings.seconds, "For each contestant in each row")
      ->check(CLI::PositiveNumber);
  program.add_option("--pictures", settings.pictures, "A folder for what each contestant drew");
  program.add_flag("--avx2", avx2, "Keep Epipole from using AVX-512");
  CLI11_PARSE(program, count, words);
  // DisableTargets() will not do, as Highway 1.0 undoes it when it is next asked what is supported.
  if (avx2) hwy::SetSupportedTargetsForTest(hwy::SupportedTargets() & ~(HWY_AVX3 | HWY_AVX3_DL));

  // The commands go first, as a child's peak memory starts from its parent's.
  const bool command = time_whole_command(settings);
  const bool figures = time_figures(settings);
  const bool media = time_media(settings);
  const bool photos = time_photos(settings);
  const bool large = time_large_jobs(settings);
  const bool renderers = compare_renderers(settings);
  const bool cues = time_depth_cues(settings);
  const bool accelerations = time_accelerations(settings);
  const bool scenes = time_scenes(settings);
  time_effects(settings);
  time_loading(settings);
  const bool viewer = time_viewer(settings);
  const bool compositing = time_compositing(settings);
  return time_streaming(settings) && large && photos && figures && media && compositing && viewer &&
                 accelerations && cues && renderers && scenes && command
             ? 0
             : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
