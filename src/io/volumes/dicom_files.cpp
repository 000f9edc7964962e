#include "io/volumes/dicom_files.h"

#include <map>

#include "base/fail.h"
#include "base/json.h"
#include "base/parallel.h"
#include "io/volumes/readers.h"
#include "platform/file.h"
#include "platform/process/child_process.h"
#include "platform/shared_library.h"

namespace epipole::volumes {
namespace {

namespace fs = std::filesystem;

/// Runs epipole-dicom on some files.
class DicomProgram {
 public:
  DicomProgram(const char* command, std::span<const fs::path> files) {
    std::vector<std::string> words{program_beside_library("epipole-dicom"), command};
    words.insert(words.end(), files.begin(), files.end());
    try {
      process_.emplace(std::move(words), ChildProcess::Pipe::from_it);
    } catch (const Error& error) {
      fail("DICOM needs the program epipole-dicom, which is installed beside epipole ({})",
           error.what());
    }
  }

  /// Reads what the program writes of `file`. Throws Error if it ends first.
  void read(std::string& bytes, const fs::path& file) {
    if (std::fread(bytes.data(), 1, bytes.size(), process_->output()) == bytes.size()) return;
    check_start();
    fail("{} is damaged or cut short, or has a compression that GDCM lacks",
         file.filename().string());
  }
  /// Returns nothing if the program ends first.
  std::optional<std::string> read_line() {
    std::string line;
    for (int letter = 0; (letter = std::fgetc(process_->output())) != '\n';
         line += static_cast<char>(letter)) {
      if (letter != EOF) continue;
      check_start();
      return std::nullopt;
    }
    return line;
  }

 private:
  void check_start() {
    process_->wait();
    if (process_->errors(400).find("shared libraries") != std::string::npos)
      fail("DICOM needs the library GDCM; on Debian, install libgdcm-dev");
  }

  std::optional<ChildProcess> process_;
};

// Gives the files in a few parts, on any threads. Starting the program takes a while.
void for_each_part(std::span<const fs::path> files,
                   const std::function<void(std::span<const fs::path>)>& visit) {
  const std::size_t size = std::clamp<std::size_t>((files.size() + 3) / 4, 16, 500);
  parallel_for((files.size() + size - 1) / size, [&](std::size_t i) {
    visit(files.subspan(i * size, std::min(size, files.size() - i * size)));
  });
}

double first_of(const Json& numbers, double usual) {
  return numbers.empty() ? usual : numbers[0].get<double>();
}

void add_slices(const fs::path& file, const Json& facts, std::vector<DicomSlice>& slices) {
  if (facts.contains("is_damaged"))
    slices.push_back(
        {.file = file, .series = facts.value("series", std::size_t{0}), .is_damaged = true});
  if (!facts.contains("frames")) return;
  const std::size_t count = facts["size"][2];
  check_limit(count, limits::voxel_side, "frames in a file");
  const bool has_each = facts["frames"].size() >= count;
  for (std::size_t i = 0; i < count; ++i) {
    const Json& own = facts["frames"][has_each ? i : 0];
    DicomSlice slice{
        file,
        count,
        i,
        facts["series"],
        static_cast<int>(std::clamp(first_of(facts["number"], 0), -1e9, 1e9)),
        first_of(facts["instance"], 0),
        {.size = glm::dvec3(facts["size"][0].get<double>(), facts["size"][1].get<double>(), 1),
         .type = sample_type_of(facts["type"].get<std::string>()),
         .slope = first_of(own["slope"], 1),
         .intercept = first_of(own["intercept"], 0)}};
    const auto vector_at = [](const std::vector<double>& numbers, std::size_t at) {
      return glm::dvec3(numbers[at], numbers[at + 1], numbers[at + 2]);
    };
    slice.is_mosaic = facts["is_mosaic"];
    slice.is_placed = own["orientation"].size() == 6 && own["position"].size() == 3;
    if (slice.is_placed)
      std::tie(slice.across, slice.down, slice.position) =
          std::tuple(vector_at(own["orientation"], 0), vector_at(own["orientation"], 3),
                     vector_at(own["position"], 0));
    const double gap = first_of(facts["gap"], first_of(facts["thickness"], 1));
    const double number =
        static_cast<double>(i) + (slice.is_placed || count > 1 ? 0 : slice.instance);
    if (!has_each || !slice.is_placed)
      slice.position += glm::cross(slice.across, slice.down) *
                        (facts["offsets"].size() == count
                             ? facts["offsets"][i].get<double>() - first_of(facts["offsets"], 0)
                             : gap * number);
    // The gap between rows comes first.
    if (own["spacing"].size() == 2) {
      slice.down *= own["spacing"][0].get<double>();
      slice.across *= own["spacing"][1].get<double>();
    }
    slices.push_back(std::move(slice));
  }
}

bool is_dicom_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) &&
         (extension_of(path) == ".dcm" || peek_file(path, 128, 4) == "DICM");
}

}  // namespace

std::vector<fs::path> dicom_files_in(const fs::path& folder, int depth, std::size_t most) {
  std::vector<fs::path> found;
  for (const fs::path& path : files_in(folder)) {
    if (found.size() >= most) break;
    if (path.filename().string().starts_with('.')) continue;
    if (std::error_code ignored; depth > 0 && fs::is_directory(fs::symlink_status(path, ignored))) {
      std::ranges::copy(dicom_files_in(path, depth - 1, most - found.size()),
                        std::back_inserter(found));
    } else if (is_dicom_file(path)) {
      found.push_back(path);
    }
  }
  return found;
}

bool holds_dicom(const fs::path& path) {
  return is_dicom_file(path) || !dicom_files_in(path, dicom_depth, 1).empty();
}

std::vector<DicomSlice> describe_dicom(std::span<const fs::path> files) {
  std::vector<std::vector<DicomSlice>> of_file(files.size());
  for_each_part(files, [&](std::span<const fs::path> part) {
    std::optional<DicomProgram> program;
    for (const fs::path& file : part) {
      if (!program) program.emplace("describe", part.subspan(&file - part.data()));
      const std::optional<std::string> line = program->read_line();
      if (!line) program.reset();
      add_slices(file, line ? parse_json_object(*line) : Json{{"is_damaged", true}},
                 of_file[&file - files.data()]);
    }
  });
  std::vector<DicomSlice> slices;
  for (std::vector<DicomSlice>& own : of_file) std::ranges::move(own, std::back_inserter(slices));
  return slices;
}

void read_dicom_pixels(std::span<const DicomSlice> slices,
                       const std::function<void(std::size_t, const char*)>& visit) {
  std::map<fs::path, std::vector<std::size_t>> of_file;
  for (std::size_t i = 0; i < slices.size(); ++i) of_file[slices[i].file].push_back(i);
  std::vector<fs::path> files;
  files.reserve(of_file.size());
  for (const auto& [file, numbers] : of_file) files.push_back(file);
  for_each_part(files, [&](std::span<const fs::path> part) {
    DicomProgram program("pixels", part);
    for (const fs::path& file : part) {
      const std::vector<std::size_t>& numbers = of_file.at(file);
      const DicomSlice& first = slices[numbers[0]];
      std::string bytes(static_cast<std::size_t>(first.layout.size.x * first.layout.size.y) *
                            size_of(first.layout.type),
                        '\0');
      for (std::size_t frame = 0; frame < first.frame_count; ++frame) {
        program.read(bytes, file);
        for (const std::size_t i : numbers) {
          if (slices[i].frame == frame) visit(i, bytes.data());
        }
      }
    }
  });
}

}  // namespace epipole::volumes
