#include "render/gpu/uploads.h"

#include <algorithm>
#include "render/bake/vertex_smoothing.h"

namespace epipole::gpu {
namespace {

// These must match the locations in surface.vert, and the bindings in mesh.glsl and hit.glsl.
constexpr GLuint colour_location = 5;
constexpr GLuint sky_location = 6;
constexpr GLuint index_binding = 7;

void set_wrapping(Wrap u, Wrap v) {
  constexpr std::array modes{GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, modes[static_cast<std::size_t>(u)]);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, modes[static_cast<std::size_t>(v)]);
}

}  // namespace

void Uploads::finish_upload() {
  context_.check();
  ++context_.counts.uploads;
}

Uploads::Vertices Uploads::upload(const Mesh& mesh, const glm::dvec3& origin) {
  Vertices result;
  glBindVertexArray(result.array.id());
  const auto point_at = [&]<class Value>(GLuint location, const std::vector<Value>& values,
                                         bool is_new = true) {
    if (values.empty()) return;
    if (is_new) fill(result.buffers.emplace_back(Object::Kind::buffer), GL_ARRAY_BUFFER, values);
    result.bindings[location] = result.buffers.back().id();
    glEnableVertexAttribArray(location);
    constexpr int bytes = sizeof(Value);
    glVertexAttribPointer(location, bytes / 4, GL_FLOAT, GL_FALSE, 0, nullptr);
  };
  std::vector<glm::vec3> positions(mesh.positions.size());
  std::ranges::transform(mesh.positions, positions.begin(),
                         [&](const glm::dvec3& position) { return position - origin; });
  point_at(0, positions);
  point_at(1, mesh.normals);
  point_at(2, mesh.uvs[0]);
  point_at(3, mesh.uvs[mesh.uvs[1].empty() ? 0 : 1], !mesh.uvs[1].empty());
  point_at(4, mesh.tangents);
  point_at(4, mesh.radii);
  point_at(colour_location, mesh.colours);
  fill(result.buffers.emplace_back(Object::Kind::buffer), GL_ELEMENT_ARRAY_BUFFER, mesh.indices);
  result.bindings[index_binding] = result.buffers.back().id();
  finish_upload();
  return result;
}

const Uploads::Vertices& Uploads::vertices(const std::shared_ptr<const Mesh>& mesh,
                                           const glm::dvec3& origin) {
  return meshes_.get(mesh, [&](const Mesh& source) { return upload(source, origin); });
}

GLuint Uploads::sky(const std::shared_ptr<const SkyVisibility>& sky_visibility) {
  const auto make = [&](const SkyVisibility& values) {
    Object made(Object::Kind::buffer);
    fill(made, GL_ARRAY_BUFFER, values.on_cpu());
    finish_upload();
    ++context_.counts.uploaded_bakes;
    return made;
  };
  return skies_.get(sky_visibility, make).id();
}

void Uploads::bind(const std::shared_ptr<const Mesh>& mesh, const glm::dvec3& origin,
                   const std::shared_ptr<const SkyVisibility>& sky_visibility) {
  glBindVertexArray(vertices(mesh, origin).array.id());
  if (mesh->colours.empty()) glVertexAttrib4f(colour_location, 1, 1, 1, 1);
  if (!sky_visibility) {
    glDisableVertexAttribArray(sky_location);
    glVertexAttrib2f(sky_location, 1, 1);
    return;
  }
  glBindBuffer(GL_ARRAY_BUFFER, sky(sky_visibility));
  glEnableVertexAttribArray(sky_location);
  glVertexAttribPointer(sky_location, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
}

int Uploads::bind_storage(const std::shared_ptr<const Mesh>& mesh, const glm::dvec3& origin,
                          const std::shared_ptr<const SkyVisibility>& sky_visibility) {
  std::array buffers = vertices(mesh, origin).bindings;
  if (sky_visibility) buffers[sky_location] = sky(sky_visibility);
  int bound = 0;
  for (GLuint i = 0; i < buffers.size(); ++i) {
    // Every binding of a shader needs some buffer, even if the shader never reads it.
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, i, buffers[buffers[i] == 0 ? 0 : i]);
    bound |= buffers[i] == 0 ? 0 : 1 << i;
  }
  return bound;
}

// The levels are the CPU renderer's own. Those that the device cannot hold are left out. Unless
// `finest` is null, it comes before the atlas's.
Object Uploads::upload(const Image* finest, const Atlas& atlas, GLenum format, GLenum layout,
                       GLenum type) {
  Object texture(Object::Kind::texture);
  glBindTexture(GL_TEXTURE_2D, texture.id());
  GLint max_side = 0;
  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &max_side);
  int count = 0;
  if (finest != nullptr && std::max(finest->width(), finest->height()) <= max_side) {
    glTexImage2D(GL_TEXTURE_2D, count++, static_cast<GLint>(format), finest->width(),
                 finest->height(), 0, layout, type, finest->row(0));
  }
  glPixelStorei(GL_UNPACK_ROW_LENGTH, atlas.stride);
  // OpenGL allows no level after one of 1 x 1.
  const bool is_complete = finest != nullptr && finest->size() == glm::ivec2(1);
  for (int level = 0; !is_complete && level < atlas.levels; ++level) {
    const glm::ivec2 size = atlas.level_size(level);
    if (std::max(size.x, size.y) > max_side) continue;
    glTexImage2D(GL_TEXTURE_2D, count++, static_cast<GLint>(format), size.x, size.y, 0, layout,
                 type, &atlas.texels[atlas.index(level, 0, 0)]);
  }
  glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, count - 1);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
  finish_upload();
  return texture;
}

GLuint Uploads::texture(const std::shared_ptr<const Texture>& source, TexelKind kind,
                        const MipMaps& maps) {
  const auto make = [&](const Texture& texture) {
    Object made =
        upload(&texture.image, maps.coarser, kind == TexelKind::data ? GL_RGBA8 : GL_SRGB8_ALPHA8,
               GL_RGBA, GL_UNSIGNED_BYTE);
    set_wrapping(texture.wrap_u, texture.wrap_v);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, texture.smooth ? GL_LINEAR : GL_NEAREST);
    return made;
  };
  return textures_[static_cast<std::size_t>(kind)].get(source, make).id();
}

GLuint Uploads::reflections(const std::shared_ptr<const Environment>& source, const Atlas& atlas) {
  const auto make = [&](const Environment& /*environment*/) {
    Object made = upload(nullptr, atlas, GL_RGB9_E5, GL_RGB, GL_UNSIGNED_INT_5_9_9_9_REV);
    set_wrapping(Wrap::clamp, Wrap::clamp);
    return made;
  };
  return environments_.get(source, make).id();
}

GLuint Uploads::sky_maps(const std::shared_ptr<const SkyMaps>& source) {
  const auto make = [&](const SkyMaps& maps) {
    std::vector<std::uint16_t> texels;
    for (const cpu::SkyFace& face : maps.faces())
      texels.insert(texels.end(), face.texels.begin(), face.texels.end());
    Object made(Object::Kind::buffer);
    fill(made, GL_SHADER_STORAGE_BUFFER, texels);
    finish_upload();
    ++context_.counts.uploaded_bakes;
    return made;
  };
  return sky_maps_.get(source, make).id();
}

void Uploads::bind_smoothing_rows(const std::shared_ptr<const Mesh>& mesh) {
  const std::array<Object, 2>& buffers = smoothing_rows_.get(mesh, [&](const Mesh& source) {
    const SmoothingRows smoothing = smoothing_rows_of(source);
    std::array made{Object(Object::Kind::buffer), Object(Object::Kind::buffer)};
    fill(made[0], GL_SHADER_STORAGE_BUFFER, smoothing.rows);
    fill(made[1], GL_SHADER_STORAGE_BUFFER, smoothing.links);
    finish_upload();
    return made;
  });
  for (const GLuint i : {0, 1}) glBindBufferBase(GL_SHADER_STORAGE_BUFFER, i, buffers[i].id());
}

GLuint Uploads::picture(const std::shared_ptr<const Raster<glm::vec4>>& source) {
  const auto make = [&](const Raster<glm::vec4>& texels) {
    Texture2d made(GL_RGBA16F);
    made.reserve(texels.size());
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, texels.width(), texels.height(), GL_RGBA, GL_FLOAT,
                    texels.row(0));
    finish_upload();
    set_wrapping(Wrap::clamp, Wrap::clamp);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    return made;
  };
  return pictures_.get(source, make).id();
}

void Uploads::sweep() {
  meshes_.sweep();
  skies_.sweep();
  for (auto& cache : textures_) cache.sweep();
  environments_.sweep();
  sky_maps_.sweep();
  smoothing_rows_.sweep();
  pictures_.sweep();
}

}  // namespace epipole::gpu
