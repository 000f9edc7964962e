#pragma once

// These functions ask the program epipole-dicom what DICOM files hold.

#include <filesystem>
#include <functional>
#include <optional>
#include <span>

#include "io/volumes/samples.h"

namespace epipole::volumes {

/// Describes one picture of a DICOM file.
struct DicomSlice {
  std::filesystem::path file;
  /// The file has this many pictures, of which this is the one of that index.
  std::size_t frame_count = 1;
  std::size_t frame = 0;
  /// This is the same for all slices of a series, and means nothing else.
  std::size_t series = 0;
  int series_number = 0;
  double instance = 0;
  /// The size is that of one slice.
  SampleLayout layout{};
  /// These lead to the next column and the next row.
  glm::dvec3 across{1, 0, 0};
  glm::dvec3 down{0, 1, 0};
  /// This is the middle of the first pixel. If the file does not say, the slice's number gives it.
  glm::dvec3 position{0};
  bool is_placed = false;
  bool is_mosaic = false;
  /// A damaged file has only its series, which is 0 if that is lost too.
  bool is_damaged = false;
};

/// A disc keeps its pictures up to this many folders down: patient, study and series.
inline constexpr int dicom_depth = 4;

/// Returns up to `most` DICOM files in a folder and up to `depth` below it, in no order.
std::vector<std::filesystem::path> dicom_files_in(const std::filesystem::path& folder, int depth,
                                                  std::size_t most);

/// Describes all grey pictures in the files, and the files that are damaged. Throws Error.
std::vector<DicomSlice> describe_dicom(std::span<const std::filesystem::path> files);

/// Calls visit(index, stored numbers) for each of the slices, from several threads. Throws Error.
void read_dicom_pixels(std::span<const DicomSlice> slices,
                       const std::function<void(std::size_t, const char*)>& visit);

}  // namespace epipole::volumes
