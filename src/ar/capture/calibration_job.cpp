#include <set>

#include "ar/capture/footage.h"
#include "ar/capture/footage_analysis.h"
#include "base/fail.h"
#include "io/outputs.h"
#include "platform/file.h"

namespace epipole::ar {

namespace {

// Takes the pixels of upright frames back to where the camera stored them.
void turn_back(int quarter_turns, FootageAnalysis& seen) {
  for (int turn = 0; turn < quarter_turns; ++turn) {
    for (vision::Matches& view : seen.views) {
      for (glm::dvec2& pixel : view.pixels) pixel = {seen.size.y - 1 - pixel.y, pixel.x};
    }
    seen.size = {seen.size.y, seen.size.x};
  }
}

}  // namespace

CalibrationReport run(const CalibrationJob& job, const Warn& warn) {
  // The time of OpenCV's calibration grows with the cube of the number of views.
  constexpr std::size_t max_views = 60;
  if (job.inputs.empty()) fail<OptionError>("pictures or a video of the board are required");
  if (extension_of(job.output) != ".yml" && extension_of(job.output) != ".yaml")
    fail<OptionError>("{}: a calibration's name must end in .yml or .yaml", job.output);
  Outputs outputs(job.force);
  vision::Board board = vision::parse_board(job.marker);
  outputs.claim(job.output, naming_of(job));
  if (!board.is_chessboard() && board.markers.size() < 2)
    fail<OptionError>("calibrating needs a whole board, such as {} or chessboard:9x6:0.025",
                      usual_board);

  std::vector<vision::Matches> views;
  std::vector<std::string> useless;
  glm::ivec2 size(0);
  std::set<int> turns;
  for (const std::string& input : job.inputs) {
    Footage footage(input);
    FootageAnalysis seen = analyse_footage(footage, board, 40);
    std::erase_if(seen.views, [&](const vision::Matches& view) {
      return view.size() < 8 || !vision::fit_pose(view, vision::Lens::guessed(seen.size, 60));
    });
    if (seen.views.empty()) {
      useless.push_back(input);
      continue;
    }
    turn_back(footage.facts().quarter_turns, seen);
    turns.insert(footage.facts().quarter_turns);
    if (!views.empty() && seen.size != size) {
      fail(
          "{}: it is {}x{}, but those before it are {}x{}; take all in one mode, and the same way "
          "up",
          input, seen.size.x, seen.size.y, size.x, size.y);
    }
    size = seen.size;
    views.insert(views.end(), seen.views.begin(), seen.views.end());
  }
  if (views.empty()) {
    Footage first(job.inputs[0]);
    fail("{}: {}", job.inputs[0],
         analyse_footage(first, board, 1).views.empty()
             ? why_not_found(first, board) + "; --marker names the board, as in chessboard:9x6:25mm"
             : fmt::format("its markers do not lie as in '{}'; check the counts across and down",
                           job.marker));
  }
  for (const std::string& input : useless)
    report(warn, "{}: too little of the board is found, so it is left out", input);
  if (views.size() < 3)
    fail(
        "the board is found in only {} of the pictures; calibrating needs three or more, each "
        "tilted another way",
        views.size());
  std::vector<vision::Matches> chosen(std::min(views.size(), max_views));
  for (std::size_t i = 0; i < chosen.size(); ++i)
    chosen[i] = views[i * views.size() / chosen.size()];

  auto [lens, error, doubt] = vision::calibrate(chosen, size);
  // A camera that was on its side throughout is calibrated so, which also suits footage without
  // tags.
  if (turns.size() == 1 && *turns.begin() % 2 != 0) lens = lens.turned(*turns.begin() == 1);
  // The doubt is the focal length's standard deviation, as a fraction of it.
  constexpr double max_usable_doubt = 0.2;
  constexpr double max_quiet_doubt = 0.015;
  if (!(doubt < max_usable_doubt))
    fail("the pictures do not settle the focal length; tilt the board differently in each");
  if (doubt > max_quiet_doubt)
    report(warn,
           "the focal length is uncertain by {:.0f}%; take more pictures, with the board tilted "
           "further",
           100 * doubt);
  if (error > std::max(size.x, size.y) / 640.0)
    report(
        warn,
        "the error of {:.1f} pixels is large; see that the board is flat, and the pictures sharp",
        error);
  vision::write_lens(job.output, lens, error);
  return {{lens.size, lens.focal, lens.centre, lens.distortion}, chosen.size(), error};
}

}  // namespace epipole::ar
