#pragma once

// The light card is a blank field with four markers round it. A small folded post stands in its
// middle, and its shadow shows where the light comes from. Lengths are metres.

#include "ar/capture/footage_analysis.h"

namespace epipole::ar {

namespace light_card {

inline constexpr double post_side = 0.014;
inline constexpr double post_height = 0.024;
/// Nothing but the post's place is printed within this of the middle.
inline constexpr double field_radius = 0.064;

vision::Board markers();

}  // namespace light_card

/// Holds what a real shadow shows of a lamp.
struct MeasuredLamp {
  /// A unit vector in the board's coordinates.
  glm::dvec3 towards{0, 0, 1};
  /// These are as in Lamp.
  double softness = 0;
  std::optional<glm::vec3> share{};
};

/// Says what the footage shows of the card.
struct CardReading {
  enum class Outcome : std::uint8_t { no_card, no_post, no_shadow, too_long, measured };

  Outcome outcome = Outcome::no_card;
  /// If the shadow is too long for the field, the lamp may be lower than this.
  MeasuredLamp lamp{};
};

/// Reads the post's shadow in the samples that show the card. It must lie in the board's plane.
CardReading read_light_card(const std::vector<Sample>& samples, const vision::Lens& lens);

/// Finds the lamp from a tip and its shadow, which must be given. Throws OptionError.
MeasuredLamp lamp_from(const TipAndShadow& given, const vision::BoardPose& pose,
                       const vision::Lens& lens);

}  // namespace epipole::ar
