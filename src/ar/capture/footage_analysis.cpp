#include "ar/capture/footage_analysis.h"

#include <fmt/ranges.h>

#include "base/fail.h"
#include "base/geometry.h"
#include "jobs/inputs/input_source.h"
#include "vision/mats.h"

namespace epipole::ar {
namespace {

using namespace vision;

constexpr int sampled_frames = 24;
constexpr int all_frames = 1'000'000'000;

bool has_any(const Board& board, const std::vector<int>& ids) {
  return board.markers.empty() ||
         std::ranges::any_of(ids, [&](int id) { return board.markers.contains(id); });
}

std::vector<std::pair<std::string, std::vector<int>>> families_in(Footage& footage, int count) {
  std::vector<cv::Mat> greys;
  footage.sample(count, [&](const Image& frame) {
    cv::Mat& grey = greys.emplace_back(grey_of(frame));
    if (const double scale = 2000.0 / std::max(grey.cols, grey.rows); scale < 1)
      cv::resize(grey, grey, {}, scale, scale, cv::INTER_AREA);
    return std::ssize(greys) < 2 * count;
  });
  return vision::families_in(greys);
}

void choose_family(Footage& footage, Board& board) {
  for (const int count : {4, 60}) {
    for (const auto& [family, ids] : families_in(footage, count)) {
      if (board.family.empty() && has_any(board, ids)) board.family = family;
    }
    if (!board.family.empty() || footage.photo() != nullptr) return;
  }
}

Lens guess_for(const CompositeJob& job, const Footage& footage, glm::ivec2 size) {
  if (job.view_angle) return Lens::guessed(size, *job.view_angle);
  constexpr int assumed_degrees = 62;
  Lens lens = Lens::guessed(size, assumed_degrees);
  // The diagonal of a frame of 35 mm film is 43.3 mm.
  if (const Photo* photo = footage.photo(); photo != nullptr && photo->film_focal_length)
    lens.focal = glm::dvec2(*photo->film_focal_length / 43.3 * glm::length(glm::dvec2(size)));
  return lens;
}

void check_fit(const CompositeJob& job, const FootageAnalysis& seen, const Rigging& rigging,
               const Warn& warn) {
  std::vector<double> errors;
  for (const Matches& matches : seen.views) {
    if (const auto fit = fit_pose(matches, rigging.lens)) errors.push_back(fit->error);
  }
  if (2 * errors.size() <= seen.views.size()) {
    fail(
        "{}: markers are found, but not where '{}' has them; check its counts across and down and "
        "its sizes{}",
        job.footage, job.marker,
        rigging.board.squares.y % 2 == 0 && rigging.board.squares.y > 0
            ? ", or add :legacy for a board from OpenCV before 4.6"
            : "");
  }
  if (const double error = quantile(errors, 0.5);
      error > 2.5 * std::max(seen.size.x, seen.size.y) / 640) {
    report(warn,
           "the board fits the footage only to {:.1f} pixels; see that it is flat, and that its "
           "sizes{} are right",
           error, job.camera.empty() ? "" : " and the calibration");
  }
}

}  // namespace

FootageAnalysis analyse_footage(Footage& footage, Board& board, std::size_t most,
                                const ShouldStop& should_stop) {
  if (board.family.empty() && !board.is_chessboard()) choose_family(footage, board);
  FootageAnalysis result;
  const auto look = [&](const Image& frame) {
    result.size = frame.size();
    const cv::Mat grey = grey_of(frame);
    const Sighting sighting =
        board.is_chessboard() ? Sighting{} : MarkerFinder(board.family).find(grey);
    const Matches matches =
        board.is_chessboard() ? find_chessboard(board, grey) : matches_of(board, sighting, grey);
    if (matches.size() >= 4 || (board.markers.empty() && !sighting.empty())) {
      result.sightings.push_back(sighting);
      result.views.push_back(matches);
    }
    return result.views.size() < most && !stopped(should_stop);
  };
  if (board.family.empty() && !board.is_chessboard()) return result;
  footage.sample(
      footage.is_live() ? 300 : static_cast<int>(std::max<std::size_t>(most, sampled_frames)) - 1,
      look);
  // The board may show only for a moment, so every frame is tried.
  if (result.views.empty() && !footage.is_live() && footage.photo() == nullptr &&
      !stopped(should_stop))
    footage.sample(all_frames, look);
  return result;
}

std::string why_not_found(Footage& footage, const Board& board) {
  std::string text = board.is_chessboard()
                         ? fmt::format("no chessboard of {}x{} inner corners is found",
                                       board.squares.x - 1, board.squares.y - 1)
                     : board.markers.empty() && board.family.empty() ? "no marker is found"
                     : board.markers.empty()
                         ? fmt::format("no marker of the family {} is found", board.family)
                         : fmt::format("none of the board's markers ({}{}ids {} to {}) is found",
                                       board.family, board.family.empty() ? "" : ", ",
                                       board.markers.begin()->first, board.markers.rbegin()->first);
  const auto families = families_in(footage, 6);
  for (const auto& [family, ids] : families) {
    text += fmt::format("; it shows the family {}, ids {}{}", family,
                        fmt::join(std::span(ids).first(std::min<std::size_t>(ids.size(), 6)), ", "),
                        ids.size() > 6 ? " and more" : "");
  }
  return families.empty() ? text + "; it shows no marker of any family, or is mirrored" : text;
}

Rigging rig_up(const CompositeJob& job, Footage& footage, const Warn& warn) {
  const bool is_known = !job.camera.empty();
  Rigging rigging{job.marker.empty() ? Board{} : parse_board(job.marker),
                  is_known ? read_lens(job.camera) : Lens{}};
  Board& board = rigging.board;
  if (!job.marker.empty() && board.is_chessboard())
    fail<OptionError>(
        "a plain chessboard looks the same upside down, and is only for calibrating; use a ChArUco "
        "board");
  glm::ivec2 size(0);
  footage.sample(all_frames, [&](const Image& frame) {
    size = frame.size();
    return false;
  });
  if (size.x == 0) fail("{}: it has no frames", job.footage);
  if (const int turns = footage.facts().quarter_turns;
      turns % 2 != 0 && rigging.lens.size.x > 0 &&
      (size.x < size.y) != (rigging.lens.size.x < rigging.lens.size.y)) {
    rigging.lens = within(job.camera, [&] { return rigging.lens.turned(turns == 1); });
    report(job.on_assumption,
           "the calibration is for the frames as they are stored, and turns with them");
  }
  rigging.lens = is_known ? within(job.camera, [&] { return rigging.lens.scaled_to(size); })
                          : guess_for(job, footage, size);
  if (job.marker.empty()) {
    if (!is_known && !job.view_angle)
      report(job.on_assumption,
             "the camera sees {:.0f} degrees across; --view-angle or --camera says otherwise",
             rigging.lens.degrees());
    return rigging;
  }

  const bool is_loose = board.markers.empty();
  const bool names_family = !board.family.empty();
  const FootageAnalysis seen = analyse_footage(
      footage, board, is_loose || !is_known ? sampled_frames + 6 : 5, job.should_stop);
  if (seen.views.empty())
    fail("{}: {}", job.footage,
         stopped(job.should_stop) ? "stopped before a marker was found"
                                  : why_not_found(footage, board));
  if (!names_family) report(job.on_assumption, "the markers are of the family {}", board.family);
  std::optional<Calibration> calibration;
  if (is_loose) {
    calibration = lay_out(board, seen.sightings, rigging.lens, is_known);
    if (!calibration)
      fail("{}: its markers are too small or too blurred to give a pose", job.footage);
    if (board.markers.size() > 1)
      report(job.on_assumption, "{} markers lie on one plane, over {:.0f} by {:.0f} mm",
             board.markers.size(), 1000 * board.size().x, 1000 * board.size().y);
  } else if (!is_known) {
    calibration = self_calibrate(seen.views, rigging.lens);
  }
  if (calibration) rigging.lens = calibration->lens;
  if (!is_loose) check_fit(job, seen, rigging, warn);
  if (!is_known) {
    report(job.on_assumption,
           "the camera sees {:.0f} degrees across, {}; --camera gives a calibration",
           rigging.lens.degrees(),
           calibration && calibration->doubt < 0.05 && seen.views.size() >= 3
               ? "as calibrated from the footage"
               : "which the footage leaves much in doubt");
  }
  return rigging;
}

}  // namespace epipole::ar
