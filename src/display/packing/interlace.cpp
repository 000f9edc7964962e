#include "display/packing/interlace.h"

#include <bit>
#include <cstring>

#include "base/parallel.h"

namespace epipole {
namespace {

// A tap names the first of two neighbouring samples, and gives the second one's weight out of 256.
struct Tap {
  int first;
  std::uint32_t weight;
};

Tap tap_at(int pixel, int pixels, int samples) {
  const double at = std::clamp((pixel + 0.5) * samples / pixels - 0.5, 0.0, samples - 1.0);
  const int first = std::max(std::min(static_cast<int>(at), samples - 2), 0);
  return {first, static_cast<std::uint32_t>(std::lround((at - first) * 256))};
}

// A lens period is 2^64, so sums wrap round as the lenses do.
std::uint64_t fixed_phase(double periods) {
  return static_cast<std::uint64_t>(std::ldexp(periods - std::floor(periods), 63)) << 1;
}

// Returns one channel of two neighbouring pixels, in the two halves of a word.
std::uint64_t pair_at(const Rgba8* pixels, int channel) {
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t both = 0;
  std::memcpy(&both, pixels, sizeof both);
  return (both >> (8 * channel)) & 0x000000FF000000FF;
}

/// Says which pair of a view's pixels one column of the panel reads.
struct Column {
  std::int64_t first;
  /// The top half of this times a pair from pair_at() is the pair's weighted sum.
  std::uint64_t weights;
};

/// Says which two rows of the views one row of the panel reads.
struct Row {
  const Rgba8* upper;
  const Rgba8* lower;
  std::uint64_t weight;
  /// These are the phases of the row's first two pixels.
  std::array<std::array<std::uint64_t, 3>, 2> phases;
};

void fill(Row row, std::uint64_t step, std::span<const Column> columns,
          std::span<const std::int64_t> starts, Rgba8* out) {
  for (std::size_t x = 0, turn = 0; x < columns.size(); ++x) {
    const Column column = columns[x];
    const std::uint64_t along = x * step;
    const auto subpixel = [&](int channel) {
      // This follows LenticularPacking::view().
      const std::uint64_t position = ~(row.phases[x & 1][channel] + along) >> 24;
      const std::int64_t at = starts[position * starts.size() >> 40] + column.first;
      const std::uint64_t pair = pair_at(row.upper + at, channel) * (256 - row.weight) +
                                 pair_at(row.lower + at, channel) * row.weight;
      return static_cast<std::uint8_t>((pair * column.weights + (std::uint64_t{1} << 47)) >> 48);
    };
    // The processor cannot prefetch so many streams by itself.
    constexpr int prefetch_distance = 24;
    const std::int64_t ahead = starts[turn] + column.first + prefetch_distance;
    turn = turn + 1 == starts.size() ? 0 : turn + 1;
    __builtin_prefetch(row.upper + ahead);
    __builtin_prefetch(row.lower + ahead);
    out[x] = {subpixel(0), subpixel(1), subpixel(2)};
  }
}

}  // namespace

void interlace(const LenticularPacking& lenses, const ViewStrip& strip, glm::ivec2 panel_size,
               glm::ivec2 corner, Image& part) {
  const glm::ivec2 view_size = strip.view_size();
  std::vector<Column> columns(part.width());
  for (int x = 0; x < part.width(); ++x) {
    const Tap tap = tap_at(corner.x + x, panel_size.x, view_size.x);
    columns[x] = {tap.first, std::uint64_t{256 - tap.weight} << 32 | tap.weight};
  }
  std::vector<std::int64_t> starts(lenses.view_of_part.begin(), lenses.view_of_part.end());
  for (std::int64_t& start : starts) start *= view_size.x;
  const std::uint64_t step = fixed_phase(lenses.gradient.x);

  parallel_rows(part.height(), [&](int number) {
    const Tap down = tap_at(corner.y + number, panel_size.y, view_size.y);
    const int below = std::min(down.first + 1, view_size.y - 1);
    const ViewStrip::Margins& upper = strip.margins(down.first);
    const ViewStrip::Margins& lower = strip.margins(below);
    auto first = columns.begin();
    auto end = columns.end();
    if (upper.colour == lower.colour) {
      first = std::ranges::lower_bound(columns, std::min(upper.first, lower.first) - 1, {},
                                       &Column::first);
      end =
          std::ranges::lower_bound(first, end, std::max(upper.end, lower.end), {}, &Column::first);
    }
    const auto skipped = static_cast<int>(first - columns.begin());
    Rgba8* const out = part.row(number);
    const Rgba8 plain{upper.colour.r, upper.colour.g, upper.colour.b};
    std::fill_n(out, skipped, plain);
    std::fill(out + (end - columns.begin()), out + part.width(), plain);

    const int left = corner.x + skipped;
    const int y = panel_size.y - 1 - (corner.y + number);
    Row row{strip.row(down.first), strip.row(below), down.weight};
    for (int x = 0; x < 2; ++x) {
      const glm::dvec3& cell = lenses.cell_phases[lenses.cell_types[y & 3][(left + x) & 1]];
      for (int channel = 0; channel < 3; ++channel)
        row.phases[x][channel] = fixed_phase(lenses.gradient.y * y + cell[channel]) + left * step;
    }
    fill(row, step, {first, end}, starts, out + skipped);
  });
}

}  // namespace epipole
