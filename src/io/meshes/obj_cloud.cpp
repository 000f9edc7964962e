#include "io/meshes/obj_cloud.h"

#include "base/fail.h"
#include "base/text.h"

namespace epipole {
namespace {

bool has_any(const ObjContents& contents, ObjContents::Kind kind) {
  return std::ranges::any_of(contents.stretches, [&](const ObjContents::Stretch& stretch) {
    return std::ranges::count(stretch.statements, kind, &ObjContents::Statement::kind) > 0;
  });
}

template <class Value>
void keep_named(std::vector<Value>& values, const std::vector<bool>& named) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (named[i]) values[kept++] = values[i];
  }
  values.resize(kept);
}

void keep_points(const ObjContents& contents, Cloud& cloud) {
  std::vector<bool> named(cloud.positions.size());
  for (const ObjContents::Stretch& stretch : contents.stretches) {
    for (const ObjContents::Corner& corner : stretch.corners) named[corner[0] - 1] = true;
  }
  keep_named(cloud.positions, named);
  keep_named(cloud.normals, named);
  keep_named(cloud.colours, named);
}

void drop_unpaired(Cloud& cloud, const Warn& warn) {
  for (const auto& [name, values] :
       {std::pair{"normals", &cloud.normals}, std::pair{"colours", &cloud.colours}}) {
    if (values->empty() || values->size() == cloud.positions.size()) continue;
    report(warn, "its {} {} do not pair with its {} vertices, and are left out", values->size(),
           name, cloud.positions.size());
    values->clear();
  }
}

}  // namespace

bool is_cloud(const ObjContents& contents) {
  using enum ObjContents::Kind;
  return !has_any(contents, face) && !has_any(contents, line) &&
         !(has_any(contents, points) && has_any(contents, library));
}

Cloud cloud_of(ObjContents contents, const DataOptions& options, const Warn& warn) {
  if (contents.has_free_forms) fail("free-form curves and surfaces are not read; export a mesh");
  Cloud cloud{.positions = std::move(contents.positions), .normals = std::move(contents.normals)};
  cloud.colours.reserve(contents.colours.size());
  for (const auto& [index, colour] : contents.colours) cloud.colours.push_back(colour);
  drop_unpaired(cloud, warn);
  if (has_any(contents, ObjContents::Kind::points)) {
    keep_points(contents, cloud);
  } else {
    // A mesh whose file is cut short before its faces looks the same, hence the warning.
    report(warn, "it has no faces, so its {} vertices are drawn as points", cloud.positions.size());
  }
  if (!options.colour_by.empty() && lower_case(options.colour_by) != "none") {
    const auto axis = static_cast<int>(find_name("property", options.colour_by, {"x", "y", "z"}));
    cloud.colours.clear();
    for (const glm::dvec3& position : cloud.positions) cloud.values.push_back(position[axis]);
  }
  return cloud;
}

}  // namespace epipole
