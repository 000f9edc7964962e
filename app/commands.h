#pragma once

#include <string>

#include "base/json.h"

namespace CLI {  // NOLINT(readability-identifier-naming): the library's name.
class App;
}

namespace epipole::app {

inline constexpr bool has_window = EPIPOLE_WINDOW != 0;
inline constexpr bool has_ar = EPIPOLE_AR != 0;

/// Adds a command that only says which CMake options this build was made without.
void add_absent_command(CLI::App& parent, const std::string& name, const std::string& options);

// Each adds a command that runs when the line has been parsed.
void add_render_command(CLI::App& program);
void add_join_command(CLI::App& program);
void add_repack_command(CLI::App& program);
void add_pitch_test_command(CLI::App& program);
void add_view_command(CLI::App& program);
void add_advise_command(CLI::App& program);
void add_ar_command(CLI::App& program);
void add_study_command(CLI::App& program);
void add_serve_command(CLI::App& program);
void add_record_command(CLI::App& program);
void add_keys_command(CLI::App& program);
void add_methods_command(CLI::App& program);
void add_displays_command(CLI::App& program);

void print_warning(const std::string& message);
void say_written(const std::vector<std::string>& outputs);
void print_json(const Json& object);

}  // namespace epipole::app
