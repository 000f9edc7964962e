#pragma once

#include "render/common/resource_cache.h"
#include "render/gpu/group.h"
#include "render/gpu/surfaces.h"

namespace epipole::gpu {

/// Draws opaque triangles with compute shaders, as the CPU's slice renderer does: each is cut into
/// rows once for several views of a line, and only the samples that show are shaded.
class Slicer {
 public:
  /// Says which of a frame's draws are sliced.
  enum class Share : std::uint8_t { none, opaque, all };

  /// Returns what the slicer can and should draw. Tiles and culling do not affect that.
  static Share share_of(const Frame& frame, const Rig& rig, const Style& style,
                        const Context& context, staging::ResourceCache& cache);
  /// Returns whether a draw is of the kind that can be sliced.
  static bool takes(const Draw& draw, const Context& context);

  Slicer(const Context& context, Uploads& uploads, Surfaces& surfaces);

  /// Draws a group. The atlas's textures must already have their size. With `is_direct`, the
  /// samples are the finished pixels, and go to the atlas.
  void draw(const Group& group, const ViewAtlas& atlas, bool is_direct);

  /// The colours are packed sRGB, and the depths are the bits of floats. Both are 0 for the
  /// background.
  [[nodiscard]] const Texture2d& colours() const { return owners_; }
  [[nodiscard]] const Texture2d& depths() const { return depths_; }

 private:
  /// Uploads the group's runs of cells, and returns how many there are.
  int find_runs(const Group& group);
  void use(Program& program, const Group& group, int pass) const;
  void bind(const Part& part, int first_number, Program& program);
  /// `pass` is that of spans.glsl.
  void slice(const Group& group, int runs, int pass);
  void shade(const Group& group, bool is_direct);

  Uploads& uploads_;
  Surfaces& surfaces_;
  int max_bands_;
  Program clearer_{{"focal_plane.glsl", "spans.glsl", "direct.glsl", "clear.comp"}, ""};
  Program triangle_drawer_{
      {"focal_plane.glsl", "corner.glsl", "mesh.glsl", "spans.glsl", "triangles.comp"}, ""};
  Program band_drawer_{{"focal_plane.glsl", "spans.glsl", "bands.comp"}, ""};
  BufferTexture runs_;
  Object queue_{Object::Kind::buffer};
  Texture2d depths_{GL_R32UI};
  /// This holds each sample's triangle number, until shading puts its colour there.
  Texture2d owners_{GL_R32UI};
};

}  // namespace epipole::gpu
