#pragma once

#include <optional>
#include <variant>

#include "epipole/scene.h"
#include "net/codec/wire.h"

namespace epipole::net {

/// A material whose textures are named by content.
struct NamedMaterial {
  Material material{};
  std::array<std::optional<Name>, slot_count> textures{};
};

/// See wire::DrawList.
struct DrawList {
  std::vector<Name> meshes{};
  std::vector<Name> materials{};
  std::vector<wire::Draw> draws{};
  std::vector<glm::dmat4x3> transforms{};
  std::optional<Name> environment{};
};

// Each gives a Resource buffer, and throws Error past limits::resource_bytes.
std::string encode(const Mesh& mesh);
std::string encode(const Texture& texture);
std::string encode(const Environment& environment);
std::string encode(const NamedMaterial& named);
std::string encode(const DrawList& list);

using Decoded = std::variant<std::shared_ptr<const Mesh>, std::shared_ptr<const Texture>,
                             std::shared_ptr<const Environment>,
                             std::shared_ptr<const NamedMaterial>, std::shared_ptr<const DrawList>>;

/// Trusts nothing: the result is as valid as what a Scene admits. Throws Error.
Decoded decode_resource(const std::string& bytes);

wire::Light to_wire(const Light& light);
/// Throws Error.
Light from_wire(const wire::Light& light);

/// Throws Error unless all are finite.
void check_transforms(const std::vector<glm::dmat4x3>& transforms);

}  // namespace epipole::net
