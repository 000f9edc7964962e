#include "ar/capture/light_card.h"

#include <complex>

#include "ar/capture/lights.h"
#include "ar/capture/post_shadow.h"
#include "ar/capture/sampling.h"
#include "base/fail.h"
#include "base/parallel.h"
#include "io/image/mats.h"
#include "vision/markers/pose_tracker.h"

namespace epipole::ar {
namespace {

using Complex = std::complex<double>;

Complex complex_of(glm::dvec2 place) { return {place.x, place.y}; }

/// Says where the card lies: its place p is the board's place p * turn + middle.
struct CardPlace {
  Complex turn;
  Complex middle;
};

std::optional<CardPlace> find_card(const Sample& sample, const vision::Lens& lens) {
  const vision::Board card = light_card::markers();
  const cv::Mat grey = grey_of(sample.frame);
  const vision::Matches matches =
      matches_of(card, vision::MarkerFinder(card.family).find(grey), grey);
  if (matches.size() < 8) return std::nullopt;
  const std::vector<glm::dvec2> rays = lens.rays_of(matches.pixels);
  const glm::dmat3 place_from_ray = glm::inverse(sample.pose.ray_from_place());
  const auto count = static_cast<double>(rays.size());
  std::array<Complex, 4> sums{};
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const Complex own = complex_of(matches.places[i]);
    const Complex seen =
        complex_of(vision::place_along(rays[i], place_from_ray).value_or(glm::dvec2(0)));
    sums = {sums[0] + own, sums[1] + seen, sums[2] + std::conj(own) * seen,
            sums[3] + std::norm(own)};
  }
  const Complex turn =
      (sums[2] - std::conj(sums[0]) * sums[1] / count) / (sums[3] - std::norm(sums[0]) / count);
  return CardPlace{turn, (sums[1] - turn * sums[0]) / count};
}

/// Holds the colours of the field's places in one frame. Alpha is 0 where a place is not seen.
struct FieldView {
  CardPlace card;
  std::vector<glm::vec4> colours{};
  bool has_post = false;
};

FieldView view_of_field(const Sample& sample, const vision::Lens& lens, const CardPlace& card,
                        const std::vector<glm::vec2>& places) {
  std::vector<glm::dvec2> on_board;
  for (const glm::vec2 place : places) {
    const Complex at = complex_of(place) * card.turn + card.middle;
    on_board.emplace_back(at.real(), at.imag());
  }
  const std::vector<glm::dvec2> pixels = vision::pixels_of(on_board, sample.pose, lens);
  const Complex eye = (complex_of(sample.pose.eye()) - card.middle) / card.turn;
  const auto rise =
      static_cast<float>(light_card::post_height * std::abs(card.turn) / sample.pose.eye().z);
  FieldView view{card};
  std::array<std::vector<float>, 2> levels;
  for (std::size_t i = 0; i < places.size(); ++i) {
    const glm::vec2 offset = (glm::vec2(eye.real(), eye.imag()) - places[i]) * rise;
    const bool is_inside =
        pixels[i] == glm::clamp(pixels[i], glm::dvec2(0), glm::dvec2(lens.size - 1));
    // The margin allows for blur, and for a post that is not quite in its place.
    const bool is_seen = is_inside && !is_behind_post(places[i], offset, 0.003F);
    view.colours.emplace_back(is_seen ? glm::vec4(linear_at(sample.frame, pixels[i]), 1)
                                      : glm::vec4(0));
    if (is_seen || (is_inside && is_behind_post(places[i], offset, -0.002F)))
      levels[is_seen ? 0 : 1].push_back(luminance_of(linear_at(sample.frame, pixels[i])));
  }
  if (levels[0].size() < places.size() / 2 || levels[1].empty()) return {card};
  const float paper = std::max(quantile(levels[0], 0.6), 1e-4F);
  view.has_post = quantile(levels[1], 0.5) < 0.7F * paper;
  for (glm::vec4& colour : view.colours) colour /= glm::vec4(glm::vec3(paper), 1);
  return view;
}

// A median leaves out a hand that crosses the card in some of the frames.
std::vector<FieldPoint> median_field(const std::vector<FieldView>& views,
                                     const std::vector<glm::vec2>& places) {
  std::vector<FieldPoint> field;
  for (std::size_t i = 0; i < places.size(); ++i) {
    std::vector<glm::vec3> colours;
    for (const FieldView& view : views) {
      if (view.colours[i].a > 0) colours.emplace_back(view.colours[i]);
    }
    if (colours.empty()) continue;
    const auto middle = colours.begin() + std::ssize(colours) / 2;
    std::ranges::nth_element(colours, middle, {}, luminance_of<float>);
    field.push_back({places[i], *middle});
  }
  return field;
}

}  // namespace

vision::Board light_card::markers() {
  // Few boards use this family, and these are its last markers.
  vision::Board card{.family = "25h9", .marker_side = 0.028};
  for (int i = 0; i < 4; ++i)
    card.markers[31 + i] = vision::square_at(
        glm::dvec2(i % 2 == 0 ? -1 : 1, i < 2 ? 1 : -1) * 0.062, card.marker_side);
  return card;
}

CardReading read_light_card(const std::vector<Sample>& samples, const vision::Lens& lens) {
  constexpr int steps = 40;
  std::vector<glm::vec2> places;
  for (int i = 0; i < 4 * steps * steps; ++i) {
    const glm::vec2 part =
        (glm::vec2(glm::ivec2(i % (2 * steps), i / (2 * steps)) - steps) + 0.5F) / float{steps};
    if (glm::length(part) < 1)
      places.push_back(part * static_cast<float>(light_card::field_radius));
  }
  std::vector<FieldView> views(std::min<std::size_t>(samples.size(), 10));
  parallel_for(views.size(), [&](std::size_t i) {
    const Sample& sample = samples[i * samples.size() / views.size()];
    const vision::Lens own = lens.scaled_to(sample.frame.size());
    if (const auto card = find_card(sample, own))
      views[i] = view_of_field(sample, own, *card, places);
  });
  std::erase_if(views, [](const FieldView& view) { return view.colours.empty(); });
  if (views.empty()) return {CardReading::Outcome::no_card};
  std::erase_if(views, [](const FieldView& view) { return !view.has_post; });
  if (views.empty()) return {CardReading::Outcome::no_post};
  // A card that is turned later has its shadow elsewhere.
  const Complex turn = views[0].card.turn;
  std::erase_if(views, [&](const FieldView& view) {
    return std::abs(std::arg(view.card.turn / turn)) > 0.06;
  });

  CardReading reading = fit_post_shadow(median_field(views, places));
  const Complex level = complex_of(reading.lamp.towards) * turn / std::abs(turn);
  reading.lamp.towards = {level.real(), level.imag(), reading.lamp.towards.z};
  return reading;
}

MeasuredLamp lamp_from(const TipAndShadow& given, const vision::BoardPose& pose,
                       const vision::Lens& lens) {
  const auto ray_of = [&](glm::dvec2 pixel) {
    if (pixel != glm::clamp(pixel, glm::dvec2(0), glm::dvec2(lens.size)))
      fail<OptionError>("the pixel {},{} is outside the footage's {}x{}", pixel.x, pixel.y,
                        lens.size.x, lens.size.y);
    return lens.rays_of({pixel})[0];
  };
  const auto place_of = [&](glm::dvec2 pixel) {
    const auto place = vision::place_along(ray_of(pixel), glm::inverse(pose.ray_from_place()));
    if (!place) fail<OptionError>("the pixel {},{} is above the table's horizon", pixel.x, pixel.y);
    return *place;
  };
  const glm::dvec3 eye = pose.eye();
  const glm::dvec3 way = glm::inverse(pose.turn) * glm::dvec3(ray_of(*given.tip), 1);
  const glm::dvec2 level(way);
  const glm::dvec3 tip =
      eye + way * (given.height ? (*given.height - eye.z) / way.z
                                : glm::dot(place_of(*given.foot) - glm::dvec2(eye), level) /
                                      glm::dot(level, level));
  if (!(tip.z > 0 && pose.seen(tip).z > 0))
    fail<OptionError>(
        "that tip is not above the table, and before the camera; check its foot or its height");
  // A tip's shadow can be pointed out only if it is fairly sharp.
  return {glm::normalize(tip - glm::dvec3(place_of(*given.shadow), 0)), 2};
}

}  // namespace epipole::ar
