#pragma once

#include "ar/capture/light_card.h"

namespace epipole::ar {

/// Holds the linear colour at one place of the light card's field.
struct FieldPoint {
  glm::vec2 place;
  glm::vec3 colour;
};

/// Returns whether the post, grown by `margin`, lies between a place on the card and the point at
/// the post's height that is `offset` away from it.
bool is_behind_post(glm::vec2 place, glm::vec2 offset, float margin = 0);

/// Finds the lamp whose shadow of the post best explains the field. The lamp's direction is in the
/// card's coordinates.
CardReading fit_post_shadow(const std::vector<FieldPoint>& field);

}  // namespace epipole::ar
