#pragma once

#include <string>
#include <vector>

namespace epipole::ar {

/// Returns each picture's exposure time in seconds, from a list such as "2,0.5,1/8" or from a text
/// file. A line of the file has a time, alone or with a picture's name. Throws OptionError for a
/// bad list, and Error for a bad file.
std::vector<double> exposure_times(const std::string& list_or_file,
                                   const std::vector<std::string>& pictures);

}  // namespace epipole::ar
