#include "base/fail.h"
#include "io/importers.h"
#include "io/meshes/materials.h"
#include "io/ply/cloud.h"
#include "io/ply/mesh.h"
#include "platform/file.h"

namespace epipole {

MeshesOrCloud import_ply(const std::filesystem::path& path, const DataOptions& options,
                         const Warn& warn) {
  const std::string bytes = read_file(path);
  std::string_view rest = bytes;
  const ply::Header header = ply::take_header(rest);
  if (header.find("vertex") == nullptr) fail("it has no vertices");
  const ply::Body body(rest, header.encoding, warn);
  const bool is_mesh = header.find("face") != nullptr;
  for (const std::string& texture : header.textures) find_companion(path.parent_path(), texture);
  if (is_mesh) return read_mesh(header, body, path.parent_path(), warn);
  if (header.find("tristrips") != nullptr)
    fail("triangle strips are not read; export it with faces");
  return read_cloud(header, body, options);
}

}  // namespace epipole
