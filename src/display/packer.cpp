#include "display/packer.h"

#include <algorithm>

#include "base/colour.h"
#include "display/interlace.h"

namespace epipole {

Packer::Packer(const DisplayModel& display) : display_(display) {
  const bool separate = std::holds_alternative<SeparatePacking>(display.packing);
  for (int i = 0; i < (separate ? display.view_count() : 1); ++i) {
    pictures_.emplace_back(display.picture_size);
  }
  if (std::holds_alternative<LenticularPacking>(display.packing)) {
    strip_ = Image(display.view_size * glm::ivec2(display.view_count(), 1));
  }
}

void Packer::begin(const Window& window, const DepthRange& range) {
  window_ = window;
  range_ = range;
}

bool Packer::wants_depth() const { return std::holds_alternative<DepthPacking>(display_.packing); }

void Packer::take(const ViewRow& row) {
  std::visit([&](const auto& packing) { pack(packing, row); }, display_.packing);
}

const std::vector<Image>& Packer::finish() {
  if (const auto* lenses = std::get_if<LenticularPacking>(&display_.packing)) {
    interlace(*lenses, strip_, display_.view_size.x, pictures_[0]);
  }
  return pictures_;
}

void Packer::pack(const TilePacking& packing, const ViewRow& row) {
  for (int i = 0; i < row.view_count; ++i) {
    const glm::ivec2 corner = packing.corners[row.first_view + i];
    std::copy_n(row.colour + i * row.stride, display_.view_size.x,
                &pictures_[0].at(corner.x, corner.y + row.y));
  }
}

void Packer::pack(const SeparatePacking& /*packing*/, const ViewRow& row) {
  for (int i = 0; i < row.view_count; ++i) {
    std::copy_n(row.colour + i * row.stride, display_.view_size.x,
                pictures_[row.first_view + i].row(row.y));
  }
}

void Packer::pack(const MixPacking& packing, const ViewRow& row) {
  const SrgbTables& srgb = SrgbTables::get();
  Rgba8* out = pictures_[0].row(row.y);
  for (int x = 0; x < display_.view_size.x; ++x) {
    const Rgba8 left = row.colour[x];
    const Rgba8 right = row.colour[row.stride + x];
    const std::uint8_t alpha = std::max(left.a, right.a);
    const float unit = alpha == 0 ? 0 : 1.0F / static_cast<float>(alpha);
    out[x] = srgb.encode(
        packing.matrices[0] * srgb.decode(left) * (static_cast<float>(left.a) * unit) +
            packing.matrices[1] * srgb.decode(right) * (static_cast<float>(right.a) * unit),
        alpha);
  }
}

void Packer::pack(const AlternatePacking& packing, const ViewRow& row) {
  Rgba8* out = pictures_[0].row(row.y);
  for (int x = 0; x < display_.view_size.x; ++x) {
    const int view = (x * packing.step.x + row.y * packing.step.y + packing.first) % 2;
    out[x] = row.colour[view * row.stride + x];
  }
}

void Packer::pack(const DepthPacking& packing, const ViewRow& row) {
  const int width = display_.view_size.x;
  std::copy_n(row.colour, width,
              &pictures_[0].at(packing.colour_corner.x, packing.colour_corner.y + row.y));
  const double nearest = window_.parallax(range_.near);
  const double span = std::max(window_.parallax(range_.far) - nearest, 1e-3);
  Rgba8* out = &pictures_[0].at(packing.depth_corner.x, packing.depth_corner.y + row.y);
  for (int x = 0; x < width; ++x) {
    const float z = row.depth[x];
    const double farness =
        z == no_depth ? 1 : std::clamp((window_.parallax(z) - nearest) / span, 0.0, 1.0);
    const auto grey =
        static_cast<std::uint8_t>(std::lround(255 * (packing.inverted ? farness : 1 - farness)));
    out[x] = {grey, grey, grey};
  }
}

void Packer::pack(const HogelPacking& packing, const ViewRow& row) {
  Rgba8* out = pictures_[0].row(row.y * packing.rays.y + row.line);
  // Copies of the fields, which a store of bytes could otherwise alias.
  const Rgba8* const colour = row.colour;
  const std::ptrdiff_t stride = row.stride;
  const int rays = packing.rays.x;
  for (int x = 0, width = display_.view_size.x; x < width; ++x) {
    for (int ray = 0; ray < rays; ++ray) *out++ = colour[ray * stride + x];
  }
}

void Packer::pack(const LenticularPacking& /*packing*/, const ViewRow& row) {
  const int width = display_.view_size.x;
  for (int i = 0; i < row.view_count; ++i) {
    std::copy_n(row.colour + i * row.stride, width, &strip_.at(i * width, row.y));
  }
}

}  // namespace epipole
