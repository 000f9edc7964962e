// NRRD and MetaImage both have lines of keys and values, and then the voxels or their file's name.

#include <map>

#include "base/fail.h"
#include "base/text.h"
#include "io/gzip.h"
#include "io/meshes/materials.h"
#include "io/volumes/readers.h"
#include "io/volumes/samples.h"
#include "platform/file.h"

namespace epipole::volumes {
namespace {

/// Holds a header's fields. Keys are in lower case, without spaces.
class Fields {
 public:
  /// Removes the header from `bytes`. It ends after the key `last`, or else at an empty line.
  Fields(std::string_view& bytes, char separator, std::string_view last) {
    refuse_utf16(bytes);
    for (bytes = without_utf8_mark(bytes);
         !bytes.empty() && !values_.contains(std::string(last));) {
      const std::string_view line = trim(bytes.substr(0, bytes.find('\n')));
      bytes.remove_prefix(std::min(bytes.find('\n'), bytes.size() - 1) + 1);
      if (line.empty() && last.empty() && !values_.empty()) return;
      const std::size_t middle = line.find(separator);
      if (middle == 0 || middle == std::string_view::npos || line.starts_with('#') ||
          line.substr(middle).starts_with(":="))
        continue;
      std::string key = lower_case(trim(line.substr(0, middle)));
      std::erase(key, ' ');
      values_[key] = trim(line.substr(middle + 1));
    }
  }

  /// Returns the value of the first of the keys that it has, or "".
  [[nodiscard]] std::string text(std::initializer_list<const char*> keys) const {
    const auto* const found =
        std::ranges::find_if(keys, [&](const char* key) { return values_.contains(key); });
    return found == keys.end() ? "" : values_.at(*found);
  }
  [[nodiscard]] std::string word(const char* key) const { return lower_case(text({key})); }
  /// Returns at least `count` numbers. Throws Error if there are fewer, unless there are none and
  /// there are `usual` ones.
  [[nodiscard]] std::vector<double> numbers(std::initializer_list<const char*> keys,
                                            std::size_t count,
                                            const std::vector<double>& usual = {}) const {
    return text(keys).empty() && !usual.empty()
               ? usual
               : numbers_in(text(keys), count, fmt::format("its header's {}", *keys.begin()));
  }

 private:
  std::map<std::string, std::string> values_;
};

glm::dvec3 three_of(const std::vector<double>& numbers, std::size_t first = 0) {
  return {numbers[first], numbers[first + 1], numbers[first + 2]};
}

std::string read_data_file(const std::filesystem::path& folder, const std::string& name) {
  if (name.starts_with("LIST") || name.find('%') != std::string::npos)
    fail("its slices are in several files, which is not read");
  return within("its file of data", [&] { return read_file(find_companion(folder, name)); });
}

// A skip of -1 says that the voxels end the file.
VoxelGrid grid_after(std::string_view bytes, double skip, bool is_packed,
                     const SampleLayout& layout) {
  check_range(skip, -1, 1e9, "the number of bytes to skip");
  const auto first = static_cast<std::size_t>(std::max(skip, 0.0));
  if (is_packed)
    return grid_of(
        std::string_view(inflate_bytes(bytes, first + layout.byte_count())).substr(first), layout);
  return grid_of(bytes.substr(skip < 0 ? bytes.size() - std::min(layout.byte_count(), bytes.size())
                                       : std::min(first, bytes.size())),
                 layout);
}

// Returns the signs that turn a NRRD's space into left, posterior and superior.
glm::dvec3 signs_of_space(const std::string& space, const Warn& warn) {
  if (space.starts_with("ras") || space.starts_with("right-anterior")) return {-1, -1, 1};
  if (space.starts_with("las") || space.starts_with("left-anterior")) return {1, -1, 1};
  if (!space.starts_with("lps") && !space.starts_with("left-posterior"))
    warn_of_no_orientation(warn);
  return glm::dvec3(1);
}

}  // namespace

Scan read_nrrd(std::string_view bytes, const std::filesystem::path& folder, const Warn& warn) {
  if (lower_case(trim(without_utf8_mark(bytes.substr(0, 64))).substr(0, 4)) != "nrrd")
    fail("this is not a NRRD file");
  const Fields fields(bytes, ':', "");
  const std::vector<double> sizes = fields.numbers({"sizes"}, 3);
  std::string directions = fields.word("spacedirections");
  // A list or a vector may take the first axis, and a time or a list the last.
  const std::size_t first =
      sizes.size() > 3 && (directions.starts_with("none") || (directions.empty() && sizes[0] <= 4))
          ? 1
          : 0;
  const SampleLayout layout{three_of(sizes, first), sample_type_of(fields.word("type")),
                            fields.word("endian") == "big", first > 0 ? sizes[0] : 1};
  if (sizes.size() > 3) warn_of_further_volumes(sizes[first > 0 ? 0 : 3], warn);

  const std::string name = fields.text({"datafile"});
  const std::string apart = name.empty() ? "" : read_data_file(folder, name);
  if (!name.empty()) bytes = apart;
  const double skipped = fields.numbers({"lineskip"}, 1, {0})[0];
  for (std::int64_t line = 0; static_cast<double>(line) < skipped && !bytes.empty(); ++line)
    bytes.remove_prefix(std::min(bytes.find('\n'), bytes.size() - 1) + 1);
  const std::string encoding = fields.word("encoding");
  const bool is_text = encoding == "ascii" || encoding == "text" || encoding == "txt";
  if (!is_text && encoding != "raw" && !encoding.starts_with("gz"))
    fail("the encoding '{}' is not read; save it as raw or gzip", encoding.substr(0, 12));
  Scan scan;
  scan.channels.push_back(is_text ? grid_of_text(bytes, layout)
                                  : grid_after(bytes, fields.numbers({"byteskip"}, 1, {0})[0],
                                               encoding != "raw", layout));

  const glm::dvec3 signs = signs_of_space(directions.empty() ? "" : fields.word("space"), warn);
  for (std::size_t at = 0; (at = directions.find("none")) != std::string::npos;)
    directions.erase(at, 4);
  const std::vector<double> steps =
      directions.empty() ? fields.numbers({"spacings"}, 3 + first, {1, 1, 1, 1})
                         : numbers_in(directions, 9, "its header's space directions");
  glm::mat3& axes = scan.channels[0].axes;
  const std::size_t width = steps.size() == 16 ? 4 : 3;
  for (int k = 0; k < 3; ++k)
    axes[k] =
        signs * (!directions.empty()
                     ? three_of(steps, width * k)
                     : glm::dvec3(axes[k]) * (std::isnan(steps[first + k]) ? 1 : steps[first + k]));
  scan.origin = signs * three_of(fields.numbers({"spaceorigin"}, 3, {0, 0, 0}));
  return scan;
}

Scan read_meta_image(std::string_view bytes, const std::filesystem::path& folder,
                     const Warn& warn) {
  const Fields fields(bytes, '=', "elementdatafile");
  const std::string name = fields.text({"elementdatafile"});
  if (name.empty()) fail("this is not a MetaImage: it has no line ElementDataFile = ...");
  const std::vector<double> sizes = fields.numbers({"dimsize"}, 3);
  const SampleLayout layout{
      three_of(sizes), sample_type_of(fields.word("elementtype")),
      lower_case(fields.text({"binarydatabyteordermsb", "elementbyteordermsb"})) == "true",
      fields.numbers({"elementnumberofchannels"}, 1, {1})[0]};
  warn_of_further_volumes(layout.components * (sizes.size() > 3 ? sizes[3] : 1), warn);
  const std::string apart = lower_case(name) == "local" ? "" : read_data_file(folder, name);
  if (!apart.empty()) bytes = apart;
  Scan scan;
  scan.channels.push_back(fields.word("binarydata") == "false"
                              ? grid_of_text(bytes, layout)
                              : grid_after(bytes, fields.numbers({"headersize"}, 1, {0})[0],
                                           fields.word("compresseddata") == "true", layout));

  const auto matrix_keys = {"transformmatrix", "orientation", "rotation"};
  if (fields.text(matrix_keys).empty()) warn_of_no_orientation(warn);
  // Each row is the direction of one index. ITK takes them for left, posterior and superior.
  const std::vector<double> matrix = fields.numbers(matrix_keys, 9, {1, 0, 0, 0, 1, 0, 0, 0, 1});
  const std::vector<double> spacing =
      fields.numbers({"elementspacing", "elementsize"}, 3, {1, 1, 1});
  for (int k = 0; k < 3; ++k)
    scan.channels[0].axes[k] = three_of(matrix, (matrix.size() == 16 ? 4UL : 3UL) * k) * spacing[k];
  scan.origin = three_of(fields.numbers({"offset", "origin", "position"}, 3, {0, 0, 0}));
  return scan;
}

}  // namespace epipole::volumes
