#pragma once

#include "base/derived_cache.h"
#include "base/geometry.h"
#include "render/bake/sky_maps.h"
#include "render/common/style.h"
#include "render/gpu/gl/context.h"
#include "render/gpu/gl/objects.h"
#include "render/shading/environment.h"
#include "render/shading/mip_maps.h"

namespace epipole::gpu {

/// Keeps the device's copies of resources. Each is made once, and lives as long as its resource.
class Uploads {
 public:
  static constexpr GLuint attribute_count = 7;

  explicit Uploads(Context& context) : context_(context) {}

  /// Binds a mesh's vertex array, whose positions count from `origin`. `sky_visibility` may be
  /// null.
  void bind(const std::shared_ptr<const Mesh>& mesh, const glm::dvec3& origin,
            const std::shared_ptr<const SkyVisibility>& sky_visibility);
  /// Binds the same buffers for mesh.glsl and hit.glsl. Returns a bit for each binding that has
  /// one.
  int bind_storage(const std::shared_ptr<const Mesh>& mesh, const glm::dvec3& origin,
                   const std::shared_ptr<const SkyVisibility>& sky_visibility);
  GLuint texture(const std::shared_ptr<const Texture>& source, TexelKind kind, const MipMaps& maps);
  GLuint reflections(const std::shared_ptr<const Environment>& source, const Atlas& atlas);
  /// Takes the buffer that `make` returns as a sky visibility's values, unless it has some.
  template <class Make>
  void keep(const std::shared_ptr<const SkyVisibility>& sky_visibility, Make make) {
    skies_.get(sky_visibility, [&](const SkyVisibility&) { return make(); });
  }
  /// Returns a buffer with the texels of all faces, one after another.
  GLuint sky_maps(const std::shared_ptr<const SkyMaps>& source);
  /// Binds the rows and the links of a mesh's SmoothingRows as storage buffers 0 and 1.
  void bind_smoothing_rows(const std::shared_ptr<const Mesh>& mesh);
  GLuint picture(const std::shared_ptr<const Raster<glm::vec4>>& source);

  /// Frees what belongs to resources that no longer exist.
  void sweep();

 private:
  /// Holds the device's copy of one mesh.
  struct Vertices {
    Object array{Object::Kind::vertex_array};
    std::vector<Object> buffers{};
    /// This is the buffer of each binding, or 0 if it has none.
    std::array<GLuint, 8> bindings{};
  };

  const Vertices& vertices(const std::shared_ptr<const Mesh>& mesh, const glm::dvec3& origin);
  GLuint sky(const std::shared_ptr<const SkyVisibility>& sky_visibility);
  Vertices upload(const Mesh& mesh, const glm::dvec3& origin);
  Object upload(const Image* finest, const Atlas& atlas, GLenum format, GLenum layout, GLenum type);
  /// Counts an upload, or throws Error if it failed, so that nothing half made is cached.
  void finish_upload();

  Context& context_;
  DerivedCache<Mesh, Vertices> meshes_;
  DerivedCache<SkyVisibility, Object> skies_;
  std::array<DerivedCache<Texture, Object>, 3> textures_;
  DerivedCache<Environment, Object> environments_;
  DerivedCache<SkyMaps, Object> sky_maps_;
  DerivedCache<Mesh, std::array<Object, 2>> smoothing_rows_;
  DerivedCache<Raster<glm::vec4>, Texture2d> pictures_;
};

}  // namespace epipole::gpu
