#include "io/fbx/visibility.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/text.h"

namespace epipole::fbx {
namespace {

/// Holds one node of the file's hierarchy.
struct Node {
  const Record* model = nullptr;
  const Record* attribute = nullptr;
  // The children are in the file's order, which is that of the levels of detail.
  std::vector<std::int64_t> children{};
  std::vector<const Record*> geometry_connections{};
};

std::map<std::int64_t, Node> nodes_of(const Record& file) {
  std::map<std::int64_t, const Record*> objects;
  for (const Record& object : file.child("Objects").children) objects[object.value(0).id] = &object;
  std::map<std::int64_t, Node> nodes;
  for (const Record& connection : file.child("Connections").children) {
    const auto child = objects.find(connection.value(1).id);
    if (connection.value(0).text != "OO" || child == objects.end()) continue;
    const auto& [id, object] = *child;
    Node& parent = nodes[connection.value(2).id];
    if (object->name == "NodeAttribute") parent.attribute = object;
    if (object->name == "Geometry") parent.geometry_connections.push_back(&connection);
    if (object->name != "Model") continue;
    parent.children.push_back(id);
    nodes[id].model = object;
  }
  return nodes;
}

// Returns the first level of detail that the group does not hide.
std::size_t shown_level(const Node& group) {
  constexpr double hidden = 2;
  std::size_t level = 0;
  while (group.attribute != nullptr && level + 1 < group.children.size() &&
         group.attribute->number(fmt::format("DisplayLevels|Level{}", level), 0) == hidden)
    ++level;
  return level;
}

// Knows a coarser level or a collision shape by Unity's and Unreal's conventions: "rock_LOD1"
// beside "rock_LOD0", and "UCX_rock".
bool is_stand_in(const std::string& name, const std::set<std::string>& siblings) {
  const std::size_t digits = name.find_last_not_of("0123456789") + 1;
  const std::string stem = name.substr(0, digits);
  if (stem.ends_with("lod") && name.find_first_not_of('0', digits) != std::string::npos)
    return siblings.contains(stem + std::string(name.size() - digits, '0'));
  return siblings.size() > 1 &&
         std::ranges::any_of(std::array{"ucx_", "ubx_", "usp_", "ucp_"},
                             [&](const char* start) { return name.starts_with(start); });
}

}  // namespace

std::vector<const Record*> find_hidden_geometry(const Record& file) {
  std::map<std::int64_t, Node> nodes = nodes_of(file);
  struct Visit {
    std::int64_t id;
    bool is_visible = true;
    bool is_left_out = false;
  };
  std::vector<const Record*> hidden;
  std::set<std::int64_t> seen{0};
  for (std::vector<Visit> open{{0}}; !open.empty();) {
    const Visit visit = open.back();
    open.pop_back();
    const Node& node = nodes[visit.id];
    if (!visit.is_visible || visit.is_left_out)
      std::ranges::copy(node.geometry_connections, std::back_inserter(hidden));

    const bool is_group = node.model != nullptr && node.model->value(2).text == "LodGroup";
    const std::size_t level = is_group ? shown_level(node) : 0;
    std::set<std::string> names;
    for (const std::int64_t id : node.children)
      names.insert(lower_case(nodes[id].model->object_name()));
    for (std::size_t i = 0; i < node.children.size(); ++i) {
      if (!seen.insert(node.children[i]).second) continue;
      const Record& child = *nodes[node.children[i]].model;
      // A group switches its levels' visibility by the distance to the author's camera.
      const bool shows =
          is_group || (child.number("Visibility", 1) > 0 && child.number("Show", 1) > 0);
      const bool is_spare =
          is_group ? i != level : is_stand_in(lower_case(child.object_name()), names);
      open.push_back({node.children[i],
                      shows && (visit.is_visible || child.number("Visibility Inheritance", 1) == 0),
                      visit.is_left_out || is_spare});
    }
  }
  return hidden;
}

}  // namespace epipole::fbx
