#pragma once

// These functions let Epipole know its own files, and the job that drew a frame. See
// docs/formats.md.

#include <filesystem>
#include <optional>
#include <string>

#include "platform/pending_file.h"

namespace epipole {

/// Ends a file with a checksum of its bytes, in a comment of the format that `name` has. An editor
/// or a converter drops the checksum or makes it wrong. Formats that always need a typed name get
/// none, nor does PNG, which is known by its layout.
void seal(PendingFile& file, const std::filesystem::path& name);

/// Writes a whole file and seals it. Errors name the file.
void write_sealed(const std::filesystem::path& path, std::string_view bytes);

/// Returns true if Epipole wrote this file, and nothing has edited it since.
bool is_own_file(const std::filesystem::path& path);

/// Returns the text by which a picture states its job, within its first 128 bytes.
std::string job_text(const std::string& job_id);

/// Adds a job's identity to one of our PNG or JPEG files. An empty one adds nothing.
std::string with_job_id(std::string picture, const std::string& job_id);

/// Returns the job's identity in a whole PNG, JPEG or EXR file. It is empty if the file states
/// none, and nothing is returned if the file is missing or cut short.
std::optional<std::string> job_id_of(const std::filesystem::path& path);

}  // namespace epipole
