#include "ar/capture/footage_analysis.h"

#include <fmt/ranges.h>

#include "ar/capture/light_card.h"
#include "base/fail.h"
#include "base/geometry.h"
#include "io/image/mats.h"
#include "jobs/inputs/input_source.h"
#include "vision/markers/pose_tracker.h"

namespace epipole::ar {
namespace {

using namespace vision;

constexpr int sampled_frames = 24;
// If nothing is to be calibrated, these are enough to see the light and the empty scene.
constexpr int few_frames = 9;
constexpr double few_seconds = 4;
constexpr int all_frames = 1'000'000'000;

bool has_any(const Board& board, const std::vector<int>& ids) {
  return board.markers.empty() ||
         std::ranges::any_of(ids, [&](int id) { return board.markers.contains(id); });
}

/// Says which markers some frames show.
struct SeenFamilies {
  std::vector<std::pair<std::string, std::vector<int>>> families;
  /// If this is true, the families are those of the frames after flipping them back.
  bool is_mirrored = false;
};

SeenFamilies families_in(Footage& footage, int count) {
  std::vector<cv::Mat> greys;
  footage.sample(count, [&](const Image& frame) {
    cv::Mat& grey = greys.emplace_back(grey_of(frame));
    if (const double scale = 2000.0 / std::max(grey.cols, grey.rows); scale < 1)
      cv::resize(grey, grey, {}, scale, scale, cv::INTER_AREA);
    return std::ssize(greys) < 2 * count;
  });
  const auto search = [&] {
    auto families = vision::families_in(greys);
    const Board card = light_card::markers();
    const auto is_card = [&](const auto& seen) {
      return seen.first == card.family &&
             std::ranges::all_of(seen.second, [&](int id) { return card.markers.contains(id); });
    };
    if (families.size() > 1) std::erase_if(families, is_card);
    return families;
  };
  const auto most_of = [](const auto& families) {
    return families.empty() ? 0 : families[0].second.size();
  };
  SeenFamilies seen{search()};
  // Now and then, a marker's mirror image is another marker.
  constexpr std::size_t beyond_chance = 4;
  if (most_of(seen.families) >= beyond_chance) return seen;
  for (cv::Mat& grey : greys) cv::flip(grey, grey, 1);
  SeenFamilies flipped{search(), true};
  return most_of(flipped.families) > 2 * most_of(seen.families) ? flipped : seen;
}

void choose_family(Footage& footage, Board& board) {
  for (const int count : {4, 60}) {
    const SeenFamilies seen = families_in(footage, count);
    if (seen.is_mirrored) return;
    for (const auto& [family, ids] : seen.families) {
      if (board.family.empty() && has_any(board, ids)) board.family = family;
    }
    if (!board.family.empty() || footage.photo() != nullptr) return;
  }
}

Image small_copy_of(const Image& frame) {
  const double scale = 1280.0 / std::max(frame.width(), frame.height());
  if (scale >= 1) return frame;
  Image small(glm::max(glm::round(glm::dvec2(frame.size()) * scale), 1.0));
  cv::resize(mat_of(frame), mat_of(small), {small.width(), small.height()}, 0, 0, cv::INTER_AREA);
  return small;
}

// A calibration is for the frames as the camera stores them, unless its shape says otherwise.
Lens turned_with(Lens lens, int quarter_turns, glm::ivec2 size, const CompositeJob& job) {
  const bool is_on_its_side = lens.size.x > 0 && (size.x < size.y) != (lens.size.x < lens.size.y);
  if (quarter_turns == 0 || (quarter_turns % 2 != 0) != is_on_its_side || lens.size.x == 0)
    return lens;
  for (int turn = 0; turn < quarter_turns; ++turn) lens = lens.turned(true);
  report(job.on_assumption,
         "the calibration is for the frames as they are stored, and turns with them");
  return lens;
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

std::vector<Sample> samples_of(FootageAnalysis seen, const Rigging& rigging) {
  std::vector<Sample> samples;
  for (std::size_t i = 0; i < seen.frames.size(); ++i) {
    // Loose markers had no places when the views were taken.
    const Matches matches =
        seen.views[i].size() > 0 ? seen.views[i] : matches_of(rigging.board, seen.sightings[i], {});
    if (const auto fit = fit_pose(matches, rigging.lens))
      samples.push_back({std::move(seen.frames[i]), fit->pose});
  }
  return samples;
}

// Returns the frames' size. With a fixed pose, it also keeps some of the first frames.
glm::ivec2 sample_start(const std::optional<BoardPose>& fixed, Footage& footage,
                        std::vector<Sample>& samples) {
  glm::ivec2 size(0);
  footage.sample(
      fixed ? few_frames : all_frames,
      [&](const Image& frame) {
        size = frame.size();
        if (fixed) samples.push_back({small_copy_of(frame), *fixed});
        return fixed && samples.size() < few_frames;
      },
      few_seconds);
  if (size.x == 0) fail("{}: it has no frames", footage.path());
  return size;
}

}  // namespace

FootageAnalysis analyse_footage(Footage& footage, Board& board, std::size_t most,
                                const ShouldStop& should_stop, double seconds) {
  if (board.family.empty() && !board.is_chessboard()) choose_family(footage, board);
  FootageAnalysis result;
  const auto look = [&](const Image& frame) {
    result.size = frame.size();
    const cv::Mat grey = grey_of(frame);
    const Sighting sighting = board.is_chessboard()        ? Sighting{}
                              : footage.photo() != nullptr ? find_in_photo(grey, board.family)
                                                           : MarkerFinder(board.family).find(grey);
    const Matches matches =
        board.is_chessboard() ? find_chessboard(board, grey) : matches_of(board, sighting, grey);
    if (matches.size() >= 4 || (board.markers.empty() && !sighting.empty())) {
      result.sightings.push_back(sighting);
      result.views.push_back(matches);
      result.frames.push_back(small_copy_of(frame));
    }
    return result.views.size() < most && !stopped(should_stop);
  };
  if (board.family.empty() && !board.is_chessboard()) return result;
  footage.sample(footage.is_live() ? 300 : static_cast<int>(most) - 1, look, seconds);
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
  const auto [families, is_mirrored] = families_in(footage, 6);
  if (is_mirrored)
    return text + ", as the picture is mirrored; flip it back, or turn off the camera's mirroring";
  for (const auto& [family, ids] : families) {
    text += fmt::format("; it shows the family {}, ids {}{}", family,
                        fmt::join(std::span(ids).first(std::min<std::size_t>(ids.size(), 6)), ", "),
                        ids.size() > 6 ? " and more" : "");
  }
  return families.empty() ? text + "; it shows no marker of any family" : text;
}

Rigging rig_up(const CompositeJob& job, const std::optional<BoardPose>& fixed, Footage& footage,
               const Warn& warn) {
  const bool is_known = !job.camera.empty();
  Rigging rigging{job.marker.empty() ? Board{} : parse_board(job.marker),
                  is_known ? read_lens(job.camera) : Lens{}};
  Board& board = rigging.board;
  if (!job.marker.empty() && board.is_chessboard())
    fail<OptionError>(
        "a plain chessboard looks the same upside down, and is only for calibrating; use a ChArUco "
        "board");
  const glm::ivec2 size = sample_start(fixed, footage, rigging.samples);
  rigging.lens = within(job.camera, [&] {
    return turned_with(rigging.lens, footage.facts().quarter_turns, size, job);
  });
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
  FootageAnalysis seen =
      is_loose || !is_known
          ? analyse_footage(footage, board, sampled_frames + 6, job.should_stop)
          : analyse_footage(footage, board, few_frames, job.should_stop, few_seconds);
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
  rigging.samples = samples_of(std::move(seen), rigging);
  return rigging;
}

}  // namespace epipole::ar
