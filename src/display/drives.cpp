#include "display/drives.h"

#include <fmt/ranges.h>

#include <cstdlib>
#include <set>

#include "base/fail.h"
#include "base/text.h"

namespace epipole {
namespace {

namespace fs = std::filesystem;

// A drive is at most at /media/USER/LABEL. Panels' drives ignore letter case, so they need no
// listing.
void look_in(const fs::path& folder, int levels, std::set<std::string>& found) {
  std::error_code error;
  if (const fs::path file = fs::canonical(folder / "LKG_calibration" / "visual.json", error);
      !error) {
    found.insert(file.string());
    return;
  }
  if (levels == 0) return;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::end(entry);
       entry.increment(error))
    look_in(entry->path(), levels - 1, found);
}

}  // namespace

fs::path find_mounted_calibration() {
  const char* const given = std::getenv("EPIPOLE_DRIVES");
  const std::vector<std::string_view> folders =
      split(given != nullptr ? given : "/media:/run/media:/mnt", ":");
  std::set<std::string> found;
  for (const std::string_view folder : folders) {
    if (!folder.empty()) look_in(folder, 2, found);
  }
  if (found.empty()) {
    fail(
        "no drive under {} has LKG_calibration/visual.json; plug in the panel's USB cable and "
        "mount its drive, or give that file to --display (a first-generation panel has no drive; "
        "see docs/panels.md)",
        fmt::join(folders, ", "));
  }
  if (found.size() > 1)
    fail("several panels are mounted; give one of these to --display: {}", fmt::join(found, ", "));
  return *found.begin();
}

}  // namespace epipole
