#pragma once

#include <filesystem>
#include <string_view>

namespace epipole {

/// This names the display whose calibration is on a mounted drive.
inline constexpr std::string_view mounted_panel = "looking-glass";

/// Finds the one `LKG_calibration/visual.json` at the top of a drive. Drives are looked for where
/// desktops mount them, or in the folders that EPIPOLE_DRIVES lists. If there is none, or several,
/// it throws an Error that says what to do.
std::filesystem::path find_mounted_calibration();

}  // namespace epipole
