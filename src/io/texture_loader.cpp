#include "io/texture_loader.h"

#include <set>

#include "base/fail.h"
#include "base/parallel.h"
#include "epipole/limits.h"
#include "io/image/codecs.h"

namespace epipole {

Handle<Texture> TextureLoader::request(const Request& request) {
  const Texture& sampling = request.sampling;
  Handle<Texture>& handle =
      known_[{request.name, sampling.wrap_u, sampling.wrap_v, sampling.smooth, request.is_colour}];
  if (handle) return handle;
  handle = data_.add(sampling);
  Pending& pending = pending_.emplace_back(Pending{handle, request.name, request.is_colour});
  try {
    pending.bytes = request.read();
  } catch (const Error& error) {
    pending.fault = error.what();
  }
  const glm::ivec2 size = encoded_image_size(pending.bytes);
  check_limit(std::max(size.x, size.y), limits::texture_side,
              fmt::format("pixels on a side of texture {}", request.name));
  texels_ += static_cast<std::size_t>(size.x) * size.y;
  check_limit(texels_, limits::model_texels, "texture pixels");
  return handle;
}

void TextureLoader::finish() {
  parallel_for(pending_.size(), [&](std::size_t i) {
    Pending& pending = pending_[i];
    Image& image = data_.textures[pending.handle.id - 1].image;
    try {
      if (pending.fault.empty()) image = decode_image(pending.bytes, pending.is_colour);
    } catch (const Error& error) {
      pending.fault = error.what();
    }
    if (!pending.fault.empty()) image = Image({1, 1});
    std::string().swap(pending.bytes);
  });

  std::set<std::uint64_t> failed;
  std::set<std::string> reported;
  for (const Pending& pending : pending_) {
    if (pending.fault.empty()) continue;
    if (reported.insert(pending.name).second)
      report(warn_, "texture {} is left out: {}", pending.name, pending.fault);
    failed.insert(pending.handle.id);
  }
  for (Material& material : data_.materials) {
    // Without its map, the usual factor of 1 would make the whole surface glow.
    if (failed.contains(material.map(Slot::emissive).texture.id)) material.emissive = glm::vec3(0);
    for (TextureMap& map : material.maps) {
      if (failed.contains(map.texture.id)) map.texture = {};
    }
  }
  pending_.clear();
}

}  // namespace epipole
