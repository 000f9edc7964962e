#pragma once

#include "epipole/error.h"
#include "io/outputs.h"
#include "io/video/video_writer.h"
#include "platform/file_lock.h"

namespace epipole {

/// Describes the file that a job's pieces are to become. It is stored in `pieces.json`.
struct PieceFormat {
  /// The job's identity, from identify_job(). The pieces of release 0.1 have none.
  std::string job_id{};
  std::size_t count = 0;
  /// The size of the whole picture, or of a video's frame.
  glm::ivec2 size{0};
  /// A video's frames a second. It is 0 for a picture.
  double frame_rate = 0;
  VideoLayout layout{};
  bool has_alpha = false;
  int pixels_in_metre = 0;
  /// Says how the first run got the output's name.
  Naming naming = Naming::typed;
  /// The file whose sound a video takes, or empty.
  std::string sound_file{};

  [[nodiscard]] std::unique_ptr<VideoWriter> open_video(const std::string& output) const;
};

/// Keeps the frames of a video or the bands of a picture as PNG files in a folder beside it. They
/// outlast a failure, and several processes may write them. Each job has its own folder: the first
/// takes OUTPUT.parts, and any other OUTPUT.ID.parts. Errors name the file at fault.
class Pieces {
 public:
  /// Opens the folder that this job has, or makes one.
  Pieces(std::string output, PieceFormat format);
  /// Opens one of folders_of(output).
  Pieces(std::string output, std::string folder);

  /// Returns the folders of all jobs for this output, starting with the job that ran last.
  static std::vector<std::string> folders_of(const std::string& output);
  /// Returns the output that a folder of pieces is for, or nothing if it is not named like one.
  static std::optional<std::string> output_of(const std::filesystem::path& folder);

  [[nodiscard]] const PieceFormat& format() const { return format_; }
  [[nodiscard]] const std::string& folder() const { return folder_; }
  [[nodiscard]] std::string file(std::size_t index) const;
  /// Returns true if this piece is there, is whole, and belongs to this job.
  [[nodiscard]] bool has(std::size_t index) const;

  /// Names the other jobs that have left pieces for the same output.
  void warn_of_other_jobs(const Warn& warn) const;

  /// Joins the pieces into the output file.
  void join() const;
  /// Removes this job's files, unless another process is still at work on them.
  void remove();

 private:
  /// Takes the folder if it is this job's or nobody's.
  bool take(const std::string& folder);
  void hold();
  [[nodiscard]] std::string description() const { return folder_ + "/pieces.json"; }

  std::string output_;
  std::string folder_;
  PieceFormat format_;
  /// Every process that uses the folder holds a shared lock on its description.
  FileLock lock_;
};

/// Larger pictures are never held whole, if they can be written band by band.
inline constexpr std::size_t max_unbanded_pixels = 100'000'000;

}  // namespace epipole
