#pragma once

#include "scene/model/media_models.h"

namespace epipole {

/// These say whether an input is a volume, or splats in any format but glTF. They go by its name,
/// and by its start where the name leaves that open. A folder may be either.
bool names_a_volume(const std::string& input);
bool names_splats(const std::string& input);
inline bool names_a_medium(const std::string& input) {
  return names_splats(input) || names_a_volume(input);
}

/// Reads such an input. Errors give the cause without its name.
ModelData import_medium(const std::string& input, const MediaOptions& options, const Warn& warn);

/// Gives a scan the look that the options name, and reads their file if they name one. Throws
/// OptionError or Error.
ModelData model_of(Scan scan, const MediaOptions& options, const Warn& warn);

}  // namespace epipole
