#include "platform/drives.h"

#include "base/text.h"
#include "platform/environment.h"
#include "platform/file.h"

namespace epipole {
namespace {

// Removable drives ignore letter case, so the file needs no listing.
void look_in(const std::filesystem::path& folder, const std::filesystem::path& file, int levels,
             std::set<std::string>& found) {
  std::error_code error;
  if (const auto path = std::filesystem::canonical(folder / file, error); !error) {
    found.insert(path.string());
    return;
  }
  if (levels == 0) return;
  for (const auto& entry : files_in(folder)) look_in(entry, file, levels - 1, found);
}

}  // namespace

std::vector<std::string> mount_folders() {
  const std::string list =
      environment_variable("EPIPOLE_DRIVES").value_or("/media:/run/media:/mnt");
  const std::vector<std::string_view> folders = split(list, ":");
  return {folders.begin(), folders.end()};
}

std::set<std::string> find_on_drives(const std::filesystem::path& file) {
  // The deepest place for a drive is /media/USER/LABEL.
  constexpr int levels = 2;
  std::set<std::string> found;
  for (const std::string& folder : mount_folders()) {
    if (!folder.empty()) look_in(folder, file, levels, found);
  }
  return found;
}

}  // namespace epipole
