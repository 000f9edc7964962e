#include "base/file.h"

#include <cerrno>
#include <fstream>
#include <random>
#include <utility>

#include "base/fail.h"
#include "base/text.h"

namespace epipole {

namespace fs = std::filesystem;

namespace {

thread_local FileStates* logged_states = nullptr;

}  // namespace

FileState state_of(const fs::path& path) {
  std::error_code missing;
  return {fs::last_write_time(path, missing), fs::file_size(path, missing)};
}

FileLog::FileLog(FileStates& states) : outer_(std::exchange(logged_states, &states)) {}
FileLog::~FileLog() { logged_states = outer_; }

void check_regular_file(const fs::path& path) {
  if (path.empty()) fail("a file's name is empty");
  if (logged_states != nullptr) logged_states->try_emplace(path, state_of(path));
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) fail("{}", lower_case(error.message()));
  if (fs::is_directory(status)) fail("is a folder, not a file");
  if (!fs::is_regular_file(status)) fail("is not a regular file");
}

std::string read_file(const fs::path& path, std::size_t limit) {
  check_regular_file(path);
  std::error_code error;
  const std::size_t size = fs::file_size(path, error);
  if (error) fail("{}", lower_case(error.message()));
  if (size == 0) fail("the file is empty");
  check_limit(size, limit, "bytes");

  std::string bytes(size, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file.read(bytes.data(), static_cast<std::streamsize>(size))) {
    fail("cannot read: {}", system_error_text());
  }
  return bytes;
}

void write_file(const fs::path& path, std::string_view bytes) {
  write_file_in_pieces(path, [&] { return std::exchange(bytes, {}); });
}

void write_file_in_pieces(const fs::path& path, const std::function<std::string_view()>& next) {
  const fs::path temporary = temporary_beside(path);
  std::error_code ignored;
  std::ofstream file(temporary, std::ios::binary);
  try {
    for (std::string_view bytes; file && !(bytes = next()).empty();)
      file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  } catch (...) {
    fs::remove(temporary, ignored);
    throw;
  }
  if (file.is_open()) file.close();

  std::error_code error;
  if (file.fail()) {
    error.assign(errno, std::generic_category());
  } else {
    fs::rename(temporary, path, error);
    if (!error) return;
  }
  fs::remove(temporary, ignored);
  fail("cannot write: {}", lower_case(error.message()));
}

void check_output(const std::string& output, const std::vector<std::string>& inputs) {
  std::error_code ignored;
  for (const std::string& input : inputs) {
    if (fs::equivalent(input, output, ignored))
      fail<OptionError>("{} cannot be both an input and the output", output);
  }
  if (const fs::path folder = fs::path(output).parent_path();
      !folder.empty() && !fs::is_directory(folder, ignored))
    fail("{}: the folder {} does not exist", output, folder.string());
}

fs::path temporary_beside(const fs::path& path) {
  return path.parent_path() / fmt::format(".epipole-{:08x}.part", std::random_device{}());
}

std::string system_error_text() { return lower_case(std::generic_category().message(errno)); }

std::string extension_of(const fs::path& path) { return lower_case(path.extension().string()); }

}  // namespace epipole
