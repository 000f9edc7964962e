#pragma once

#include <fmt/format.h>

#include "support/compare.h"
#include "support/support.h"

namespace epipole::test {

inline const std::array<glm::dvec3, 4> tetrahedron{
    {{0, 0, 0}, {1.25, 0, 0}, {0, 1.5, 0}, {0, 0, 0.75}}};
inline const std::array<glm::ivec3, 4> tetrahedron_faces{
    {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}};

inline std::string point_line(std::string_view before, const glm::dvec3& p) {
  return fmt::format("{}{} {} {}\n", before, p.x, p.y, p.z);
}

inline std::string obj(const glm::dvec3& offset = {}, double scale = 1) {
  std::string text;
  for (const auto& corner : tetrahedron) text += point_line("v ", corner * scale + offset);
  for (const auto& face : tetrahedron_faces) text += point_line("f ", face + 1);
  return text;
}

class MeshFiles : public testing::Test {
 protected:
  Frame load(const std::string& name, const std::string& bytes) {
    return frame_of_file(folder.write(name, bytes), &warnings);
  }
  Image picture(const std::string& name, const std::string& bytes) {
    return render(load(name, bytes), Display("monitor", {{"size", "64x64"}}));
  }
  double likeness(const std::string& name, const std::string& bytes) {
    return reference::psnr(picture("plain.obj", obj()), picture(name, bytes));
  }
  std::string refusal(const std::string& name, const std::string& bytes) {
    return error_of([&] { load(name, bytes); });
  }

  Folder folder;
  std::vector<std::string> warnings;
};

}  // namespace epipole::test
