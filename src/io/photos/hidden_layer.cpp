#include "io/photos/hidden_layer.h"

#include "io/image/mats.h"
#include "io/photos/depth_edges.h"

namespace epipole {
namespace {

/// Grows backgrounds inwards from outlines, ring by ring. Each new pixel is the mean of those round
/// it, so detail fades with the distance from anything that was seen.
class BackgroundGrower {
 public:
  BackgroundGrower(const Image& colour, const Raster<float>& nearness, int margin)
      : front_(nearness.size() + glm::ivec2(2 * margin + 2 * border, 2 * border), outside),
        back_(front_.size()),
        rings_(front_.size(), never) {
    for (int y = 0; y < nearness.height(); ++y) {
      std::fill_n(&front_.at(border, y + border), front_.width() - 2 * border, beyond_photo);
      for (int x = 0; x < nearness.width(); ++x) {
        const Rgba8 pixel = colour.at(x, y);
        front_.at(x + margin + border, y + border) = nearness.at(x, y);
        back_.at(x + margin + border, y + border) = {pixel.r, pixel.g, pixel.b, nearness.at(x, y)};
      }
    }
    seen_ = back_;
  }

  HiddenLayer grow() {
    // The first ring is taken from the photo, on the far side of each outline.
    std::vector<Step> ring;
    for (int i = 0; i < static_cast<int>(front_.pixels().size()); ++i) {
      if (const float own = front_.pixels()[i]; own != outside && own != beyond_photo)
        offer_round(i, own, 2 * tear_step, ring);
    }
    for (int number = 1; !ring.empty(); ++number) {
      for (const Step& step : ring) back_.pixels()[step.index] = mean_round(step, number);
      for (const Step& step : ring) rings_.pixels()[step.index] = number;
      for (const Step& step : std::exchange(ring, {}))
        offer_round(step.index, back_.pixels()[step.index].w, tear_step, ring);
    }
    HiddenLayer layer{Image(front_.size() - 2 * border), Raster<float>(front_.size() - 2 * border),
                      Raster<std::uint8_t>(front_.size() - 2 * border)};
    // A step over the whole range of nearness uncovers this many pixels.
    const float reach = 0.2F * static_cast<float>(front_.height());
    for (int y = 0; y < layer.colour.height(); ++y) {
      for (int x = 0; x < layer.colour.width(); ++x) {
        const glm::vec4 value = back_.at(x + border, y + border);
        const glm::u8vec3 levels = glm::vec3(value) + 0.5F;
        layer.colour.at(x, y) = {levels.r, levels.g, levels.b};
        layer.nearness.at(x, y) = value.w;
        const float gap = front_.at(x + border, y + border) - value.w;
        layer.may_show.at(x, y) =
            gap < beyond_photo / 2 &&
                    static_cast<float>(rings_.at(x + border, y + border)) < gap * reach + 2
                ? 1
                : 0;
      }
    }
    return layer;
  }

 private:
  static constexpr int border = 2;
  static constexpr float outside = -100;
  static constexpr float beyond_photo = 100;
  static constexpr int never = std::numeric_limits<int>::max();

  /// Names a pixel of the next ring, and the background that reached it.
  struct Step {
    int index;
    float nearness;
  };

  void offer_round(int index, float nearness, float gap, std::vector<Step>& ring) {
    for (const int other : {index - 1, index + 1, index - front_.width(), index + front_.width()}) {
      if (rings_.pixels()[other] != never || front_.pixels()[other] < nearness + gap) continue;
      rings_.pixels()[other] = never - 1;
      ring.push_back({other, nearness});
    }
  }

  [[nodiscard]] glm::vec4 mean_round(const Step& step, int number) const {
    glm::vec4 sum(0);
    float count = 0;
    const auto add = [&](const glm::vec4& value) {
      if (std::abs(value.w - step.nearness) > tear_step) return;
      sum += value;
      ++count;
    };
    // Two pixels to each side soften streaks sooner than one would.
    for (int i = 0; i < 25; ++i) {
      const int other = step.index + (i / 5 - 2) * front_.width() + i % 5 - 2;
      if (rings_.pixels()[other] < number) add(back_.pixels()[other]);
      if (number <= 2 && std::abs(front_.pixels()[other]) < beyond_photo)
        add(seen_.pixels()[other]);
    }
    return sum / count;
  }

  Raster<float> front_;
  /// These hold a colour, and a nearness in w.
  Raster<glm::vec4> back_;
  Raster<glm::vec4> seen_;
  Raster<int> rings_;
};

}  // namespace

HiddenLayer hidden_layer_of(const Image& colour, const Raster<float>& nearness, int margin) {
  return BackgroundGrower(colour, nearness, margin).grow();
}

}  // namespace epipole
