#pragma once

// Each of these reads one format of volumes. Errors give the cause without the file's name, and no
// message quotes a field that may describe a patient.

#include <filesystem>

#include "scene/model/media_models.h"

namespace epipole::volumes {

Scan read_nifti(std::string_view bytes, const Warn& warn);
Scan read_mrc(std::string_view bytes);
Scan read_vti(std::string_view bytes, const Warn& warn);
Scan read_tiff_stack(std::string_view bytes, bool is_spacing_given, const Warn& warn);
/// Reads a folder that has a file for each slice, in the order of their names.
Scan read_tiff_slices(const std::filesystem::path& folder, bool is_spacing_given, const Warn& warn);
/// These two may name a file of data in `folder`.
Scan read_nrrd(std::string_view bytes, const std::filesystem::path& folder, const Warn& warn);
Scan read_meta_image(std::string_view bytes, const std::filesystem::path& folder, const Warn& warn);

/// `path` is a folder, or one file of the series.
Scan read_dicom(const std::filesystem::path& path, std::optional<int> series, const Warn& warn);
/// Returns whether a file is DICOM, or a folder or those within it hold any such.
bool holds_dicom(const std::filesystem::path& path);

/// Returns whether a TIFF file has three or more pages of one size, or a folder as many grey
/// slices.
bool is_tiff_stack(const std::filesystem::path& path);

}  // namespace epipole::volumes
