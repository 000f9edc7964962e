#pragma once

#include "base/text.h"
#include "epipole/job.h"
#include "io/outputs.h"

namespace epipole {

/// A turntable has this many frames unless the user says otherwise.
inline constexpr int turntable_frames = 36;
/// A wiggle shows this many views a second.
inline constexpr double wiggle_rate = 20;

/// Returns the name for a picture of the scene, without a suffix or an extension.
std::string stem_of(const SceneOptions& scene);

/// Returns the pattern that stands for exactly this name, whatever percent signs it has.
std::string literal_pattern(const std::string& name);

/// Works out the names of a job's files. See RenderJob::output.
class OutputNames {
 public:
  /// The kinds of file that a job can write. Each includes those before it.
  enum class Formats : std::uint8_t { pictures, videos, linear };

  /// Throws OptionError for a name that cannot hold the job.
  explicit OutputNames(const RenderJob& job, Formats formats = Formats::pictures);

  /// Claims the files of `frames` frames. Call it once the inputs are read. A default name that is
  /// not free is changed first. Throws as Outputs::claim() does.
  void claim(Outputs& outputs, std::size_t frames);
  /// Claims one frame's files again, just before they are written.
  void claim_frame(Outputs& outputs, std::size_t frame) const;

  [[nodiscard]] bool writes() const { return !extension_.empty(); }
  [[nodiscard]] bool is_numbered() const { return frame_digits_ >= 0; }
  [[nodiscard]] Naming naming() const {
    return is_default_ || is_numbered() || pictures_ > 1 ? Naming::derived : Naming::typed;
  }
  [[nodiscard]] bool is_video() const { return is_video_; }
  /// Returns true if all views go into one web page.
  [[nodiscard]] bool is_page() const { return is_page_; }
  /// Returns true if the files are OpenEXR, with linear colour and depth.
  [[nodiscard]] bool is_linear() const { return lower_case(extension_) == ".exr"; }
  [[nodiscard]] std::string name(std::size_t frame, int picture) const;
  /// Returns the name of the JSON file that describes a volume's slices.
  [[nodiscard]] std::string description() const;

 private:
  void name_after_input(const RenderJob& job, bool several);
  void check_format(const RenderJob& job, Formats formats) const;
  [[nodiscard]] bool are_free(Outputs& outputs, std::size_t frames) const;
  void parse(std::string_view pattern);

  std::string before_;
  /// The frame's number is padded to this many digits. It is -1 if the name has no number.
  int frame_digits_ = -1;
  std::string after_;
  int pictures_;
  /// The word for each of a frame's pictures in its file name.
  const char* kind_;
  std::string extension_;
  bool is_video_ = false;
  bool is_page_ = false;
  bool is_default_;
  bool has_description_;
};

/// Sets the frame count of a job whose user named none. It is all of a recording or an animation,
/// if that is asked for and the output can hold it; or 36 for a turntable; or else one.
void choose_frames(RenderJob& job);

}  // namespace epipole
