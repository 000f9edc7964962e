#pragma once

// This compiles the shading formulas for one value at a time, for work outside the kernels.

#include <glm/glm.hpp>

#include "render/shading/constants.h"

namespace epipole::scalar {

using real = float;  // NOLINT(readability-identifier-naming): as in the formulas.
using glm::abs, glm::cos, glm::exp, glm::max, glm::min, glm::mix, glm::pow, glm::sqrt;
using glm::vec2, glm::vec3;

inline real pick(bool condition, real yes, real no) { return condition ? yes : no; }

#define FORMULA inline
#include "render/shading/formulas.h"
#undef FORMULA

}  // namespace epipole::scalar
