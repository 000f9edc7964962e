#include "ar/capture/lights.h"

#include <numeric>
#include <opencv2/imgproc.hpp>
#include <queue>
#include <utility>

#include "base/colour.h"
#include "base/disjoint_sets.h"
#include "base/fail.h"
#include "base/geometry.h"
#include "base/option_ranges.h"
#include "base/rect.h"
#include "epipole/image_file.h"
#include "io/image/mats.h"
#include "render/shading/environment.h"

namespace epipole::ar {
namespace {

double solid_angle_in_row(const HdrImage& map, int y) {
  return 2 * pi / map.width() *
         (std::cos(pi * y / map.height()) - std::cos(pi * (y + 1) / map.height()));
}

glm::dvec3 direction_at(const HdrImage& map, glm::dvec2 texel) {
  return lat_long_direction(texel / glm::dvec2(map.size()));
}

// Adds up texels to make one light of them.
struct Gathering {
  glm::dvec3 energy{0};
  glm::dvec3 moment{0};

  void add(const HdrImage& map, int x, int y, double solid_angle) {
    if (map.at(x, y) == glm::vec3(0)) return;
    const glm::dvec3 part = glm::dvec3(map.at(x, y)) * solid_angle;
    energy += part;
    moment += glm::normalize(direction_at(map, glm::dvec2(x, y) + 0.5)) * luminance_of(part);
  }

  // `fallback` is the direction where there is no energy, or it is the same all round.
  [[nodiscard]] MapLight light(const glm::dvec3& fallback, double min_radius) const {
    const double length = glm::length(moment);
    if (length <= 1e-9 * luminance_of(energy)) return {fallback, energy, 90};
    // The mean of the cosine over a disc is halfway between its values at the middle and at the
    // rim.
    const double rim = std::clamp(2 * length / luminance_of(energy) - 1, -1.0, 1.0);
    return {moment / length, energy, std::max(glm::degrees(std::acos(rim)), min_radius)};
  }
};

/// Describes one rectangle of the map during the median cut.
struct Region {
  Rect area;
  double energy = 0;
  // `path` records the cuts that led here, from the highest bit down. `step` is the next cut's bit.
  std::uint64_t path = 0;
  std::uint64_t step = std::uint64_t{1} << 63;

  bool operator<(const Region& other) const {
    return std::pair(energy, area.area()) < std::pair(other.energy, other.area.area());
  }
};

// Cuts a region where its energy is halved, across the side that is longer on the sphere.
std::array<Region, 2> halves_of(const Raster<double>& energies, const Region& region) {
  const Rect& area = region.area;
  const glm::dvec2 angles =
      glm::dvec2(area.size()) / glm::dvec2(energies.size()) *
      glm::dvec2(2 * std::sin(pi * (area.low.y + area.high.y) / 2 / energies.height()), 1);
  const int axis = area.size().y == 1 || (area.size().x > 1 && angles.x >= angles.y) ? 0 : 1;
  std::vector<double> sums(area.size()[axis]);
  for (int y = area.low.y; y < area.high.y; ++y) {
    for (int x = area.low.x; x < area.high.x; ++x)
      sums[(axis == 0 ? x : y) - area.low[axis]] += energies.at(x, y);
  }
  std::partial_sum(sums.begin(), sums.end(), sums.begin());
  const auto imbalance = [&](const double& sum) {
    return std::pair(std::abs(sum - sums.back() / 2),
                     std::abs(2 * (&sum - sums.data() + 1) - std::ssize(sums)));
  };
  const auto cut = std::ranges::min_element(sums.begin(), sums.end() - 1, {}, imbalance);
  std::array halves{Region{area, *cut, region.path, region.step / 2},
                    Region{area, sums.back() - *cut, region.path | region.step, region.step / 2}};
  halves[0].area.high[axis] = halves[1].area.low[axis] =
      area.low[axis] + static_cast<int>(cut - sums.begin()) + 1;
  return halves;
}

double energy_of(const HdrImage& map) {
  double sum = 0;
  for (int y = 0; y < map.height(); ++y) {
    double row = 0;
    for (int x = 0; x < map.width(); ++x) row += luminance_of(map.at(x, y));
    sum += row * solid_angle_in_row(map, y);
  }
  return sum;
}

// Groups the touching texels that are above the threshold. Patches join across the seam too.
DisjointSets patches_of(const HdrImage& map, double threshold) {
  DisjointSets patches(map.pixels().size());
  const auto is_bright = [&](int x, int y) {
    return y < map.height() && luminance_of(map.at(x, y)) > threshold;
  };
  for (int y = 0; y < map.height(); ++y) {
    for (int x = 0; x < map.width(); ++x) {
      if (!is_bright(x, y)) continue;
      const int right = (x + 1) % map.width();
      if (is_bright(right, y)) patches.join(y * map.width() + x, y * map.width() + right);
      if (is_bright(x, y + 1)) patches.join(y * map.width() + x, (y + 1) * map.width() + x);
    }
  }
  return patches;
}

}  // namespace

HdrImage cleaned(const HdrImage& map, int width) {
  HdrImage result = map;
  for (glm::vec3& texel : result.pixels())
    texel = is_finite(texel) ? glm::max(texel, 0.0F) : glm::vec3(0);
  if (map.width() <= width) return result;
  HdrImage small({width, width / 2});
  cv::resize(mat_of(result), mat_of(small), {width, width / 2}, 0, 0, cv::INTER_AREA);
  return small;
}

HdrImage read_map(const std::string& path, const Warn& warn) {
  HdrImage map = read_hdr_image(path);
  if (std::abs(map.width() - 2 * map.height()) > map.width() / 20) {
    fail(
        "{}: a latitude-longitude map is twice as wide as high, but this is {}x{}; 'epipole ar "
        "merge' makes one from a mirror ball or a fisheye",
        path, map.width(), map.height());
  }
  map = cleaned(map, 2048);
  const float peak = luminance_of(std::ranges::max(map.pixels(), {}, luminance_of<float>));
  if (peak == 0) fail("{}: the map is black", path);
  if (const auto clipped = std::ranges::count_if(
          map.pixels(), [](glm::vec3 texel) { return luminance_of(texel) > 0.98F; });
      peak < 1.01F && clipped > 0 && clipped < std::ssize(map.pixels()))
    report(warn,
           "{}: nothing in it is brighter than 1, so it may be an ordinary picture, whose lamps "
           "are clipped",
           path);
  return map;
}

std::vector<MapLight> median_cut(const HdrImage& map, int count) {
  Raster<double> energies(map.size());
  for (int y = 0; y < map.height(); ++y) {
    std::transform(map.row(y), map.row(y) + map.width(), energies.row(y),
                   [angle = solid_angle_in_row(map, y)](glm::vec3 texel) {
                     return luminance_of(texel) * angle;
                   });
  }
  std::vector<Region> regions;
  std::priority_queue<Region> open;
  for (open.push({{{0, 0}, map.size()}}); !open.empty();) {
    const Region region = open.top();
    const bool cuts = region.area.area() > 1 && std::cmp_less(open.size() + regions.size(), count);
    open.pop();
    if (!cuts) {
      regions.push_back(region);
      continue;
    }
    for (const Region& half : halves_of(energies, region)) open.push(half);
  }
  std::ranges::stable_sort(regions, {}, &Region::path);

  std::vector<MapLight> lights;
  for (const Region& region : regions) {
    Gathering sum;
    for (int y = region.area.low.y; y < region.area.high.y; ++y) {
      const double angle = solid_angle_in_row(map, y);
      for (int x = region.area.low.x; x < region.area.high.x; ++x) sum.add(map, x, y, angle);
    }
    lights.push_back(
        sum.light(direction_at(map, glm::dvec2(region.area.low + region.area.high) / 2.0),
                  90.0 / map.height()));
  }
  return lights;
}

std::vector<HdrImage> take_lamps(HdrImage& map, int most) {
  // A lamp is a compact patch, far brighter than the mean, with a good part of all the energy.
  constexpr double min_brightness = 8;
  constexpr double min_share = 0.08;
  constexpr double max_radius = 30;
  const double total = energy_of(map);
  const double mean = total / (4 * pi);
  DisjointSets patches = patches_of(map, min_brightness * mean);
  std::map<std::size_t, Gathering> sums;
  for (int y = 0; y < map.height(); ++y) {
    for (int x = 0; x < map.width(); ++x) {
      if (luminance_of(map.at(x, y)) > min_brightness * mean)
        sums[patches.root(y * map.width() + x)].add(map, x, y, solid_angle_in_row(map, y));
    }
  }
  std::multimap<double, std::size_t, std::greater<>> ranking;
  for (const auto& [root, sum] : sums) {
    if (luminance_of(sum.energy) > min_share * total &&
        sum.light({}, 0).radius_degrees < max_radius)
      ranking.emplace(luminance_of(sum.energy), root);
  }

  std::vector<HdrImage> lamps;
  for (const auto& [energy, root] : ranking) {
    if (std::ssize(lamps) == most) break;
    HdrImage& lamp = lamps.emplace_back(map.size(), glm::vec3(0));
    for (std::size_t i = 0; i < map.pixels().size(); ++i) {
      if (patches.root(i) != root) continue;
      // The map keeps its mean brightness here, so that reflections show no black hole.
      glm::vec3& texel = map.pixels()[i];
      const glm::vec3 left = texel * static_cast<float>(mean / luminance_of(texel));
      lamp.pixels()[i] = std::exchange(texel, left) - left;
    }
  }
  return lamps;
}

std::vector<MapLight> extract_lights(const HdrImage& map, int count) {
  check_option(count, ranges::lights);
  if (map.empty()) fail("the map has no pixels");
  HdrImage rest = cleaned(map, 2048);
  std::vector<MapLight> lights;
  for (const HdrImage& lamp : take_lamps(rest, std::min(count / 2, 4)))
    lights.emplace_back(median_cut(lamp, 1)[0]).is_dominant = true;
  std::vector<MapLight> others = median_cut(rest, count - static_cast<int>(lights.size()));
  std::ranges::stable_sort(others, std::greater{},
                           [](const MapLight& light) { return luminance_of(light.energy); });
  lights.insert(lights.end(), others.begin(), others.end());
  return lights;
}

Image picture_of(const HdrImage& map, const std::vector<MapLight>& lights) {
  HdrImage scaled({1024, 512});
  cv::resize(mat_of(map), mat_of(scaled), {1024, 512}, 0, 0,
             map.width() > 1024 ? cv::INTER_AREA : cv::INTER_LINEAR);
  std::vector<float> levels(scaled.pixels().size());
  std::ranges::transform(scaled.pixels(), levels.begin(), luminance_of<float>);
  const float usual = quantile(levels, 0.8) + 1e-9F;
  Image picture(scaled.size());
  std::ranges::transform(scaled.pixels(), picture.pixels().begin(), [&](glm::vec3 texel) {
    return SrgbTables::get().encode(texel / (texel + 2 * usual));
  });
  for (auto light = lights.rbegin(); light != lights.rend(); ++light) {
    const glm::dvec3& to = light->towards;
    const glm::dvec2 place(std::atan2(to.x, -to.z) / (2 * pi) + 0.5,
                           std::acos(std::clamp(to.y, -1.0, 1.0)) / pi);
    // OpenCV takes these coordinates in sixteenths of a pixel.
    const cv::Point at = point_of((place * glm::dvec2(picture.size()) - 0.5) * 16.0);
    const int radius = 16 * (light->is_dominant ? 11 : lights.size() > 128 ? 2 : 5);
    cv::circle(mat_of(picture), at, radius, {0, 0, 0, 255}, 3, cv::LINE_AA, 4);
    cv::circle(mat_of(picture), at, radius,
               light->is_dominant ? cv::Scalar(255, 70, 50, 255) : cv::Scalar(90, 255, 120, 255), 1,
               cv::LINE_AA, 4);
  }
  for (Rgba8& pixel : picture.pixels()) pixel.a = 255;
  return picture;
}

}  // namespace epipole::ar
