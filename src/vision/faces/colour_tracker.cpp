// This follows section 3.4 of Çipiloğlu's thesis, which names the steps and gives no thresholds.

#include <algorithm>
#include <array>
#include <glm/glm.hpp>

#include "vision/faces/face_tracker.h"

namespace epipole::vision {
namespace {

// A scanline averages this many rows or columns to either side, to lessen a camera's noise.
constexpr int thickness = 3;

/// Holds one pixel of a scanline, and whether it may still be part of the face.
struct Sample {
  glm::vec3 colour;
  float lightness = 0;
  bool is_kept = true;
};
using Scanline = std::vector<Sample>;

// Cuts out the scanline from `first` up to `end` along `axis`, at `across` on the other axis.
Scanline clip(const Image& frame, int axis, int across, int first, int end) {
  Scanline line;
  for (int along = first; along < end; ++along) {
    glm::vec3 sum(0);
    for (int offset = -thickness; offset <= thickness; ++offset) {
      const int beside = std::clamp(across + offset, 0, frame.size()[1 - axis] - 1);
      const Rgba8 pixel = axis == 0 ? frame.at(along, beside) : frame.at(beside, along);
      sum += glm::vec3(pixel.r, pixel.g, pixel.b);
    }
    const glm::vec3 c = sum / (255.0F * (2 * thickness + 1));
    line.push_back({c, (std::max({c.r, c.g, c.b}) + std::min({c.r, c.g, c.b})) / 2});
  }
  return line;
}

void adjust_light(Scanline& line) {
  float sum = 0;
  for (const Sample& sample : line) sum += sample.lightness;
  const float gain = std::clamp(0.5F * static_cast<float>(line.size()) / (sum + 1e-3F), 0.5F, 3.0F);
  for (Sample& sample : line) sample.lightness *= gain;
}

// A face is curved, so its lightness is never level for long.
void drop_flat(Scanline& line, std::size_t longest) {
  for (std::size_t first = 0, end = 0; first < line.size(); first = end) {
    while (end < line.size() && std::abs(line[end].lightness - line[first].lightness) < 0.012F)
      ++end;
    for (std::size_t i = first; i < end && end - first > longest; ++i) line[i].is_kept = false;
  }
}

// Drops samples whose lightness goes to and fro, since on a face it rises or falls steadily.
void drop_fluctuating(Scanline& line) {
  constexpr std::size_t reach = 4;
  for (std::size_t i = reach; i + reach < line.size(); ++i) {
    float travel = 0;
    for (std::size_t k = i - reach; k < i + reach; ++k)
      travel += std::abs(line[k + 1].lightness - line[k].lightness);
    if (travel - std::abs(line[i + reach].lightness - line[i - reach].lightness) > 0.2F)
      line[i].is_kept = false;
  }
}

void drop_other_colours(Scanline& line) {
  for (Sample& sample : line) {
    const glm::vec3 c = sample.colour;
    sample.is_kept &=
        c.r > 0.3F && c.r > 1.1F * c.g && c.r < 1.8F * c.g && c.r > 1.1F * c.b && c.r < 3.5F * c.b;
  }
}

// The hue that most of the rest share is the face's.
void drop_other_hues(Scanline& line) {
  // Red is the largest, so the hue lies within 60 degrees of it. Bins are 6 degrees wide.
  const auto bin_of = [](const glm::vec3& c) {
    return static_cast<int>(12 + 10 * (c.g - c.b) / (c.r - std::min(c.g, c.b)));
  };
  std::array<int, 25> counts{};
  for (const Sample& sample : line) {
    for (int near = -2; near <= 2 && sample.is_kept; ++near)
      counts[bin_of(sample.colour) + near] += 3 - std::abs(near);
  }
  const auto best = std::ranges::max_element(counts) - counts.begin();
  for (Sample& sample : line)
    sample.is_kept = sample.is_kept && std::abs(bin_of(sample.colour) - best) <= 2;
}

/// Describes a stretch of a scanline that may be a face.
struct Span {
  double middle = 0;
  double length = 0;
  int count = 0;
};

// A face is in one piece, but for gaps such as the eyes and the mouth.
Span largest_piece(const Scanline& line, int widest_gap) {
  Span best;
  Span piece;
  int first = 0;
  int last = 0;
  for (int i = 0; i < std::ssize(line); ++i) {
    if (!line[i].is_kept) continue;
    if (piece.count == 0 || i - last > widest_gap) std::tie(piece, first) = std::pair(Span{}, i);
    last = i;
    piece.middle += (i + 0.5 - piece.middle) / ++piece.count;
    piece.length = last - first + 1;
    if (piece.count > best.count) best = piece;
  }
  return best;
}

// Scans the line through `at`, for `reach` pixels to either side.
std::optional<Span> scan(const Image& frame, int axis, glm::dvec2 at, double reach) {
  const int first = static_cast<int>(std::max(at[axis] - reach, 0.0));
  const int end = static_cast<int>(std::min<double>(at[axis] + reach, frame.size()[axis]));
  Scanline line = clip(frame, axis, static_cast<int>(at[1 - axis]), first, end);
  adjust_light(line);
  drop_flat(line, frame.width() / 10);
  drop_fluctuating(line);
  drop_other_colours(line);
  drop_other_hues(line);
  Span span = largest_piece(line, frame.width() / 20);
  span.middle += first;
  return span.count > frame.width() / 10 && span.count > 0.5 * span.length ? std::optional(span)
                                                                           : std::nullopt;
}

std::optional<Face> localise(const Image& frame, const Face& before) {
  const std::optional<Span> row = scan(frame, 0, before.centre, 0.9 * before.width);
  if (!row) return std::nullopt;
  const std::optional<Span> column =
      scan(frame, 1, {row->middle, before.centre.y}, 1.1 * before.width);
  if (!column || column->length < 0.7 * row->length) return std::nullopt;
  return Face{{row->middle, column->middle}, row->length};
}

// Arms and walls reach in from an edge. Only a neck may, from below.
bool is_clear_of_edges(const Face& face, const Image& frame) {
  const double margin = 0.6 * face.width;
  return std::min({face.centre.x, frame.width() - face.centre.x, face.centre.y}) > margin;
}

/// Finds a face by the colour of skin, along one row and one column.
class ColourTracker final : public FaceTracker {
 public:
  std::optional<Face> track(const Image& frame) override {
    if (face_) face_ = localise(frame, *face_);
    held_frames_ = face_ ? std::min(held_frames_ + 1, min_frames) : 0;
    if (!face_) face_ = search(frame);
    return held_frames_ == min_frames ? face_ : std::nullopt;
  }

 private:
  // The thesis starts from a known place. This tries whole rows, and keeps the widest find.
  static std::optional<Face> search(const Image& frame) {
    std::optional<Face> best;
    for (int row = 2; row <= 8; ++row) {
      std::optional<Face> found =
          Face{glm::dvec2(frame.size()) * glm::dvec2(0.5, row / 10.0), 1.0 * frame.width()};
      for (int round = 0; round < 3 && found; ++round) found = localise(frame, *found);
      if (found && is_clear_of_edges(*found, frame) && (!best || found->width > best->width))
        best = found;
    }
    return best;
  }

  // A patch of skin must last this many frames before it counts as a face.
  static constexpr int min_frames = 2;

  std::optional<Face> face_;
  int held_frames_ = 0;
};

}  // namespace

std::unique_ptr<FaceTracker> make_colour_tracker() { return std::make_unique<ColourTracker>(); }

}  // namespace epipole::vision
