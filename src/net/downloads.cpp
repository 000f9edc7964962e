#include "net/downloads.h"

#include <utility>

namespace epipole::net {
namespace {

// These pieces add up to 2 MB, which fills a fast link but is little for a heartbeat to wait
// behind.
constexpr int max_under_way = 32;

}  // namespace

void Downloads::want(const std::vector<Name>& names) {
  // Pieces come in order, so at most one resource is partly here.
  for (auto& [name, bytes] : buffers_) {
    if (!bytes.empty()) interrupted_ = {name, std::move(bytes)};
  }
  buffers_.clear();
  unasked_.clear();
  under_way_ = 0;
  for (const Name& name : names) {
    std::string& bytes = buffers_[name];
    if (name == interrupted_.first) {
      bytes = std::exchange(interrupted_, {}).second;
      unasked_.emplace_front(name, bytes.size());
    } else {
      unasked_.emplace_back(name, 0);
    }
  }
}

std::optional<std::string> Downloads::next_request() {
  if (unasked_.empty() || under_way_ >= max_under_way) return std::nullopt;
  auto& [name, offset] = unasked_.front();
  const std::size_t count = std::min<std::size_t>(piece_bytes, name.size - offset);
  const auto wire_name = recast<wire::Name>(name);
  std::string request = make_message(wire::CreateFetch, &wire_name, offset, count);
  ++under_way_;
  offset += count;
  if (offset == name.size) unasked_.pop_front();
  return request;
}

std::optional<std::string> Downloads::take(const wire::Data& data) {
  const auto name = recast<Name>(*data.name());
  const auto found = buffers_.find(name);
  if (found == buffers_.end() || found->second.size() != data.offset()) return std::nullopt;
  std::string& bytes = found->second;
  const std::size_t count = std::min<std::size_t>(piece_bytes, name.size - bytes.size());
  if (data.bytes()->size() != count) {
    fail("a piece has {} bytes, where {} were asked for", data.bytes()->size(), count);
  }
  bytes.reserve(name.size);
  bytes.append(reinterpret_cast<const char*>(data.bytes()->data()), count);
  --under_way_;
  if (bytes.size() < name.size) return std::nullopt;
  return std::move(buffers_.extract(found).mapped());
}

}  // namespace epipole::net
