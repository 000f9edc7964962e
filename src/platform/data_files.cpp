#include "platform/data_files.h"

#include <cstdlib>

#include "base/text.h"

namespace epipole {

std::optional<std::filesystem::path> find_data_file(std::initializer_list<const char*> places) {
  std::error_code ignored;
  std::vector<std::filesystem::path> folders{
      std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path().parent_path() /
      "share"};
  // The XDG Base Directory Specification gives the default.
  const char* const listed = std::getenv("XDG_DATA_DIRS");
  for (const std::string_view folder :
       split(listed != nullptr && *listed != '\0' ? listed : "/usr/local/share:/usr/share", ":"))
    folders.emplace_back(folder);
  for (const std::filesystem::path& folder : folders) {
    for (const char* const place : places) {
      if (folder.is_absolute() && std::filesystem::is_regular_file(folder / place, ignored))
        return folder / place;
    }
  }
  return std::nullopt;
}

}  // namespace epipole
