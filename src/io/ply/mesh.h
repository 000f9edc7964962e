#pragma once

#include <filesystem>

#include "io/ply/reader.h"
#include "scene/model/model_data.h"

namespace epipole::ply {

/// Reads a file that has vertices and faces. Its textures are looked for from `folder`.
ModelData read_mesh(const Header& header, Body body, const std::filesystem::path& folder,
                    const Warn& warn);

}  // namespace epipole::ply
