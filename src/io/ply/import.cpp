#include "base/fail.h"
#include "base/file.h"
#include "io/importers.h"
#include "io/ply/cloud.h"
#include "io/ply/mesh.h"

namespace epipole {

MeshesOrCloud import_ply(const std::filesystem::path& path, const DataOptions& options,
                         const Warn& warn) {
  const std::string bytes = read_file(path);
  std::string_view rest = bytes;
  const ply::Header header = ply::take_header(rest);
  if (header.find("vertex") == nullptr) fail("it has no vertices");
  const ply::Body body(rest, header.encoding, warn);
  const bool is_mesh = header.find("face") != nullptr;
  for (const ply::Property& property : header.find("vertex")->properties) {
    if ((property.name == "rgb" || property.name == "rgba") &&
        (is_mesh || property.type.kind == 'f') && options.colour_by.empty())
      report(warn, "'{}' is left out; packed colours are read only as a cloud's whole numbers",
             property.name);
  }
  if (is_mesh) return read_mesh(header, body, path.parent_path(), warn);
  if (header.find("tristrips") != nullptr)
    fail("triangle strips are not read; export it with faces");
  return read_cloud(header, body, options);
}

}  // namespace epipole
