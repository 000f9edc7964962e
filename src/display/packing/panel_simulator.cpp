#include "display/packing/panel_simulator.h"

#include "base/colour.h"
#include "base/geometry.h"
#include "base/parallel.h"

namespace epipole {
namespace {

// Returns the fractional index of `value` among `values`, which rise or fall. It extrapolates past
// the ends.
double place_among(const std::vector<float>& values, double value) {
  if (values.front() == values.back()) return 0;
  const double sign = values.back() > values.front() ? 1 : -1;
  const auto after = std::partition_point(values.begin() + 1, values.end() - 1,
                                          [&](float one) { return sign * one < sign * value; });
  return static_cast<double>(after - values.begin() - 1) +
         (value - after[-1]) / (after[0] - after[-1]);
}

// Returns the fractional index of the view that reaches the eye, for each of `count` columns or
// rows of the screen.
std::vector<double> places_seen(const DisplayModel& display, const SimulatedEye& simulated_eye,
                                int axis, int count) {
  // The views' own rays already converge.
  const double bend = tan_of_half(display.view_angle) - simulated_eye.nearness;
  std::vector<double> places(count);
  for (int i = 0; i < count; ++i) {
    const double at = (2 * (i + 0.5) / count - 1) * (axis == 0 ? display.aspect : -1);
    places[i] = place_among(axis == 0 ? display.slopes : display.rises,
                            simulated_eye.lean[axis] + at * bend);
  }
  return places;
}

// Simulates a display of separate rays. It blends between rays, and fades past the outermost.
template <class Ray>
Image see_rays(const DisplayModel& display, const SimulatedEye& simulated_eye, Ray ray) {
  Image seen(display.view_size);
  const std::vector<double> across = places_seen(display, simulated_eye, 0, seen.width());
  const std::vector<double> down = places_seen(display, simulated_eye, 1, seen.height());
  const glm::ivec2 rays(display.slopes.size(), display.rises.size());
  const SrgbTables& srgb = SrgbTables::get();
  parallel_rows(seen.height(), [&](int y) {
    for (int x = 0; x < seen.width(); ++x) {
      const glm::vec2 place = glm::clamp(glm::vec2(across[x], down[y]), {-1, -1}, glm::vec2(rays));
      glm::vec3 sum(0);
      for (int corner = 0; corner < 4; ++corner) {
        const glm::ivec2 one = glm::ivec2(glm::floor(place)) + glm::ivec2(corner % 2, corner / 2);
        if (one != glm::clamp(one, {0, 0}, rays - 1)) continue;
        const glm::vec2 weight = 1.0F - glm::abs(place - glm::vec2(one));
        sum += srgb.decode(ray(glm::ivec2(x, y), one)) * (weight.x * weight.y);
      }
      seen.at(x, y) = srgb.encode(sum);
    }
  });
  return seen;
}

// Sums the light of each channel, and counts the subpixels that gave it.
struct Gathered {
  glm::vec3 light{0};
  glm::vec3 weight{0};
};

// A pixel that caught no subpixel of a channel takes the nearest that did. Slanted lenses leave
// such gaps, since each view has only a share of the panel.
glm::vec3 light_around(const Raster<Gathered>& caught, glm::ivec2 pixel) {
  glm::vec3 light(0);
  glm::vec3 weight(0);
  for (int reach = 1; reach <= 8 && std::min({weight.r, weight.g, weight.b}) == 0; reach *= 2) {
    const Rect area = Rect{pixel, pixel + 1}.grown({reach, reach}).within({{0, 0}, caught.size()});
    const glm::vec3 lacking = glm::equal(weight, glm::vec3(0));
    for (int y = area.low.y; y < area.high.y; ++y) {
      for (int x = area.low.x; x < area.high.x; ++x) {
        const glm::vec2 offset = glm::ivec2(x, y) - pixel;
        const glm::vec3 share = lacking / (0.5F + glm::dot(offset, offset));
        light += caught.at(x, y).light * share;
        weight += caught.at(x, y).weight * share;
      }
    }
  }
  return light / glm::max(weight, 1e-9F);
}

// A lens shows the eye those subpixels that lie within half a view of its direction.
Image see_lenses(const DisplayModel& display, const LenticularPacking& lenses, const Image& picture,
                 const SimulatedEye& simulated_eye) {
  const int block = std::max(picture.width() / display.view_size.x, 1);
  Raster<Gathered> caught((picture.size() + block - 1) / block);
  const auto parts = static_cast<double>(lenses.view_of_part.size());
  std::vector<double> starts = places_seen(display, simulated_eye, 0, picture.width());
  for (double& start : starts) {
    const double position = (start + 0.5) / display.view_count();
    start = (lenses.is_reversed() ? 1 - position : position) - 0.5 / parts;
  }
  const SrgbTables& srgb = SrgbTables::get();
  parallel_rows(caught.height(), [&](int band) {
    for (int row = band * block; row < std::min((band + 1) * block, picture.height()); ++row) {
      for (int x = 0; x < picture.width(); ++x) {
        for (int channel = 0; channel < 3; ++channel) {
          const double past = lenses.position(x, picture.height() - 1 - row, channel) - starts[x];
          if ((past - std::floor(past)) * parts >= 1) continue;
          Gathered& into = caught.at(x / block, band);
          into.light[channel] += srgb.decode(picture.at(x, row))[channel];
          into.weight[channel] += 1;
        }
      }
    }
  });
  Image seen(caught.size());
  parallel_rows(seen.height(), [&](int y) {
    for (int x = 0; x < seen.width(); ++x)
      seen.at(x, y) = srgb.encode(light_around(caught, {x, y}));
  });
  return seen;
}

}  // namespace

bool can_simulate(const DisplayModel& display) {
  return !display.region &&
         (std::holds_alternative<LenticularPacking>(display.packing) ||
          std::holds_alternative<HogelPacking>(display.packing) ||
          (std::holds_alternative<TilePacking>(display.packing) && display.view_count() > 2));
}

SimulatedEye simulated_eye_of(const DisplayModel& display, int view) {
  const std::size_t across = display.slopes.size();
  return {{display.slopes[view % across], display.rises[view / across]},
          tan_of_half(display.view_angle)};
}

SimulatedEye first_simulated_eye(const DisplayModel& display) {
  return simulated_eye_of(display, view_nearest(display, {}));
}

double usual_nearness(const DisplayModel& display) {
  return display.view_angle > 0 ? tan_of_half(display.view_angle)
                                : display.picture_height / 2 / display.viewing_distance;
}

int view_nearest(const DisplayModel& display, const SimulatedEye& simulated_eye) {
  const auto nearest = [](const std::vector<float>& values, double value) {
    return static_cast<int>(std::clamp(std::round(place_among(values, value)), 0.0,
                                       static_cast<double>(values.size() - 1)));
  };
  return nearest(display.rises, simulated_eye.lean.y) * static_cast<int>(display.slopes.size()) +
         nearest(display.slopes, simulated_eye.lean.x);
}

Image simulate(const DisplayModel& display, const Image& picture,
               const SimulatedEye& simulated_eye) {
  if (const auto* lenses = std::get_if<LenticularPacking>(&display.packing))
    return see_lenses(display, *lenses, picture, simulated_eye);
  if (const auto* hogels = std::get_if<HogelPacking>(&display.packing)) {
    return see_rays(display, simulated_eye, [&](glm::ivec2 hogel, glm::ivec2 ray) {
      const glm::ivec2 at = hogel * hogels->rays + ray;
      return picture.at(at.x, at.y);
    });
  }
  const auto& tiles = std::get<TilePacking>(display.packing);
  return see_rays(display, simulated_eye, [&](glm::ivec2 pixel, glm::ivec2 ray) {
    const glm::ivec2 at = tiles.corners[ray.y * display.slopes.size() + ray.x] + pixel;
    return picture.at(at.x, at.y);
  });
}

}  // namespace epipole
