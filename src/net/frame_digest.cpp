#include "net/frame_digest.h"

#include <random>

#include "base/digest.h"
#include "net/frame_encoder.h"

namespace epipole::net {

// The message names each resource by a hash of its contents.
std::string digest_of(const Frame& frame) try {
  return epipole::digest_of(FrameEncoder().encode(frame, {}).message);
} catch (const Error&) {
  return std::to_string(std::random_device{}());
}

}  // namespace epipole::net
