#include "display/packing/packer.h"

#include <algorithm>
#include <cstring>

#include "base/colour.h"
#include "base/fail.h"
#include "base/parallel.h"
#include "display/packing/interlace.h"
#include "display/packing/printing.h"
#include "epipole/limits.h"

namespace epipole {
namespace {

using FourPixels = std::uint32_t __attribute__((vector_size(16)));

// Interleaves the pixels of `a` and `b`.
std::pair<FourPixels, FourPixels> zipped(FourPixels a, FourPixels b) {
  return {__builtin_shufflevector(a, b, 0, 4, 1, 5), __builtin_shufflevector(a, b, 2, 6, 3, 7)};
}

// Transposes in blocks of 4 x 4. `size` is the size of `in`.
void transpose(const Rgba8* in, std::ptrdiff_t stride, glm::ivec2 size, Rgba8* out) {
  const glm::ivec2 blocks = size & ~3;
  for (int x = 0; x < blocks.x; x += 4) {
    for (int y = 0; y < blocks.y; y += 4) {
      const auto row = [&](int k) {
        FourPixels pixels;
        std::memcpy(&pixels, in + (y + k) * stride + x, sizeof pixels);
        return pixels;
      };
      const auto put = [&](int k, FourPixels pixels) {
        std::memcpy(static_cast<void*>(out + (x + k) * size.y + y), &pixels, sizeof pixels);
      };
      const auto [even_left, even_right] = zipped(row(0), row(2));
      const auto [odd_left, odd_right] = zipped(row(1), row(3));
      const auto [first, second] = zipped(even_left, odd_left);
      const auto [third, fourth] = zipped(even_right, odd_right);
      put(0, first);
      put(1, second);
      put(2, third);
      put(3, fourth);
    }
  }
  for (int x = 0; x < size.x; ++x) {
    for (int y = x < blocks.x ? blocks.y : 0; y < size.y; ++y)
      out[x * size.y + y] = in[y * stride + x];
  }
}

}  // namespace

Packer::Packer(const DisplayModel& display) : display_(display), region_(display.drawn_part()) {
  check_limit(region_.area(), limits::picture_pixels, "pixels in a picture that is held whole");
  const bool separate = std::holds_alternative<SeparatePacking>(display.packing);
  for (int i = 0; i < (separate ? display.view_count() : 1); ++i) {
    pictures_.emplace_back(region_.size());
  }
  if (separate || std::holds_alternative<TilePacking>(display.packing))
    drawn_ = DrawnRuns(display.view_size, display.view_count());
  if (std::holds_alternative<TablePacking>(display.packing)) {
    views_.emplace(display.view_size, display.view_count(), ViewImages::Keeps::colour);
  } else if (display.resamples_views()) {
    strip_ = ViewStrip(display.view_size, display.view_count());
  }
}

void Packer::set_depth_range(const FocalPlane& focal_plane, const DepthRange& range) {
  focal_plane_ = focal_plane;
  range_ = range;
}

bool Packer::wants_depth() const { return std::holds_alternative<DepthPacking>(display_.packing); }

bool Packer::takes_views_apart() const {
  return std::holds_alternative<TilePacking>(display_.packing) ||
         std::holds_alternative<SeparatePacking>(display_.packing) || views_.has_value();
}

void Packer::expect(int line, int first_view, const Run& run, int y) {
  std::span<Rgba8> pixels;
  if (const auto* tiles = std::get_if<TilePacking>(&display_.packing)) {
    pixels = place(drawn_.likely_part(first_view, run, y),
                   tiles->corners[first_view + run.view] + glm::ivec2(0, y))
                 .pixels;
  } else if (const auto* hogels = std::get_if<HogelPacking>(&display_.packing)) {
    // The views of a line share a row, so each fetches a part of it.
    pixels = place(run, {run.view * display_.view_size.x, y * hogels->rays.y + line}).pixels;
  }
  prefetch(pixels);
}

void Packer::take(const ViewRow& row) {
  std::visit([&](const auto& packing) { pack(packing, row); }, display_.packing);
}

const std::vector<Image>& Packer::finish() {
  if (const auto* lenses = std::get_if<LenticularPacking>(&display_.packing)) {
    interlace(*lenses, strip_, display_.picture_size, region_.low, pictures_[0]);
  }
  if (const auto* print = std::get_if<PrintPacking>(&display_.packing))
    interlace(*print, strip_, display_.view_count(), display_.picture_size, region_.low,
              pictures_[0]);
  if (const auto* packing = std::get_if<TablePacking>(&display_.packing)) look_up(*packing->table);
  return pictures_;
}

void Packer::look_up(const TablePacking::Table& table) {
  const auto sample = [views = views_->colours.data()](const TablePacking::Entry& entry) {
    return entry.view < 0 ? Rgba8{} : views[entry.view].at(entry.x, entry.y);
  };
  parallel_rows(region_.size().y, [&](int y) {
    const auto* entries = &table.at(region_.low.x, region_.low.y + y);
    for (Rgba8& pixel : std::span(pictures_[0].row(y), region_.size().x)) {
      const auto& [red, green, blue] = *entries++;
      pixel = {sample(red).r, sample(green).g, sample(blue).b};
    }
  });
}

inline Packer::Stretch Packer::place(const Run& run, glm::ivec2 start, int picture) {
  const glm::ivec2 at = start - region_.low;
  const int first = std::max(run.first, -at.x);
  const int end = std::min(run.end, region_.high.x - start.x);
  if (first >= end || !region_.has_row(start.y)) return {};
  return {first,
          {&pictures_[picture].at(at.x + first, at.y), static_cast<std::size_t>(end - first)}};
}

inline void Packer::copy(const ViewRow& row, const Run& run, glm::ivec2 corner, int picture) {
  const Stretch out = place(run, {corner.x, corner.y + row.y}, picture);
  std::copy_n(row.colours_of(run) + out.first, out.pixels.size(), out.pixels.begin());
}

void Packer::pack(const TilePacking& packing, const ViewRow& row) {
  row.for_each_run(display_.view_size.x, [&](const Run& run) {
    copy(row, drawn_.take(row, run), packing.corners[row.first_view + run.view], 0);
  });
}

void Packer::pack(const SeparatePacking& /*packing*/, const ViewRow& row) {
  row.for_each_run(display_.view_size.x, [&](const Run& run) {
    copy(row, drawn_.take(row, run), {0, 0}, row.first_view + run.view);
  });
}

void Packer::pack(const MixPacking& packing, const ViewRow& row) {
  strip_.take(row);
  const int width = display_.view_size.x;
  Run hull{0, width, 0};
  row.for_each_run(width, [&](const Run& run) {
    hull = {0, std::min(hull.first, run.first), std::max(hull.end, run.end)};
  });
  const SrgbTables& srgb = SrgbTables::get();
  const Stretch out = place(hull, {0, row.y});
  const Rgba8* const in = strip_.row(row.y) + out.first;
  for (std::size_t x = 0; x < out.pixels.size(); ++x) {
    const Rgba8 left = in[x];
    const Rgba8 right = in[width + x];
    Rgba8& pixel = out.pixels[x];
    // Most of a picture is background.
    if (x > 0 && left == in[x - 1] && right == in[width + x - 1]) {
      pixel = out.pixels[x - 1];
      continue;
    }
    const std::uint8_t alpha = std::max(left.a, right.a);
    const float unit = alpha == 0 ? 0 : 1.0F / static_cast<float>(alpha);
    pixel = srgb.encode(
        packing.matrices[0] * srgb.decode(left) * (static_cast<float>(left.a) * unit) +
            packing.matrices[1] * srgb.decode(right) * (static_cast<float>(right.a) * unit),
        alpha);
  }
}

void Packer::pack(const AlternatePacking& packing, const ViewRow& row) {
  row.for_each_run(display_.view_size.x, [&](const Run& run) {
    const Stretch out = place(run, {0, row.y});
    int x = out.first;
    for (Rgba8& pixel : out.pixels) {
      if ((x * packing.step.x + row.y * packing.step.y + packing.first) % 2 == run.view)
        pixel = row.colours_of(run)[x];
      ++x;
    }
  });
}

void Packer::pack(const DepthPacking& packing, const ViewRow& row) {
  const double nearest = focal_plane_.parallax(range_.near);
  const double span = std::max(focal_plane_.parallax(range_.far) - nearest, 1e-3);
  row.for_each_run(display_.view_size.x, [&](const Run& run) {
    copy(row, run, packing.colour_corner, 0);
    const Stretch out = place(run, packing.depth_corner + glm::ivec2(0, row.y));
    const float* depth = row.depth + out.first;
    for (Rgba8& pixel : out.pixels) {
      const float z = *depth++;
      const double farness =
          z == no_depth ? 1 : std::clamp((focal_plane_.parallax(z) - nearest) / span, 0.0, 1.0);
      // This rounds without a call into the library.
      const auto halves = static_cast<int>(510 * (packing.inverted ? farness : 1 - farness));
      const auto grey = static_cast<std::uint8_t>((halves + 1) / 2);
      pixel = {grey, grey, grey};
    }
  });
}

void Packer::pack(const HogelPacking& packing, const ViewRow& row) {
  const int y = row.y * packing.rays.y + row.line;
  if (!region_.has_row(y)) return;
  Rgba8* out = pictures_[0].row(y - region_.low.y);
  // The fields are copied, because a store of bytes could otherwise alias them.
  const Rgba8* const colour = row.colour;
  const std::ptrdiff_t stride = row.stride;
  const int rays = packing.rays.x;
  if (row.runs.empty() && !display_.region) {
    transpose(colour, stride, {display_.view_size.x, rays}, out);
    return;
  }
  row.for_each_run(display_.view_size.x, [&, region = region_](const Run run) {
    for (int x = run.first; x < run.end; ++x) {
      const int column = x * rays + run.view;
      if (column >= region.low.x && column < region.high.x)
        out[column - region.low.x] = colour[run.view * stride + x];
    }
  });
}

void Packer::pack(const LenticularPacking& /*packing*/, const ViewRow& row) { strip_.take(row); }

void Packer::pack(const PrintPacking& /*packing*/, const ViewRow& row) { strip_.take(row); }

void Packer::pack(const TablePacking& /*packing*/, const ViewRow& row) { views_->take(row); }

}  // namespace epipole
