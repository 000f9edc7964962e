#include "display/packing/printing.h"

#include <fmt/format.h>

#include "base/colour.h"
#include "base/parallel.h"
#include "display/packing/digits.h"

namespace epipole {
namespace {

// Says what one strip gives to a column of the print.
struct Share {
  int view;
  /// This is the middle of the strip's lens, in the print's pixels.
  double middle;
  float weight;
};

std::vector<Share> shares_of(int x, int width, double lenses_in_pixel, int views) {
  const auto strips_at = [&](double place) {
    return ((place - width / 2.0) * lenses_in_pixel + 0.5) * views;
  };
  const double from = strips_at(x);
  const double to = strips_at(x + 1);
  std::vector<Share> shares;
  for (auto strip = static_cast<int>(std::floor(from)); strip < to; ++strip) {
    const int place = (strip % views + views) % views;
    const int lens = (strip - place) / views;
    shares.push_back(
        {views - 1 - place, width / 2.0 + lens / lenses_in_pixel,
         static_cast<float>((std::min(strip + 1.0, to) - std::max<double>(strip, from)) /
                            (to - from))});
  }
  return shares;
}

// Finds the two pixels on either side of a place, and how far it lies towards the second.
struct Between {
  Between(double place, int count) {
    const double held = std::clamp(place - 0.5, 0.0, count - 1.0);
    first = static_cast<int>(held);
    second = std::min(first + 1, count - 1);
    part = static_cast<float>(held - first);
  }

  int first;
  int second;
  float part;
};

}  // namespace

void interlace(const PrintPacking& print, const ViewStrip& views, int view_count, glm::ivec2 size,
               glm::ivec2 origin, Image& picture) {
  const glm::ivec2 view = views.view_size();
  // Each column has a series of taps, which name pixels in a row of all views and give their
  // weights.
  std::vector<std::pair<int, float>> taps;
  std::vector<std::size_t> starts{0};
  for (int x = origin.x; x < origin.x + picture.width(); ++x) {
    for (const Share& share : shares_of(x, size.x, print.lenses_in_pixel, view_count)) {
      const Between across(share.middle * view.x / size.x, view.x);
      taps.emplace_back(share.view * view.x + across.first, share.weight * (1 - across.part));
      taps.emplace_back(share.view * view.x + across.second, share.weight * across.part);
    }
    starts.push_back(taps.size());
  }
  const SrgbTables& srgb = SrgbTables::get();
  const auto linear = [&](Rgba8 pixel) { return glm::vec4(srgb.decode(pixel), pixel.a); };
  parallel_rows(picture.height(), [&](int y) {
    const Between down((origin.y + y + 0.5) * view.y / size.y, view.y);
    std::vector<glm::vec4> row(static_cast<std::size_t>(view.x) * view_count);
    for (std::size_t i = 0; i < row.size(); ++i)
      row[i] =
          glm::mix(linear(views.row(down.first)[i]), linear(views.row(down.second)[i]), down.part);
    for (int x = 0; x < picture.width(); ++x) {
      glm::vec4 sum(0);
      for (std::size_t k = starts[x]; k < starts[x + 1]; ++k)
        sum += row[taps[k].first] * taps[k].second;
      picture.at(x, y) = srgb.encode(sum, static_cast<std::uint8_t>(std::lround(sum.a)));
    }
  });
}

Image pitch_test_sheet(double lpi, double step, double dpi, int width) {
  constexpr int bands = 11;
  const int square = std::max(static_cast<int>(dpi / 36), 1);
  // A band holds a label, the stripes, and a gap.
  const int band_height = 24 * square;
  Image sheet({width, bands * band_height}, {255, 255, 255});
  for (int band = 0; band < bands; ++band) {
    const int offset = band - bands / 2;
    const double pitch = lpi + step * offset;
    const std::string label = fmt::format("{:.{}f}", pitch, step < 0.0099 ? 3 : 2);
    const int top = band * band_height;
    for (int x = 0; x < width; ++x) {
      float white = 0;
      for (const Share& share : shares_of(x, width, pitch / dpi, 2))
        white += share.view == 0 ? share.weight : 0;
      for (int y = 7 * square; y < 22 * square; ++y)
        sheet.at(x, top + y) = SrgbTables::get().encode(glm::vec3(white));
      for (int y = 0; y < 7 * square; ++y) {
        if (is_inked(label, glm::ivec2(x, y) / square - 1)) sheet.at(x, top + y) = {};
      }
    }
  }
  return sheet;
}

}  // namespace epipole
