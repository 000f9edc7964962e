#pragma once

// These slow renderers share no code with the product's. Each draws one view by the textbook, in
// doubles, as premultiplied sRGB with alpha.

#include "epipole/rig.h"
#include "epipole/scene.h"

namespace epipole::reference {

/// Holds one view of a line.
struct MediaView {
  const ViewLine& line;
  std::size_t index;
  glm::ivec2 size;
};

/// Casts a ray through each pixel in steps of a tenth of a voxel, and classifies and lights each
/// sample. `light` points towards the key light, in the world.
Raster<glm::vec4> cast_through_voxels(const Draw& draw, const MediaView& view,
                                      const glm::dvec3& light);

/// Projects, colours and sorts the splats for this view alone, as KHR_gaussian_splatting says.
Raster<glm::vec4> blend_splats(const Draw& draw, const MediaView& view);

Image over_background(const Raster<glm::vec4>& picture, Rgba8 background);

/// Returns the PSNR in dB over the pixels that the reference covers by a tenth or more.
double covered_psnr(const Image& picture, const Raster<glm::vec4>& reference, Rgba8 background);

}  // namespace epipole::reference
