#include "io/media_file.h"

#include "base/fail.h"
#include "base/text.h"
#include "io/gzip.h"
#include "io/splats/readers.h"
#include "io/volumes/readers.h"
#include "io/volumes/transfer_file.h"
#include "platform/file.h"

namespace epipole {
namespace {

bool names_a_map(const std::string& format) {
  return is_among(format, {".mrc", ".map", ".ccp4", ".rec"});
}

std::filesystem::path index_of_sog(const std::filesystem::path& path) {
  return path.filename() == "meta.json" ? path : path / "meta.json";
}

Scan read_scan(const std::filesystem::path& path, const MediaOptions& options, const Warn& warn) {
  using namespace volumes;
  const std::string format = format_of(path);
  if (options.series && !holds_dicom(path))
    report(warn, "--series is unused, as this is not DICOM");
  const auto bytes = [&] {
    return extension_of(path) == ".gz" ? read_gzip_file(path) : read_file(path);
  };
  if (format == ".nii") return read_nifti(bytes(), warn);
  if (is_among(format, {".nrrd", ".nhdr"})) return read_nrrd(bytes(), folder_of(path), warn);
  if (is_among(format, {".mha", ".mhd"})) return read_meta_image(bytes(), folder_of(path), warn);
  if (names_a_map(format)) return read_mrc(bytes());
  if (format == ".vti") return read_vti(bytes(), warn);
  if (is_among(format, {".tif", ".tiff"}))
    return read_tiff_stack(bytes(), options.spacing.has_value(), warn);
  if (!holds_dicom(path) && is_tiff_stack(path))
    return read_tiff_slices(path, options.spacing.has_value(), warn);
  return read_dicom(path, options.series, warn);
}

Splats read_capture(const std::filesystem::path& path, const Warn& warn) {
  using namespace splats;
  const std::string format = extension_of(path);
  if (format == ".ply") return read_ply(read_file(path), warn);
  if (format == ".splat") return read_plain(read_file(path));
  if (format == ".spz") return read_spz(read_gzip_file(path));
  return read_sog(format == ".sog" ? path : index_of_sog(path));
}

}  // namespace

bool names_a_volume(const std::string& input) {
  const std::string format = format_of(input);
  if (names_a_map(format) ||
      is_among(format, {".nii", ".nrrd", ".nhdr", ".mha", ".mhd", ".vti", ".dcm"}))
    return true;
  if (is_among(format, {".tif", ".tiff"})) return volumes::is_tiff_stack(input);
  std::error_code ignored;
  return volumes::holds_dicom(input) ||
         (std::filesystem::is_directory(input, ignored) && volumes::is_tiff_stack(input));
}

bool names_splats(const std::string& input) {
  const std::string format = extension_of(input);
  const auto start_of = [](const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored) ? peek_file(path, 0, 16'384) : "";
  };
  if (format == ".ply") return splats::declares_splats(start_of(input));
  return is_among(format, {".splat", ".spz", ".sog"}) ||
         start_of(index_of_sog(input)).find("\"means\"") != std::string::npos;
}

ModelData import_medium(const std::string& input, const MediaOptions& options, const Warn& warn) {
  if (!names_splats(input)) {
    ModelData data = model_of(read_scan(input, options, warn), options, warn);
    // The other formats seldom state a unit.
    const std::string format = format_of(input);
    if (format == ".nii" || volumes::holds_dicom(input)) data.annotations.unit = "mm";
    if (names_a_map(format)) data.annotations.unit = "\u00C5";
    return data;
  }
  // SPZ has right, up and back; the others have right, down and forward; glTF has left, up and
  // forward.
  const double y = extension_of(input) == ".spz" ? 1 : -1;
  return model_of(read_capture(input, warn), {-1, 0, 0, 0, y, 0, 0, 0, -y}, options);
}

ModelData model_of(Scan scan, const MediaOptions& options, const Warn& warn) {
  const std::filesystem::path file = options.transfer;
  const bool is_name = !file.has_extension() && !file.has_parent_path();
  if (is_name && !file.empty()) find_name("transfer function", options.transfer, transfer_names());
  return model_of(std::move(scan), options,
                  is_name ? std::vector<TransferPoint>() : volumes::read_transfer_file(file), warn);
}

}  // namespace epipole
