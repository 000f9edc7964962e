#pragma once

#include <map>

#include "base/derived_cache.h"
#include "epipole/stream.h"
#include "net/codec/resource_codec.h"

namespace epipole::net {

/// A catalogue holds the buffers of all resources that a frame needs.
using Catalogue = std::map<Name, std::shared_ptr<const std::string>>;

/// Holds a frame's message, and the resources that a display may fetch for it.
struct EncodedFrame {
  Stamp stamp;
  std::string message;
  /// Frames that have the same draw list share one catalogue.
  std::shared_ptr<const Catalogue> catalogue;
  /// The memory that this frame holds and the one before it does not.
  std::size_t new_bytes = 0;
};

/// Turns the frames of one stream into messages. A resource is encoded once while it lives.
class FrameEncoder {
 public:
  /// Throws Error if the frame is past a limit. The encoder can then go on with another frame.
  EncodedFrame encode(const Frame& frame, const Stamp& stamp);

 private:
  /// Holds one encoded resource and its name.
  struct Buffer {
    Name name;
    std::shared_ptr<const std::string> bytes;
  };
  /// Lists the draws that have moved since the draw list was made, and their new transforms.
  struct Moves {
    std::vector<wire::Run> runs;
    std::vector<glm::dmat4x3> transforms;
  };

  /// Returns how the frame differs from the draw list, or nothing if it should have a new list.
  std::optional<Moves> moves_of(const Frame& frame, const std::vector<std::uint32_t>& light_sets);
  /// Makes a new draw list, and returns the bytes of the resources that the old one did not have.
  std::size_t make_list(const Frame& frame, const std::vector<std::uint32_t>& light_sets);
  static Buffer buffer_of(std::string bytes);

  DerivedCache<Mesh, Buffer> meshes_;
  DerivedCache<Texture, Buffer> textures_;
  DerivedCache<Environment, Buffer> environments_;

  Frame listed_;
  std::vector<std::uint32_t> listed_light_sets_;
  Name list_name_;
  std::shared_ptr<const Catalogue> catalogue_;
  std::vector<glm::dmat4x3> last_moves_;
  int still_frames_ = 0;
};

}  // namespace epipole::net
