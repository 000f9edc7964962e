#include "io/photos/depth_edges.h"

#include "base/parallel.h"
#include "io/image/mats.h"

namespace epipole {
namespace {

// Marks the pixels that lie on a steep slope between a nearer and a farther surface.
cv::Mat1b slopes_in(const Raster<float>& nearness) {
  cv::Mat1b slopes = cv::Mat1b::zeros(nearness.height(), nearness.width());
  const auto is_between = [](float before, float own, float after) {
    return (own - before) * (after - own) > 0 && std::abs(after - before) > tear_step &&
           std::min(std::abs(own - before), std::abs(after - own)) > tear_step / 4;
  };
  parallel_rows(std::max(nearness.height() - 2, 0), [&](int above) {
    const int y = above + 1;
    for (int x = 1; x + 1 < nearness.width(); ++x) {
      const float own = nearness.at(x, y);
      if (is_between(nearness.at(x - 1, y), own, nearness.at(x + 1, y)) ||
          is_between(nearness.at(x, y - 1), own, nearness.at(x, y + 1)))
        slopes(y, x) = 255;
    }
  });
  return slopes;
}

// Averages each pixel with those round it on its own surface, which takes out steps and noise.
void smooth_surfaces(Raster<float>& nearness) {
  const Raster<float> before = nearness;
  const glm::ivec2 last = before.size() - 1;
  parallel_rows(before.height(), [&](int y) {
    for (int x = 0; x <= last.x; ++x) {
      const float own = before.at(x, y);
      float sum = 0;
      for (int i = 0; i < 9; ++i) {
        const float step =
            before.at(std::clamp(x + i % 3 - 1, 0, last.x), std::clamp(y + i / 3 - 1, 0, last.y)) -
            own;
        sum += std::abs(step) < tear_step ? step : 0;
      }
      nearness.at(x, y) = own + sum / 9;
    }
  });
}

/// Finds cheapest paths by Dial's algorithm, for steps that cost less than the number of buckets.
class ColourFlood {
 public:
  ColourFlood(const Image& colour, Raster<float>& nearness)
      : colour_(colour), nearness_(nearness), costs_(nearness.size(), 0) {
    std::ranges::transform(nearness.pixels(), costs_.row(0), [](float value) {
      return std::isnan(value) ? std::numeric_limits<int>::max() : 0;
    });
  }

  void run() {
    constexpr float cost_of_nearness = 60;
    const Raster<int> first = costs_;
    for (int y = 0; y < first.height(); ++y) {
      for (int x = 0; x < first.width(); ++x) {
        if (first.at(x, y) == 0)
          spread({x, y},
                 static_cast<int>(cost_of_nearness * std::clamp(nearness_.at(x, y), 0.0F, 1.0F)));
      }
    }
    for (int cost = 0; waiting_ > 0; ++cost) {
      std::vector<glm::ivec2>& bucket = buckets_[cost % buckets_.size()];
      for (const glm::ivec2 pixel : bucket) {
        if (costs_.at(pixel.x, pixel.y) == cost) spread(pixel, cost);
      }
      waiting_ -= bucket.size();
      bucket.clear();
    }
  }

 private:
  void spread(glm::ivec2 from, int cost) {
    for (const glm::ivec2 way : {glm::ivec2(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
      const glm::ivec2 to = from + way;
      if (to != glm::clamp(to, glm::ivec2(0), costs_.size() - 1) || costs_.at(to.x, to.y) <= cost)
        continue;
      const Rgba8 a = colour_.at(from.x, from.y);
      const Rgba8 b = colour_.at(to.x, to.y);
      // Squaring makes one edge cost more than much faint texture.
      const int step = std::abs(a.r - b.r) + std::abs(a.g - b.g) + std::abs(a.b - b.b);
      const int sum = cost + 2 + std::min(step * step / 24, 900);
      if (sum >= costs_.at(to.x, to.y)) continue;
      costs_.at(to.x, to.y) = sum;
      nearness_.at(to.x, to.y) = nearness_.at(from.x, from.y);
      buckets_[sum % buckets_.size()].push_back(to);
      ++waiting_;
    }
  }

  const Image& colour_;
  Raster<float>& nearness_;
  Raster<int> costs_;
  std::array<std::vector<glm::ivec2>, 1024> buckets_{};
  std::size_t waiting_ = 0;
};

}  // namespace

void fill_by_colour(const Image& colour, Raster<float>& nearness) {
  ColourFlood(colour, nearness).run();
  std::ranges::replace_if(
      nearness.pixels(), [](float value) { return std::isnan(value); }, 0.0F);
}

void snap_to_colours(const Image& colour, Raster<float>& nearness) {
  cv::Mat1f values = mat_of(nearness);
  cv::Mat1b doubtful;
  cv::dilate(slopes_in(nearness), doubtful, cv::Mat1b::ones(5, 5));
  values.setTo(std::numeric_limits<double>::quiet_NaN(), doubtful);
  fill_by_colour(colour, nearness);
  // A median takes away specks, and the ragged outlines that texture gives.
  cv::medianBlur(values.clone(), values, 5);
  // The pixels along an outline have some of the nearer thing's colour, so they go with it.
  cv::Mat1f nearest;
  cv::dilate(values, nearest, cv::Mat1b::ones(3, 3));
  nearest.copyTo(values, nearest - values > 2 * tear_step);
  smooth_surfaces(nearness);
  smooth_surfaces(nearness);
}

}  // namespace epipole
