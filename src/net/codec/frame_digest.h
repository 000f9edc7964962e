#pragma once

#include <string>

#include "epipole/scene.h"

namespace epipole::net {

/// Returns a digest that is equal for frames with equal contents. A frame that is past the limits
/// of a stream gets a random one, and so equals no other.
std::string digest_of(const Frame& frame);

}  // namespace epipole::net
