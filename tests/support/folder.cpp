#include "support/folder.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <random>
#include <sstream>

namespace epipole::test {

namespace fs = std::filesystem;

Folder::Folder()
    : root_(fs::temp_directory_path() / fmt::format("epipole-test-{:x}", std::random_device{}())) {
  fs::create_directory(root_);
}

Folder::~Folder() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

std::string Folder::write(const std::string& name, std::string_view bytes) {
  std::ofstream(root_ / name, std::ios::binary) << bytes;
  return path(name);
}

std::vector<std::string> Folder::names() const {
  std::vector<std::string> result;
  for (const auto& entry : fs::directory_iterator(root_)) result.push_back(entry.path().filename());
  std::ranges::sort(result);
  return result;
}

std::string Folder::read(const std::string& name) const {
  return (std::ostringstream() << std::ifstream(root_ / name, std::ios::binary).rdbuf()).str();
}

}  // namespace epipole::test
