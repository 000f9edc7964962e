#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <vector>

namespace epipole {

/// `ffmpeg` or `ffprobe`, with a pipe to or from it. It is killed with the object.
class Ffmpeg {
 public:
  enum class Pipe : std::uint8_t { from_it, to_it };

  /// The program inherits the descriptor `shared`, if there is one. Throws Error with what to do.
  Ffmpeg(std::vector<std::string> words, Pipe pipe, int shared = -1);
  ~Ffmpeg();
  Ffmpeg(const Ffmpeg&) = delete;
  Ffmpeg& operator=(const Ffmpeg&) = delete;

  [[nodiscard]] std::FILE* output() const { return pipe_.get(); }
  /// False if it has ended.
  bool send(const void* bytes, std::size_t count);
  /// Any thread may call it.
  void cancel() const;
  /// Closes the pipe and waits. Gives the cause of its failure, or nothing if it succeeded or was
  /// cancelled.
  std::string finish();
  /// Its first complaints, which hold the cause; the later ones only follow from it. They need not
  /// have been fatal.
  [[nodiscard]] std::string complaint() const;

 private:
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  File pipe_{nullptr, std::fclose};
  File complaints_{std::tmpfile(), std::fclose};
  int process_ = 0;
};

/// The words that name a file as an input. Neither its name nor a playlist in it can lead to the
/// network.
std::vector<std::string> file_input(const std::string& path);

}  // namespace epipole
