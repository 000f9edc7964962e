#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace epipole::test {

/// A new folder, removed with the object.
class Folder {
 public:
  Folder();
  ~Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  [[nodiscard]] std::string path(const std::string& name = "") const { return root_ / name; }
  /// Returns the file's path.
  std::string write(const std::string& name, std::string_view bytes);
  /// Empty if there is no such file.
  [[nodiscard]] std::string read(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> names() const;

 private:
  std::filesystem::path root_;
};

}  // namespace epipole::test
