#include "base/fail.h"
#include "epipole/job.h"
#include "io/outputs.h"
#include "jobs/outputs/pieces.h"

namespace epipole {

std::string join(const std::string& output, bool force, const Warn& warn) {
  std::filesystem::path path = std::filesystem::path(output).lexically_normal();
  if (!path.has_filename()) path = path.parent_path();
  const std::optional<std::string> derived = Pieces::output_of(path);
  std::string name = derived.value_or(path);
  const std::vector<std::string> folders = Pieces::folders_of(name);
  if (derived ? std::ranges::count(folders, path.string()) == 0 : folders.empty())
    fail("{}: there are no pieces of it in {}", name, derived ? path.string() : name + ".parts");
  Pieces pieces(name, derived ? path.string() : folders.front());
  Outputs(force).claim(name, pieces.format().naming);
  pieces.warn_of_other_jobs(warn);
  pieces.join();
  pieces.remove();
  return name;
}

}  // namespace epipole
