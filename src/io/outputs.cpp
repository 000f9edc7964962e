#include "io/outputs.h"

#include "base/fail.h"
#include "io/provenance.h"

namespace epipole {
namespace {

namespace fs = std::filesystem;

fs::path real_path(const fs::path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

// A link that leads nowhere counts too.
bool is_taken(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

}  // namespace

void Outputs::add_inputs(const std::vector<std::string>& paths) {
  for (const std::string& path : paths) {
    if (!path.empty()) FileLog::note_reference(path);
  }
}

bool Outputs::is_input(const std::string& path) {
  if (std::exchange(resolved_count_, log_.all().size()) != log_.all().size()) {
    for (const fs::path& input : log_.all()) real_inputs_.insert(real_path(input));
    real_inputs_.erase(fs::path());
  }
  if (real_inputs_.contains(real_path(path))) return true;
  // A disk that ignores letter case, or a second mount, gives one file two real paths.
  return is_taken(path) && std::ranges::any_of(real_inputs_, [&](const fs::path& input) {
           std::error_code ignored;
           return fs::equivalent(input, path, ignored);
         });
}

void Outputs::check_folder(const std::string& path) {
  const fs::path folder = folder_of(path);
  if (writable_folders_.contains(folder)) return;
  if (std::error_code ignored; !fs::is_directory(folder, ignored))
    fail("{}: the folder {} does not exist", path, folder.string());
  // Only trying tells, as permissions do not show a disk that is read-only.
  within(path, [&] { const PendingFile trial(folder / ".epipole-trial"); });
  remove_abandoned_files(folder);
  writable_folders_.insert(folder);
}

void Outputs::claim(const std::string& path, Naming naming) {
  check_folder(path);
  if (!is_taken(path)) return;
  if (is_input(path))
    fail<OptionError>("{} cannot be both an input and the output; name another output", path);
  if (naming == Naming::derived && !is_free(path))
    fail(
        "{} is there already, and the job would replace a file that is not as Epipole wrote it; "
        "move it, "
        "name another output, or add --force",
        path);
  within(path, [&] { const PendingFile trial(path); });
}

void Outputs::write(const std::string& path, Naming naming, std::string_view bytes) {
  claim(path, naming);
  write_sealed(path, bytes);
}

// A missing texture's name is not free either, as the picture would become the texture.
bool Outputs::is_free(const std::string& path) {
  return !is_input(path) &&
         (!is_taken(path) || force_ || within(path, [&] { return is_own_file(path); }));
}

std::string Outputs::free_name(std::string stem, const std::string& ending) {
  while (!is_free(stem + ending)) stem += alternative_suffix;
  return stem + ending;
}

}  // namespace epipole
