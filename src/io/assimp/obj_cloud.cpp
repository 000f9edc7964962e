#include "base/fail.h"
#include "base/text.h"
#include "epipole/limits.h"
#include "io/assimp/obj_text.h"
#include "io/importers.h"

namespace epipole {
namespace {

// Whether it has no faces, lines or materials. From the end, where a mesh has a face at once.
bool is_cloud(std::string_view bytes) {
  bool has_points = false;
  while (!bytes.empty()) {
    const std::size_t start = bytes.find_last_of("\r\n") + 1;
    std::string_view line = without_utf8_mark(bytes.substr(start));
    const std::string keyword = lower_case(take_word(line));
    const obj::Element element = obj::element_of(keyword);
    if (element == obj::Element::face || element == obj::Element::line) return false;
    if (keyword == "mtllib" && has_points) return false;
    has_points |= element == obj::Element::point;
    bytes = bytes.substr(0, start == 0 ? 0 : start - 1);
  }
  return true;
}

// Marks the vertices that a `p` statement names. They come before it.
void mark_points(std::string_view rest, std::size_t count, std::vector<bool>& named) {
  named.resize(count);
  for (std::string_view word = take_word(rest); !word.empty(); word = take_word(rest)) {
    const std::size_t index = obj::checked_index(word.substr(0, word.find('/')), count, "vertices");
    named[word.starts_with('-') ? count - index : index - 1] = true;
  }
}

template <class Value>
void keep_named(std::vector<Value>& values, const std::vector<bool>& named) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < std::min(values.size(), named.size()); ++i) {
    if (named[i]) values[kept++] = values[i];
  }
  values.resize(kept);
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

std::optional<Cloud> import_obj_cloud(std::string_view bytes, const DataOptions& options,
                                      const Warn& warn) {
  if (!is_cloud(bytes)) return std::nullopt;
  Cloud cloud;
  std::vector<bool> named;
  const auto read = [&](std::string_view keyword, std::string_view rest) {
    if (keyword == "cstype") fail("free-form curves and surfaces are not read; export a mesh");
    rest = obj::without_comment(rest);
    if (keyword == "p") mark_points(rest, cloud.positions.size(), named);
    if (keyword == "vn") cloud.normals.emplace_back(take_point(rest));
    if (keyword != "v") return;
    cloud.positions.push_back(take_point(rest));
    check_limit(cloud.positions.size(), limits::vertices, "vertices");
    if (const auto colour = obj::colour_in(rest)) cloud.colours.emplace_back(*colour);
  };
  for_each_statement(obj::whole_lines(std::string(bytes), warn), read);
  if (cloud.positions.empty()) fail("it has no vertices, or is not an OBJ file");
  drop_unpaired(cloud, warn);
  if (named.empty()) {
    // A mesh that is cut before its faces looks the same.
    report(warn, "it has no faces, so its {} vertices are drawn as points", cloud.positions.size());
  } else {
    keep_named(cloud.positions, named);
    keep_named(cloud.normals, named);
    keep_named(cloud.colours, named);
  }
  if (!options.colour_by.empty() && lower_case(options.colour_by) != "none") {
    const auto axis = static_cast<int>(find_name("property", options.colour_by, {"x", "y", "z"}));
    cloud.colours.clear();
    for (const glm::dvec3& position : cloud.positions) cloud.values.push_back(position[axis]);
  }
  return cloud;
}

}  // namespace epipole
