#pragma once

#include <filesystem>
#include <string_view>

namespace epipole {

/// The name of the display whose calibration is on a mounted drive.
inline constexpr std::string_view mounted_panel = "looking-glass";

/// The one `LKG_calibration/visual.json` at the top of a drive. Drives are looked for where
/// desktops mount them, or in the folders that EPIPOLE_DRIVES lists. Throws Error with what to do.
std::filesystem::path find_mounted_calibration();

}  // namespace epipole
