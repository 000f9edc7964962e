#pragma once

namespace epipole {

/// Returns a version such as "0.2.0+g4dfb1da.s9f3a1b2c4d". It gives the release, the git commit if
/// the sources were a checkout, and their digest.
const char* version();

/// Returns a digest that changes with any edit of the sources, and so with any change in how
/// pictures are drawn.
const char* source_digest();

}  // namespace epipole
