#include "platform/cameras.h"

#include <filesystem>

namespace epipole {

bool names_a_camera(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::is_character_file(path, ignored) || path.starts_with("/dev/video");
}

std::vector<std::string> camera_input(const std::string& path) {
  return {"-f", "v4l2", "-fflags", "nobuffer", "-i", std::filesystem::absolute(path)};
}

}  // namespace epipole
