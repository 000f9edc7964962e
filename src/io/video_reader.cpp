#include "io/video_reader.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

#include "base/fail.h"
#include "base/file.h"
#include "base/text.h"

namespace epipole {
namespace {

std::vector<std::string> command_for(const std::string& path, const VideoReader::Options& options) {
  std::error_code ignored;
  std::vector<std::string> words{"ffmpeg", "-nostdin", "-v", "error"};
  const auto add = [&](std::initializer_list<std::string> more) {
    words.insert(words.end(), more);
  };
  if (std::filesystem::is_character_file(path, ignored)) {
    add({"-f", "v4l2", "-fflags", "nobuffer", "-i", std::filesystem::absolute(path)});
  } else {
    if (path.starts_with("/dev/") && !std::filesystem::exists(path, ignored))
      fail("there is no such camera; plug one in, or name another or a video file");
    check_regular_file(path);
    if (options.paced) add({"-re"});
    // Neither the name nor a playlist in the file may lead to the network.
    add({"-protocol_whitelist", "file", "-i", "file:" + path});
  }
  // Each picture in the PAM format states its own size.
  add({"-map", "0:V:0", "-vsync", "passthrough", "-vf",
       fmt::format("scale='min({},iw)':'min(ow/dar,8*ow)':flags=area", options.most_width), "-f",
       "image2pipe", "-c:v", "pam", "-pix_fmt", "rgba", "-threads", "1", "-"});
  return words;
}

int start(std::vector<std::string> words, int output, int complaints) {
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, complaints, STDERR_FILENO);
  // In a group of its own, Ctrl-C does not reach it and is not taken for its failure.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  pid_t process = 0;
  errno = posix_spawnp(&process, arguments[0], &actions, &attributes, arguments.data(), environ);
  const std::string cause = errno == 0 ? "" : system_error_text();
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  close(output);
  if (!cause.empty()) fail("cannot start the ffmpeg program ({}); install it", cause);
  return process;
}

}  // namespace

VideoReader::VideoReader(std::string path, const Options& options) : path_(std::move(path)) {
  within(path_, [&] {
    std::vector<std::string> words = command_for(path_, options);
    std::array<int, 2> ends{};
    if (!complaints_ || pipe2(ends.data(), O_CLOEXEC) != 0) fail("{}", system_error_text());
    frames_.reset(fdopen(ends[0], "r"));
    process_ = start(std::move(words), ends[1], fileno(complaints_.get()));
  });
}

VideoReader::~VideoReader() {
  cancel();
  waitpid(process_, nullptr, 0);
}

void VideoReader::cancel() const { kill(process_, SIGKILL); }

void VideoReader::check_ending() const {
  // It is not reaped, so that cancel() can never hit a stranger with the same number.
  siginfo_t ending{};
  waitid(P_PID, process_, &ending, WEXITED | WNOWAIT);
  if (ending.si_status == (ending.si_code == CLD_EXITED ? 0 : SIGKILL)) return;
  std::string text(1000, '\0');
  text.resize(std::max<ssize_t>(pread(fileno(complaints_.get()), text.data(), text.size(), 0), 0));
  std::string_view cause = split(trim(text), "\n").back();
  // ffmpeg begins its line with the input's name.
  if (const std::size_t at = cause.rfind(": "); at != std::string_view::npos)
    cause.remove_prefix(at + 2);
  fail("{}: ffmpeg cannot read video from it ({}); a camera must be free, and yours to use", path_,
       cause);
}

bool VideoReader::read(Image& frame) {
  glm::ivec2 size(0);
  if (std::fscanf(frames_.get(), "P7 WIDTH %d HEIGHT %d DEPTH 4 MAXVAL 255 TUPLTYPE %*s ENDHDR",
                  &size.x, &size.y) == 2 &&
      std::fgetc(frames_.get()) == '\n') {
    if (frame.size() != size) frame = Image(size);
    const std::size_t count = frame.pixels().size();
    if (std::fread(frame.row(0), sizeof(Rgba8), count, frames_.get()) == count) return true;
  }
  if (std::feof(frames_.get()) == 0) fail("{}: ffmpeg gives something other than pictures", path_);
  check_ending();
  return false;
}

}  // namespace epipole
