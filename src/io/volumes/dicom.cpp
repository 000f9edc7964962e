// This file chooses a series among DICOM slices, and stacks it into an even grid.

#include <fmt/ranges.h>

#include "base/fail.h"
#include "base/geometry.h"
#include "base/parallel.h"
#include "base/quantile.h"
#include "base/text.h"
#include "io/volumes/dicom_files.h"
#include "io/volumes/readers.h"
#include "platform/file.h"

namespace epipole::volumes {
namespace {

using Stack = std::vector<DicomSlice>;

// A series may also hold a scout, which lies another way.
std::vector<Stack> stacks_among(std::vector<DicomSlice> slices) {
  std::vector<Stack> stacks;
  for (DicomSlice& slice : slices) {
    const auto found = std::ranges::find_if(stacks, [&](const Stack& stack) {
      const DicomSlice& first = stack[0];
      return first.series == slice.series && first.layout.size == slice.layout.size &&
             first.is_placed == slice.is_placed &&
             glm::distance(first.across, slice.across) + glm::distance(first.down, slice.down) <
                 0.01 * glm::length(first.across);
    });
    (found == stacks.end() ? stacks.emplace_back() : *found).push_back(std::move(slice));
  }
  std::ranges::stable_sort(stacks, std::greater{}, &Stack::size);
  return stacks;
}

Stack choose_stack(std::vector<Stack> stacks, const std::filesystem::path& named,
                   std::optional<int> series, const Warn& warn) {
  std::erase_if(stacks, [](const Stack& stack) { return stack.size() < 2; });
  if (stacks.empty()) fail("it has no series of two or more grey slices");
  std::vector<std::string> names;
  names.reserve(stacks.size());
  for (const Stack& stack : stacks)
    names.push_back(fmt::format("{} ({} slices)", stack[0].series_number, stack.size()));
  const auto chosen = std::ranges::find_if(stacks, [&](const Stack& stack) {
    return series ? stack[0].series_number == *series
                  : named.empty() || std::ranges::count(stack, named, &DicomSlice::file) > 0;
  });
  if (chosen == stacks.end() && !series)
    fail("it is a single picture; name its folder for a volume");
  if (chosen == stacks.end())
    fail<OptionError>("it has no series {}, but only {}", *series, fmt::join(names, ", "));
  if (stacks.size() > 1 && !series && named.empty())
    report(warn, "it has the series {}; the first is shown, and --series N picks another",
           fmt::join(names, ", "));
  return std::move(*chosen);
}

// A damaged file does no harm if it belongs to another series.
Stack sound_stack(std::vector<DicomSlice> slices, const std::filesystem::path& named,
                  std::optional<int> series, const Warn& warn) {
  const auto tail = std::ranges::stable_partition(slices, std::not_fn(&DicomSlice::is_damaged));
  const Stack damaged(tail.begin(), tail.end());
  slices.erase(tail.begin(), tail.end());
  const auto refuse = [](const DicomSlice& slice) {
    fail("{} is damaged or cut short", slice.file.filename().string());
  };
  for (const DicomSlice& slice : damaged) {
    if (slices.empty() || slice.file == named) refuse(slice);
  }
  Stack stack = choose_stack(stacks_among(std::move(slices)), named, series, warn);
  for (const DicomSlice& slice : damaged) {
    if (slice.series == stack[0].series) refuse(slice);
    if (slice.series == 0)
      report(warn, "{} is damaged, and is left out", slice.file.filename().string());
  }
  return stack;
}

// Sorts the slices along their normal, and returns how far along it each lies from the first.
std::vector<double> sort_stack(Stack& stack, const Warn& warn) {
  const glm::dvec3 normal = glm::normalize(glm::cross(stack[0].across, stack[0].down));
  const auto height = [&](const DicomSlice& slice) {
    return std::round(1000 * glm::dot(slice.position, normal)) / 1000;
  };
  if (!std::ranges::all_of(stack,
                           [&](const DicomSlice& slice) { return std::isfinite(height(slice)); }))
    fail("the place of a slice makes no sense");
  std::ranges::stable_sort(
      stack, {}, [&](const DicomSlice& slice) { return std::pair(height(slice), slice.instance); });
  const auto count = static_cast<double>(stack.size());
  stack.erase(std::ranges::unique(stack, {}, height).begin(), stack.end());
  if (stack.size() < 2) fail("all its slices lie in one place");
  warn_of_further_volumes(std::ceil(count / static_cast<double>(stack.size())), warn);
  std::vector<double> heights;
  heights.reserve(stack.size());
  for (const DicomSlice& slice : stack) heights.push_back(height(slice) - height(stack[0]));
  return heights;
}

// Returns the number of evenly spaced slices that keep the detail of these, unless they are even.
std::optional<std::size_t> even_count(const std::vector<double>& heights, const Warn& warn) {
  std::vector<double> gaps(heights.size() - 1);
  std::transform(heights.begin() + 1, heights.end(), heights.begin(), gaps.begin(), std::minus{});
  const auto [least, most] = std::ranges::minmax(gaps);
  if (most < 1.05 * least) return std::nullopt;
  report(warn,
         "its slices are from {:.3g} to {:.3g} mm apart, and are interpolated; check that none is "
         "missing",
         least, most);
  return static_cast<std::size_t>(
      std::min(heights.back() / quantile(gaps, 0.1), 4.0 * static_cast<double>(heights.size())) +
      1.5);
}

// Returns one even slice as a mix of the two round it.
void resample(const std::vector<float>& given, const std::vector<double>& heights, double height,
              std::span<float> slice) {
  const auto after = std::clamp<std::size_t>(
      std::ranges::upper_bound(heights, height) - heights.begin(), 1, heights.size() - 1);
  const auto part =
      static_cast<float>((height - heights[after - 1]) / (heights[after] - heights[after - 1]));
  const float* const before = &given[(after - 1) * slice.size()];
  for (std::size_t i = 0; i < slice.size(); ++i)
    slice[i] = glm::mix(before[i], before[i + slice.size()], part);
}

}  // namespace

Scan read_dicom(const std::filesystem::path& path, std::optional<int> series, const Warn& warn) {
  std::error_code ignored;
  const bool is_folder = std::filesystem::is_directory(path, ignored);
  const bool is_index = lower_case(path.filename().string()) == "dicomdir";
  if (!is_folder) check_regular_file(path);
  const std::filesystem::path folder = is_folder ? path : folder_of(path);
  constexpr std::size_t max_files = 100'000;
  std::vector<std::filesystem::path> files =
      dicom_files_in(folder, is_folder || is_index ? dicom_depth : 0, max_files + 1);
  check_limit(files.size(), max_files, "DICOM files");
  std::ranges::sort(files);
  for (const std::filesystem::path& file : files) FileLog::note_read(file);
  Stack stack = sound_stack(describe_dicom(files),
                            is_folder || is_index ? "" : folder / path.filename(), series, warn);
  if (stack[0].is_mosaic)
    fail("its pictures are mosaics of slices; dcm2niix makes a NIfTI file of them");
  if (!stack[0].is_placed) warn_of_no_orientation(warn);
  const std::vector<double> heights = sort_stack(stack, warn);
  const std::optional<std::size_t> resampled = even_count(heights, warn);
  const std::size_t count = resampled.value_or(stack.size());
  const SampleLayout layout{glm::dvec3(glm::dvec2(stack[0].layout.size), count),
                            SampleType::float32};
  const std::size_t area = layout.voxel_count() / count;

  std::vector<float> values(area * stack.size());
  read_dicom_pixels(stack, [&](std::size_t i, const char* bytes) {
    const SampleLayout& own = stack[i].layout;
    std::vector<double> numbers(area);
    read_values(bytes, own, area, numbers.data());
    std::ranges::transform(numbers, &values[i * area], [&](double number) {
      return static_cast<float>(std::clamp(number * own.slope + own.intercept, -1e30, 1e30));
    });
  });
  if (resampled) {
    std::vector<float> even(area * count);
    parallel_for(count, [&](std::size_t i) {
      resample(values, heights,
               heights.back() * static_cast<double>(i) / static_cast<double>(count - 1),
               std::span(even).subspan(i * area, area));
    });
    values = std::move(even);
  }
  Scan scan{.origin = stack[0].position};
  scan.channels.push_back(grid_of(
      {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)}, layout));
  // A tilted gantry shears the stack, as its table does not move along the slices' normal.
  scan.channels[0].axes =
      glm::dmat3(stack[0].across, stack[0].down,
                 (stack.back().position - stack[0].position) / static_cast<double>(count - 1));
  return scan;
}

}  // namespace epipole::volumes
