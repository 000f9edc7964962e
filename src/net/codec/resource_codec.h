#pragma once

#include <optional>
#include <variant>

#include "epipole/scene.h"
#include "net/codec/wire.h"

namespace epipole::net {

/// Holds a material whose textures are named by their contents.
struct NamedMaterial {
  Material material{};
  std::array<std::optional<Name>, slot_count> textures{};
};

/// Lists a frame's draws, and names their resources. See wire::DrawList.
struct DrawList {
  std::vector<Name> meshes{};
  std::vector<Name> materials{};
  std::vector<wire::Draw> draws{};
  std::vector<glm::dmat4x3> transforms{};
  std::optional<Name> environment{};
  std::vector<Name> eyes{};
  std::shared_ptr<const Annotations> annotations{};
};

// Each of these returns a Resource buffer, and throws Error past limits::resource_bytes.
std::string encode(const Mesh& mesh);
std::string encode(const Texture& texture);
std::string encode(const Environment& environment);
std::string encode(const NamedMaterial& named);
std::string encode(const DrawList& list);

using Decoded = std::variant<std::shared_ptr<const Mesh>, std::shared_ptr<const Texture>,
                             std::shared_ptr<const Environment>,
                             std::shared_ptr<const NamedMaterial>, std::shared_ptr<const DrawList>>;

/// Decodes untrusted bytes. The result is as valid as what a Scene admits. Throws Error.
Decoded decode_resource(const std::string& bytes);

wire::Light to_wire(const Light& light);
/// Throws Error.
Light from_wire(const wire::Light& light);

/// Throws Error unless all the transforms are finite.
void check_transforms(const std::vector<glm::dmat4x3>& transforms);

}  // namespace epipole::net
