#pragma once

// These are services of the operating system that a program around the library may need. The
// library itself changes no setting of the process, so a program calls these only if it wants them.
// They are provisional.

#include <cstdio>
#include <functional>
#include <string>

namespace epipole {

/// Installs signal handlers, so that the first SIGINT or SIGTERM only makes the returned function
/// true. A second signal ends the program.
std::function<bool()> stop_on_interrupt();

bool is_terminal(std::FILE* stream);

/// Tells the allocator to keep freed pictures for the next ones, as fresh pages are slow to touch.
void keep_freed_memory();

/// Sets an environment variable, unless it has a value already. Call it before any thread starts.
void set_default_variable(const char* name, const char* value);

/// Returns the user's folder for Epipole's caches, by the XDG Base Directory Specification. It is
/// empty if the user has no home.
std::string cache_folder();

/// The device of the first camera.
inline constexpr const char* first_camera = "/dev/video0";

/// Returns true if a path stands for a camera, even one that is not plugged in.
bool names_a_camera(const std::string& path);

}  // namespace epipole
