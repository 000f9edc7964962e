#include "scene/model/transfer_functions.h"

#include <map>
#include <numeric>

#include "base/colour.h"
#include "scene/geometry/media.h"
#include "scene/model/colour_maps.h"

namespace epipole {
namespace {

using Transfer = std::vector<TransferPoint>;

constexpr glm::vec3 flesh(0.80F, 0.45F, 0.36F);
constexpr glm::vec3 skin(0.93F, 0.74F, 0.62F);
constexpr glm::vec3 ivory(0.95F, 0.90F, 0.78F);
constexpr glm::vec3 blood(0.75F, 0.16F, 0.12F);

// The opacities are those of one millimetre.
std::map<std::string, Transfer> ct_presets() {
  return {
      {"bone",
       {{150, {0.80F, 0.60F, 0.45F}, 0}, {400, ivory, 0.55F}, {1000, {1, 0.98F, 0.93F}, 0.8F}}},
      {"skin", {{-500, flesh, 0}, {-150, skin, 0.7F}, {60, flesh, 0.8F}, {400, ivory, 0.9F}}},
      {"muscle",
       {{-20, blood, 0},
        {60, {0.78F, 0.30F, 0.24F}, 0.35F},
        {220, skin, 0.6F},
        {420, ivory, 0.85F}}},
      {"lung",
       {{-880, {0.45F, 0.6F, 0.9F}, 0},
        {-700, {0.6F, 0.75F, 0.95F}, 0.03F},
        {-500, skin, 0.15F},
        {-400, skin, 0}}},
      {"vessels", {{130, blood, 0}, {200, blood, 0.6F}, {400, skin, 0.8F}, {700, ivory, 0.85F}}}};
}

// Labels are whole numbers over a background of 0, and nearly every voxel is like its neighbours.
bool holds_labels(const VoxelGrid& grid) {
  if (grid.lowest != 0 || grid.step != 1) return false;
  const std::size_t layer = std::size_t{1} * grid.size.x * grid.size.y;
  std::size_t filled = 0;
  glm::dvec3 alike(0);
  for (std::size_t i = layer; i < grid.levels.size(); i += grid.levels.size() / 2'000'000 | 1U) {
    const std::uint16_t level = grid.levels[i];
    if (level == 0) continue;
    ++filled;
    const auto is_alike = [&](std::size_t apart) {
      return grid.levels[i - apart] == level || grid.levels[i - apart] == 0;
    };
    alike += glm::dvec3(is_alike(1), is_alike(grid.size.x), is_alike(layer));
  }
  return filled > 0 && std::min({alike.x, alike.y, alike.z}) > 0.75 * static_cast<double>(filled);
}

// Each label's hue is a golden angle on from that of the one before.
Transfer label_colours(const VoxelGrid& grid) {
  std::vector<std::uint8_t> is_used(0x10000);
  for (const std::uint16_t level : grid.levels) is_used[level] = 1;
  Transfer transfer{{grid.lowest}};
  for (int level = 1; level < std::ssize(is_used); ++level) {
    if (is_used[level] == 0) continue;
    const std::size_t rank = transfer.size() - 1;
    const auto turn =
        static_cast<float>(std::fmod(0.618034 * static_cast<double>(rank) + 0.03, 1.0));
    const glm::vec3 hue = glm::clamp(
        glm::abs(glm::fract(turn + glm::vec3(3, 2, 1) / 3.0F) * 6.0F - 3.0F) - 1.0F, 0.0F, 1.0F);
    transfer.push_back({grid.lowest + grid.step * level,
                        glm::mix(glm::vec3(1), hue, rank % 3 == 2 ? 0.42F : 0.62F) *
                            (rank % 2 == 0 ? 0.95F : 0.8F),
                        1});
  }
  return transfer;
}

// It runs from the background's noise up to the brightest voxels but a few.
Transfer brightness_ramp(const Histogram& histogram, double step) {
  // Pure white would vanish on a white background.
  constexpr glm::vec3 faint(0.45F, 0.58F, 0.75F);
  constexpr glm::vec3 bright(0.76F, 0.85F, 0.94F);
  if (histogram.is_in_hounsfield_units())
    return {{-200, faint, 0}, {std::max(histogram.quantile(0.999), 300.0), bright, 1}};
  const double threshold = histogram.threshold();
  const double low =
      std::min(histogram.quantile(0.75), std::lerp(histogram.quantile(0.01), threshold, 0.5));
  const bool is_sparse = histogram.share(threshold, 1e300) < 0.02;
  const double high = std::max(histogram.quantile(is_sparse ? 0.9 : 0.999, threshold), low + step);
  // The thin parts of a sparse stain are faint, so the ramp rises quickly at first.
  return {{low, faint, 0},
          {std::lerp(low, high, 0.25), glm::mix(faint, bright, 0.4F), is_sparse ? 0.7F : 0.2F},
          {high, bright, 1}};
}

// A map from an electron microscope is mostly noise round 0, and its densest few percent are
// matter.
Transfer density_ramp(const Histogram& histogram, double step) {
  const double middle = histogram.quantile(0.5);
  const double level =
      std::clamp(histogram.threshold(), histogram.quantile(0.8), histogram.quantile(0.99));
  const double half = std::max(0.15 * (level - middle), step);
  return {{level - half, {0.45F, 0.62F, 0.85F}, 0}, {level + half, {0.66F, 0.80F, 0.96F}, 0.95F}};
}

// A statistical map is mostly about 0, and what matters lies far to either side.
bool is_signed_map(const Histogram& histogram) {
  const double reach = std::max(-histogram.quantile(0), histogram.quantile(1));
  return histogram.quantile(0) < -0.3 * reach && std::abs(histogram.quantile(0.5)) < 0.02 * reach;
}

Transfer diverging_ramp(const Histogram& histogram) {
  const double reach = std::max(-histogram.quantile(0), histogram.quantile(1));
  const auto beyond = [&](double value) { return 1 - histogram.share(-value, value); };
  const double wanted = std::min(0.01, 0.9 * beyond(0.02 * reach));
  double edge = 0.9 * reach;
  while (edge > 0.05 * reach && beyond(edge) < wanted) edge *= 0.95;
  constexpr glm::vec3 cold(0.25F, 0.45F, 0.95F);
  constexpr glm::vec3 hot(0.92F, 0.3F, 0.18F);
  return {{-reach, {0.5F, 0.9F, 1}, 0.9F}, {-edge, cold, 0.8F}, {-0.75 * edge, cold, 0},
          {0.75 * edge, hot, 0},           {edge, hot, 0.8F},   {reach, {1, 0.9F, 0.3F}, 0.9F}};
}

// Under a bright-field microscope, the specimen is darker than the rest.
Transfer bright_field_ramp(const Histogram& histogram, double step) {
  const double light = histogram.quantile(0.5);
  const double dark = std::min(histogram.quantile(0.0005), light - step);
  const double noise = histogram.quantile(0.99) - light;
  const double edge = std::max(light - 2 * noise, std::lerp(light, dark, 0.6));
  return {{dark, {0.72F, 0.55F, 0.8F}, 0.8F}, {edge, {0.85F, 0.7F, 0.85F}, 0}};
}

Transfer body_ramp(const Histogram& histogram, double step) {
  const double air = histogram.quantile(0.05);
  const double threshold = std::max(histogram.threshold(), air + step);
  const double top = std::max(histogram.quantile(0.9, threshold), 2 * threshold - air);
  return {{std::lerp(air, threshold, 0.6), {0.72F, 0.55F, 0.48F}, 0},
          {std::lerp(air, threshold, 1.3), {0.76F, 0.63F, 0.56F}, 0.75F},
          {top, {1, 0.97F, 0.92F}, 0.9F}};
}

}  // namespace

Histogram::Histogram(const VoxelGrid& grid)
    : lowest_(grid.lowest), step_(grid.step), counts_(0x10000) {
  for (std::size_t i = 0; i < grid.levels.size();
       i += grid.levels.size() / 4'000'000 | 1U, ++total_)
    ++counts_[grid.levels[i]];
  while (counts_.size() > 1 && counts_.back() == 0) counts_.pop_back();
}

double Histogram::share(double low, double high) const {
  double sum = 0;
  for (std::size_t level = 0; level < counts_.size(); ++level)
    sum += value_of(level) >= low && value_of(level) <= high ? counts_[level] : 0;
  return sum / total_;
}

double Histogram::quantile(double part, double floor) const {
  double above = (1 - part) * share(floor, 1e300) * total_;
  std::size_t level = counts_.size() - 1;
  while (level > 0 && (above -= counts_[level]) > 1e-6) --level;
  return value_of(level);
}

double Histogram::threshold() const {
  double moment = 0;
  for (std::size_t level = 0; level < counts_.size(); ++level)
    moment += counts_[level] * static_cast<double>(level);
  glm::dvec2 below(0);
  double best = -1;
  // All levels in a gap part the voxels equally well, and then the middle one is taken.
  glm::dvec2 best_values(lowest_);
  for (std::size_t level = 0; level + 1 < counts_.size(); ++level) {
    below += counts_[level] * glm::dvec2(1, level);
    const double variance = std::pow(moment * below.x - below.y * total_, 2) /
                            std::max(below.x * (total_ - below.x), 1.0);
    if (variance >= best)
      best_values = {variance > best ? value_of(level) : best_values.x, value_of(level + 1)};
    best = std::max(best, variance);
  }
  return (best_values.x + best_values.y) / 2;
}

bool Histogram::is_in_hounsfield_units() const {
  const double air = share(-1100, -900);
  return air > 0.02 && share(-150, 150) > 0.02 && air > 2 * share(-700, -500) &&
         air > 2 * share(-1400, -1200);
}

std::vector<std::string> transfer_names() {
  std::vector<std::string> names{"auto", "grey", "gray"};
  for (const auto& [name, points] : ct_presets()) names.push_back(name);
  std::ranges::copy(colour_map_names(), std::back_inserter(names));
  return names;
}

void choose_look(Voxels& voxels, const Histogram& histogram, ScanKind kind,
                 std::optional<VoxelMode> mode) {
  const VoxelGrid& grid = *voxels.grid;
  if (!mode && kind != ScanKind::density_map && holds_labels(grid)) mode = VoxelMode::labels;
  const double middle = histogram.quantile(0.5);
  const bool is_bright_field =
      kind == ScanKind::microscopy &&
      middle - histogram.quantile(0.0005) > 2.5 * (histogram.quantile(0.9995) - middle);
  if (!mode && kind == ScanKind::microscopy && !is_bright_field &&
      histogram.share(histogram.threshold(), 1e300) < 0.15)
    mode = VoxelMode::maximum;
  voxels.mode = mode.value_or(VoxelMode::composite);
  if (mode == VoxelMode::labels) {
    voxels.transfer = label_colours(grid);
  } else if (mode == VoxelMode::maximum) {
    voxels.transfer = brightness_ramp(histogram, grid.step);
  } else if (kind == ScanKind::density_map) {
    voxels.transfer = density_ramp(histogram, grid.step);
  } else if (histogram.is_in_hounsfield_units()) {
    voxels.transfer = *ct_preset(histogram.share(300, 1e300) > 0.002 ? "bone" : "skin");
    voxels.opacity_length = 1;
  } else if (is_signed_map(histogram)) {
    voxels.transfer = diverging_ramp(histogram);
  } else if (is_bright_field) {
    voxels.transfer = bright_field_ramp(histogram, grid.step);
  } else {
    voxels.transfer = body_ramp(histogram, grid.step);
  }
}

std::optional<Transfer> ct_preset(const std::string& name) {
  const auto presets = ct_presets();
  return presets.contains(name) ? std::optional(presets.at(name)) : std::nullopt;
}

void recolour(Transfer& transfer, const std::string& colour_map) {
  const bool is_grey = colour_map == "grey" || colour_map == "gray";
  const ColourMap map(is_grey ? "viridis" : colour_map);
  const Transfer given = std::exchange(transfer, {});
  constexpr int steps = 64;
  for (int i = 0; i <= steps; ++i) {
    const double value = std::lerp(given.front().value, given.back().value, 1.0 * i / steps);
    TransferPoint& point =
        transfer.emplace_back(TransferPoint{value, {}, transfer_at(given, value).opacity});
    for (int k = 0; k < 3; ++k)
      point.colour[k] = is_grey ? 0.3F + 0.7F * static_cast<float>(i) / steps
                                : std::min(srgb_from_linear(map(1.0 * i / steps)[k]), 1.0F);
  }
}

glm::dvec2 window_of(const Transfer& transfer) {
  return {transfer.back().value - transfer.front().value,
          std::midpoint(transfer.front().value, transfer.back().value)};
}

void set_window(Transfer& transfer, glm::dvec2 window) {
  const glm::dvec2 own = window_of(transfer);
  for (TransferPoint& point : transfer)
    point.value = window.y + (own.x > 0 ? (point.value - own.y) / own.x * window.x : 0);
}

}  // namespace epipole
