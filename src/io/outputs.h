#pragma once

#include "platform/file.h"

namespace epipole {

enum class Naming : std::uint8_t {
  /// The user gave this very name.
  typed,
  /// Epipole made it up: a default, a numbered frame, a view or a companion file.
  derived,
};

/// Keeps a job from overwriting its user's files, by these rules:
///
/// - An input, or a file that an input refers to, is never replaced.
/// - A derived name replaces only a file that Epipole wrote, unless the job is forced.
///
/// A job makes one before it reads anything, as it learns of the inputs by a FileLog. Once they are
/// read, and before the long work, the job claims each name that it will write. All of that happens
/// on one thread.
class Outputs {
 public:
  explicit Outputs(bool force = false) : force_(force) {}

  /// Protects inputs that are read later, by another thread or by another program.
  void add_inputs(const std::vector<std::string>& paths);
  [[nodiscard]] const FileLog& inputs() const { return log_; }

  /// Throws Error unless a file can be made beside `path`.
  void check_folder(const std::string& path);
  /// Claims a file for writing. Throws OptionError if it is an input, and Error if it is to be kept
  /// or cannot be written.
  void claim(const std::string& path, Naming naming);
  /// Claims a file, and then writes and seals it.
  void write(const std::string& path, Naming naming, std::string_view bytes);

  /// Returns true if a derived name may be used.
  bool is_free(const std::string& path);
  /// Returns the first free name among `stem + ending`, `stem + "_render" + ending`, and so on.
  std::string free_name(std::string stem, const std::string& ending);

 private:
  bool is_input(const std::string& path);

  bool force_;
  FileLog log_;
  std::set<std::filesystem::path> writable_folders_;
  /// These are the inputs with their links resolved, and how many the log had when that was done.
  std::set<std::filesystem::path> real_inputs_;
  std::size_t resolved_count_ = 0;
};

/// Returns the naming for a job whose output has a fixed default, which later commands look for by
/// that name.
template <class Job>
Naming naming_of(const Job& job) {
  return job.output == Job{}.output ? Naming::derived : Naming::typed;
}

/// This is added to a default name for as long as the name is not free.
inline constexpr const char* alternative_suffix = "_render";

}  // namespace epipole
