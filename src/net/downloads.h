#pragma once

#include <deque>
#include <map>
#include <optional>

#include "net/codec/wire.h"

namespace epipole::net {

/// Gathers resources piece by piece, and takes up a large one where a broken link left it.
class Downloads {
 public:
  /// Starts to download these resources, and forgets all requests that are under way.
  void want(const std::vector<Name>& names);

  /// Returns the next Fetch message, or nothing while enough are under way.
  std::optional<std::string> next_request();

  /// Returns the resource's bytes, if this piece completes it. Ignores a piece that is not awaited,
  /// and throws Error for one of the wrong length.
  std::optional<std::string> take(const wire::Data& data);

  [[nodiscard]] bool awaits(const Name& name) const { return buffers_.contains(name); }
  [[nodiscard]] bool done() const { return buffers_.empty(); }

 private:
  std::map<Name, std::string> buffers_;
  std::pair<Name, std::string> interrupted_;
  /// Each resource here is paired with the offset of its first piece that has not been asked for.
  std::deque<std::pair<Name, std::size_t>> unasked_;
  int under_way_ = 0;
};

}  // namespace epipole::net
