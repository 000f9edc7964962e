#include "display/mounted_panel.h"

#include <fmt/ranges.h>

#include "base/fail.h"
#include "platform/drives.h"

namespace epipole {

std::filesystem::path find_mounted_calibration() {
  const std::set<std::string> found = find_on_drives("LKG_calibration/visual.json");
  if (found.empty()) {
    fail(
        "no drive under {} has LKG_calibration/visual.json; plug in the panel's USB cable and "
        "mount its drive, or give that file to --display (a first-generation panel has no drive; "
        "see docs/using/panels.md)",
        fmt::join(mount_folders(), ", "));
  }
  if (found.size() > 1)
    fail("several panels are mounted; give one of these to --display: {}", fmt::join(found, ", "));
  return *found.begin();
}

}  // namespace epipole
