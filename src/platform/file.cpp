#include "platform/file.h"

#include <cerrno>
#include <fstream>

#include "base/fail.h"
#include "base/text.h"

namespace epipole {

namespace fs = std::filesystem;

namespace {

thread_local std::vector<FileLog*> open_logs;

}  // namespace

FileState state_of(const fs::path& path) {
  std::error_code missing;
  return {fs::last_write_time(path, missing), fs::file_size(path, missing)};
}

FileLog::FileLog() { open_logs.push_back(this); }
FileLog::~FileLog() { std::erase(open_logs, this); }

void FileLog::note_reference(const fs::path& path) {
  for (FileLog* const log : open_logs) log->all_.insert(path);
}

void FileLog::note_read(const fs::path& path) {
  note_reference(path);
  for (FileLog* const log : open_logs) {
    if (log->read_.insert(path).second) log->reads_.emplace_back(path, state_of(path));
  }
}

void check_regular_file(const fs::path& path) {
  if (path.empty()) fail("a file's name is empty");
  FileLog::note_read(path);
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

std::string peek_file(const fs::path& path, std::streamoff offset, std::size_t count) {
  // Opening a pipe would block.
  if (std::error_code ignored; !fs::is_regular_file(path, ignored)) return {};
  std::ifstream file(path, std::ios::binary);
  std::string bytes(count, '\0');
  file.seekg(offset, offset < 0 ? std::ios::end : std::ios::beg)
      .read(bytes.data(), std::ssize(bytes));
  bytes.resize(file.gcount());
  return bytes;
}

std::vector<fs::path> files_in(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::end(entry);
       entry.increment(error))
    files.push_back(entry->path());
  return files;
}

fs::path folder_of(const fs::path& path) {
  return path.has_parent_path() ? path.parent_path() : ".";
}

std::string system_error_text() { return lower_case(std::generic_category().message(errno)); }

std::string extension_of(const fs::path& path) { return lower_case(path.extension().string()); }

}  // namespace epipole
