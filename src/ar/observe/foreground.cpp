#include "ar/observe/foreground.h"

#include "io/image/mats.h"

namespace epipole::ar {
namespace {

// All levels are steps of 8-bit sRGB, in which a shadow scales the channels about evenly.

constexpr int colour_cells = 32 * 32 * 32;
int cell_of(int red, int green, int blue) { return (red / 8 * 32 + green / 8) * 32 + blue / 8; }
int cell_of(const cv::Vec3b& colour) { return cell_of(colour[0], colour[1], colour[2]); }

cv::Mat morphed(const cv::Mat& picture, cv::MorphTypes operation, int side) {
  cv::Mat result;
  cv::morphologyEx(picture, result, operation, cv::Mat1b::ones(side, side));
  return result;
}

/// Describes the surroundings of each pixel of a picture.
struct Features {
  explicit Features(const cv::Mat3b& picture) : chroma(picture.size()) {
    cv::Mat3b smooth;
    cv::blur(picture, smooth, {3, 3});
    cv::cvtColor(picture, sharp, cv::COLOR_RGB2GRAY);
    cv::cvtColor(smooth, grey, cv::COLOR_RGB2GRAY);
    for (int i = 0, count = static_cast<int>(smooth.total()); i < count; ++i) {
      // The constant keeps noise in the dark from counting as colour.
      const cv::Vec3b& colour = smooth(i);
      chroma(i) = cv::Vec2f(static_cast<float>(colour[0] - colour[1]),
                            static_cast<float>(colour[2] - colour[1])) /
                  static_cast<float>(grey(i) + 25);
    }
    cv::Mat1f squares;
    cv::boxFilter(grey, mean, CV_32F, {7, 7});
    cv::sqrBoxFilter(grey, squares, CV_32F, {7, 7});
    cv::sqrt(cv::abs(squares - mean.mul(mean)), deviation);
  }

  [[nodiscard]] float contrast(int i) const { return deviation(i) / (mean(i) + 5); }

  cv::Mat1b sharp;
  cv::Mat1b grey;
  cv::Mat2f chroma;
  cv::Mat1f mean;
  cv::Mat1f deviation;
};

/// Holds the least and the most of each pixel's neighbours. A pixel that lies between the two is
/// explained by an error of the pose.
template <class Matrix>
struct Envelope {
  explicit Envelope(const Matrix& picture)
      : low(morphed(picture, cv::MORPH_ERODE, 3)), high(morphed(picture, cv::MORPH_DILATE, 3)) {}
  Matrix low;
  Matrix high;
};

constexpr float min_pattern_deviation = 14;

cv::Mat1b changes_of(const Foreground::Pictures& pictures) {
  const Envelope<cv::Mat3b> expected(pictures.background);
  cv::Mat1b changed(pictures.now.size());
  for (int i = 0, count = static_cast<int>(changed.total()); i < count; ++i) {
    bool differs = false;
    for (int k = 0; k < 3; ++k) {
      const int value = pictures.now(i)[k];
      const int slack = 7 + value / 32;
      differs |= value < expected.low(i)[k] - slack || value > expected.high(i)[k] + slack;
    }
    changed(i) = differs ? pictures.known(i) : 0;
  }
  return changed;
}

// Marks the pixels that no shadow can explain.
cv::Mat1b seeds_of(const Features& now, const Features& before, const cv::Mat1b& known,
                   const cv::Mat1b& trusted) {
  // Blur takes contrast from all of the pattern at once.
  std::vector<float> kept{1};
  const auto count = static_cast<int>(known.total());
  for (int i = 0; i < count; i += 7) {
    if (trusted(i) != 0 && before.deviation(i) > min_pattern_deviation)
      kept.push_back(now.contrast(i) / before.contrast(i));
  }
  const float usual_contrast = std::min(quantile(kept, 0.75), 1.0F);
  const Envelope<cv::Mat1b> grey(before.sharp);
  const Envelope<cv::Mat2f> chroma(before.chroma);
  cv::Mat1b seeds(known.size());
  for (int i = 0; i < count; ++i) {
    const auto level = static_cast<float>(now.sharp(i));
    const float shading = std::max(
        1 - static_cast<float>(now.grey(i)) / static_cast<float>(before.grey(i) + 1), 0.0F);
    const float slack = 0.045F + 3 / static_cast<float>(now.grey(i) + 25);
    // A shadow in sunlight is lit by the blue sky.
    const bool has_new_colour = now.chroma(i)[0] > chroma.high(i)[0] + slack ||
                                now.chroma(i)[1] < chroma.low(i)[1] - slack ||
                                now.chroma(i)[0] < chroma.low(i)[0] - slack - 0.25F * shading ||
                                now.chroma(i)[1] > chroma.high(i)[1] + slack + 0.35F * shading;
    const bool has_pattern = before.deviation(i) > min_pattern_deviation;
    const bool has_lost_pattern =
        has_pattern && now.contrast(i) < 0.25F * usual_contrast * before.contrast(i);
    const bool is_lighter = level > 1.15F * static_cast<float>(grey.high(i)) + 14;
    const bool is_darker = level < 0.3F * static_cast<float>(grey.low(i)) - 4;
    seeds(i) = has_new_colour || has_lost_pattern || is_lighter || is_darker ? known(i) : 0;
  }
  return morphed(seeds, cv::MORPH_OPEN, 3);
}

// Marks what has the colour of the sheet's paper. As a sheet turns, it bends and shines, so such a
// change is far more often the paper itself than a thing.
cv::Mat1b paper_in(const Features& now, const cv::Mat1b& sheet) {
  std::vector<std::pair<uchar, int>> levels;
  const auto count = static_cast<int>(sheet.total());
  for (int i = 0; i < count; i += 3) {
    if (sheet(i) != 0) levels.emplace_back(now.grey(i), i);
  }
  cv::Mat1b paper = cv::Mat1b::zeros(sheet.size());
  if (levels.empty()) return paper;
  std::ranges::sort(levels);
  const std::span bright = std::span(levels).subspan(levels.size() * 4 / 5);
  cv::Vec2f chroma;
  for (const auto& [level, i] : bright) chroma += now.chroma(i) / static_cast<float>(bright.size());
  for (int i = 0; i < count; ++i) {
    if (now.grey(i) > bright[0].first / 2 && cv::norm(now.chroma(i) - chroma) < 0.08)
      paper(i) = 255;
  }
  return paper;
}

// Keeps the patches that have come in, are large, are much seeded where that can be trusted, and
// have an outline in the frame. What has left the background leaves its outline there instead.
cv::Mat1b things_among(const cv::Mat1b& patches, const cv::Mat1b& seeds,
                       const Foreground::Pictures& pictures, const Features& now,
                       const Features& before) {
  cv::Mat1i labels;
  const int count = cv::connectedComponents(patches, labels);
  const cv::Mat1b outline = patches - morphed(patches, cv::MORPH_ERODE, 3);
  const std::array<cv::Mat1b, 2> edges{morphed(now.sharp, cv::MORPH_GRADIENT, 3),
                                       morphed(before.sharp, cv::MORPH_GRADIENT, 3)};
  // A pattern's edges must not count for more than a thing's.
  constexpr int plain_edge = 24;
  /// Holds the sums over one patch.
  struct Sums {
    double area = 0;
    double seeded = 0;
    double sharper = 0;
    double recent = 0;
    bool has_entered = false;
  };
  std::vector<Sums> sums(count);
  const auto pixels = static_cast<int>(patches.total());
  for (int i = 0; i < pixels; ++i) {
    Sums& own = sums[labels(i)];
    ++own.area;
    own.has_entered |= pictures.entrance(i) != 0 || pictures.recent(i) != 0;
    own.recent += pictures.recent(i) != 0 ? 1 : 0;
    own.seeded += seeds(i) != 0 ? 1 : 0;
    if (outline(i) != 0)
      own.sharper +=
          std::min<int>(edges[0](i), plain_edge) - std::min<int>(edges[1](i), plain_edge);
  }
  cv::Mat1b things(patches.size());
  for (int i = 0; i < pixels; ++i) {
    const Sums& own = sums[labels(i)];
    // What was a thing just now needs less proof, or it would come and go.
    const bool is_proved =
        own.recent > 0.5 * own.area || (own.seeded > 0.1 * own.area && own.sharper > 0);
    things(i) = own.has_entered && own.seeded > 0.001 * pixels && is_proved ? patches(i) : 0;
  }
  return things;
}

// Fills the holes that a pattern or a highlight leaves. The gaps between fingers are open.
void fill_small_holes(cv::Mat1b& things) {
  std::vector<std::vector<cv::Point>> contours;
  std::vector<cv::Vec4i> hierarchy;
  cv::findContours(things, contours, hierarchy, cv::RETR_CCOMP, cv::CHAIN_APPROX_SIMPLE);
  for (int i = 0; i < std::ssize(contours); ++i) {
    if (hierarchy[i][3] >= 0 &&
        cv::contourArea(contours[i]) < 0.002 * static_cast<double>(things.total()))
      cv::drawContours(things, contours, i, 255, cv::FILLED);
  }
}

}  // namespace

Foreground::Foreground(const Pictures& pictures) : changed_(changes_of(pictures)) {
  const int trusted_changes =
      cv::countNonZero(morphed(changed_, cv::MORPH_OPEN, 2) & pictures.trusted);
  if (trusted_changes < 0.0005 * static_cast<double>(changed_.total())) return;
  const Features now(pictures.now);
  const Features before(pictures.background);
  const cv::Mat1b pattern = (before.deviation > min_pattern_deviation / 2) & pictures.trusted;
  has_lost_background_ =
      trusted_changes > 0.8 * cv::countNonZero(pictures.trusted) ||
      cv::countNonZero(changed_ & pattern) >
          0.55 * cv::countNonZero(pattern) + 0.02 * static_cast<double>(changed_.total());
  if (has_lost_background_) return;

  const cv::Mat1b possible = pictures.is_on_sheet ? cv::Mat1b(~paper_in(now, pictures.trusted))
                                                  : cv::Mat1b(changed_.size(), 255);
  const cv::Mat1b seeds = seeds_of(now, before, pictures.known & possible, pictures.trusted);
  const cv::Mat1b sure = seeds & pictures.trusted;
  const cv::Mat1b core = morphed(seeds, cv::MORPH_ERODE, 3);
  const cv::Mat1b near = morphed(seeds, cv::MORPH_DILATE, 7);
  if (cv::countNonZero(core & sure) == 0) return;
  learn_colours(pictures.now, core & sure, ~(near | changed_));
  cv::Mat1b patches = core & sure;
  for (int i = 0, count = static_cast<int>(patches.total()); i < count; ++i) {
    if ((near(i) != 0 || changed_(i) != 0) && is_their_colour_[cell_of(pictures.now(i))])
      patches(i) = 255;
  }
  cv::medianBlur(morphed(patches & possible, cv::MORPH_CLOSE, 3), patches, 3);
  cv::Mat1b things = things_among(patches, sure, pictures, now, before);
  if (cv::countNonZero(things) == 0) return;
  fill_small_holes(things);
  things_ = things;
}

void Foreground::learn_colours(const cv::Mat3b& now, const cv::Mat1b& inside,
                               const cv::Mat1b& outside) {
  std::array<std::vector<float>, 2> shares{std::vector<float>(colour_cells),
                                           std::vector<float>(colour_cells)};
  const std::array each{1.0F / static_cast<float>(cv::countNonZero(inside)),
                        1.0F / static_cast<float>(cv::countNonZero(outside) + 1)};
  for (int i = 0, count = static_cast<int>(now.total()); i < count; ++i) {
    if (outside(i) != 0) shares[1][cell_of(now(i))] += each[1];
    if (inside(i) == 0) continue;
    // The rest of a thing may be a little lighter or darker than its seeds.
    for (const double light : {0.88, 0.94, 1.0, 1.06, 1.12})
      shares[0][cell_of(now(i) * light)] += each[0] / 5;
  }
  is_their_colour_.resize(colour_cells);
  for (int cell = 0; cell < colour_cells; ++cell)
    is_their_colour_[cell] = shares[0][cell] > std::max(0.5F * shares[1][cell], 1e-4F);
}

cv::Mat1b Foreground::cover_in(const Image& frame, double row) const {
  if (things_.empty()) return {};
  cv::Mat1i labels;
  cv::Mat1i boxes;
  cv::Mat middles;
  cv::connectedComponentsWithStats(things_, labels, boxes, middles);
  cv::Mat1b before_model = things_.clone();
  const double small_row = std::min(row / frame.height(), 1.0) * things_.rows;
  for (int label = 1; label < boxes.rows; ++label) {
    if (boxes(label, cv::CC_STAT_TOP) + boxes(label, cv::CC_STAT_HEIGHT) < small_row)
      before_model.setTo(0, labels == label);
  }
  if (cv::countNonZero(before_model) == 0) return {};
  cv::Mat1b cover;
  cv::resize(before_model, cover, {frame.width(), frame.height()});
  // Along the outline, the frame's own pixels say where the thing ends.
  const cv::Rect area = cv::boundingRect(cover);
  for (int y = area.y; y < area.br().y; ++y) {
    for (int x = area.x; x < area.br().x; ++x) {
      const Rgba8 pixel = frame.at(x, y);
      if (uchar& value = cover(y, x); value != 0 && value != 255)
        value = value > (is_their_colour_[cell_of(pixel.r, pixel.g, pixel.b)] ? 40 : 150) ? 255 : 0;
    }
  }
  const cv::Mat1b part =
      cover((area + cv::Size(4, 4) - cv::Point(2, 2)) & cv::Rect({0, 0}, cover.size()));
  cv::GaussianBlur(part, part, {5, 5}, 0.9);
  return cover;
}

}  // namespace epipole::ar
