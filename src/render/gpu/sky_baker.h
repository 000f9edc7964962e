#pragma once

#include "render/bake/moving_occlusion.h"
#include "render/common/resource_cache.h"
#include "render/gpu/depth_atlas.h"
#include "render/gpu/uploads.h"

namespace epipole::gpu {

/// Works out the sky visibility of moving meshes on the device. It needs compute shaders.
class SkyBaker {
 public:
  SkyBaker(const Context& context, Uploads& uploads, staging::ResourceCache& cache, DrawDepths draw)
      : context_(context), uploads_(uploads), cache_(cache), draw_(std::move(draw)) {}

  /// Gives `uploads` a buffer for each MovingSky of the style that has none yet.
  void bake(const Style& style);

 private:
  Object values_of(const MovingSky::Recipe& recipe);
  void probe(Program& program, const Draw& receiver, const SkyMaps& maps, const Object& values);
  void smooth(const std::shared_ptr<const Mesh>& mesh, const Object& values);

  const Context& context_;
  Uploads& uploads_;
  staging::ResourceCache& cache_;
  DrawDepths draw_;
  Program moving_prober_{{"mesh.glsl", "sky_probes.comp"}, "#define STILL 0\n"};
  Program still_prober_{{"mesh.glsl", "sky_probes.comp"}, "#define STILL 1\n"};
  Program smoother_{{"sky_smoothing.comp"}, ""};
  /// This atlas holds those maps.
  ViewAtlas atlas_;
  std::weak_ptr<const SkyMaps> drawn_;
  Object spare_values_{Object::Kind::buffer};
};

}  // namespace epipole::gpu
