#pragma once

#include <string>

namespace epipole::test {

/// Drops a file on the topmost window of an X display, by XDND, as a file manager does.
void drop_file(const std::string& display_name, const std::string& path);

}  // namespace epipole::test
