#pragma once

#include "epipole/stream.h"
#include "net/codec/resource_store.h"

namespace epipole::net {

/// Throws Error.
Stamp stamp_of(const wire::Frame& frame);

/// Turns messages back into frames. It trusts nothing, and throws Error with the cause.
class FrameDecoder {
 public:
  explicit FrameDecoder(std::size_t cache_bytes) : store_(cache_bytes) {}

  /// Returns the resources that the frame still needs. Add them and ask again, until there are
  /// none.
  std::vector<Name> lacks(const wire::Frame& frame);
  void add(const Name& name, const std::string& bytes) { store_.add(name, bytes); }

  /// Builds the frame. Call it only straight after lacks() has returned nothing for this frame.
  Frame assemble(const wire::Frame& frame);

 private:
  /// Looks up all that a list names.
  void resolve(const Name& name);

  ResourceStore store_;
  /// These hold the last draw list as a frame without lights, and each draw's light set.
  std::optional<Name> list_name_;
  Frame listed_;
  std::vector<std::uint32_t> light_sets_;
};

}  // namespace epipole::net
