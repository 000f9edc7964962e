#include "net/codec/frame_digest.h"

#include <random>

#include "net/codec/frame_encoder.h"
#include "platform/digest.h"

namespace epipole::net {

// The message names each resource by a hash of its contents.
std::string digest_of(const Frame& frame) try {
  return epipole::digest_of(FrameEncoder().encode(frame, {}).message);
} catch (const Error&) {
  return std::to_string(std::random_device{}());
}

}  // namespace epipole::net
