#pragma once

// These functions read KHR_materials_variants.

#include <optional>
#include <string>

#include "io/gltf/document.h"

namespace epipole::gltf {

/// Finds a variant by its name in any letter case, or else by its number. Returns nothing if
/// `wanted` is empty or the file has no variants. Throws OptionError if it has only others.
std::optional<int> find_variant(const tinygltf::Model& model, const std::string& wanted);

/// Returns the index of the material that a primitive has in a variant, or by default.
int material_of(const tinygltf::Primitive& primitive, std::optional<int> variant);

}  // namespace epipole::gltf
