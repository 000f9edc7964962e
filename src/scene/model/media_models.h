#pragma once

#include "base/geometry.h"
#include "scene/model/model_data.h"
#include "scene/model/transfer_functions.h"

namespace epipole {

/// Holds a volume as a reader gives it. A patient's left is +x, back +y and head +z, in
/// millimetres.
struct Scan {
  /// There is at least one, and all have one size and the same axes.
  std::vector<VoxelGrid> channels{};
  /// The middle of the first voxel.
  glm::dvec3 origin{0};
  ScanKind kind = ScanKind::unknown;
};

/// Throws OptionError.
void validate(const MediaOptions& options);

/// Gives a scan its look. `transfer` is that of the options' file, or empty if they name none.
/// Throws OptionError or Error.
ModelData model_of(Scan scan, const MediaOptions& options,
                   const std::vector<TransferPoint>& transfer, const Warn& warn);

/// `gltf_from_file` turns the file's coordinates to those that glTF would have.
ModelData model_of(Splats splats, const glm::dmat3& gltf_from_file, const MediaOptions& options);

/// Replaces each of a frame's voxels by an edited copy, which shares the grid.
void edit_transfers(Frame& frame, const std::function<void(Voxels&)>& edit);

/// Gives all of a frame's voxels but labels this window, as MediaOptions::window does.
void set_window(Frame& frame, glm::dvec2 window);

}  // namespace epipole
