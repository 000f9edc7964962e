#include "io/volumes/samples.h"

#include <Imath/half.h>

#include <cstring>
#include <map>
#include <mutex>
#include <span>

#include "base/geometry.h"
#include "base/parallel.h"
#include "base/quantile.h"
#include "base/text.h"
#include "epipole/limits.h"
#include "io/binary.h"

namespace epipole::volumes {
namespace {

template <class Visit>
auto with_type(SampleType type, Visit visit) {
  using enum SampleType;
  switch (type) {
    case int8:
      return visit(std::int8_t{});
    case uint8:
      return visit(std::uint8_t{});
    case int16:
      return visit(std::int16_t{});
    case uint16:
      return visit(std::uint16_t{});
    case int32:
      return visit(std::int32_t{});
    case uint32:
      return visit(std::uint32_t{});
    case int64:
      return visit(std::int64_t{});
    case uint64:
      return visit(std::uint64_t{});
    case float16:
      return visit(Imath::half{});
    case float32:
      return visit(float{});
    default:
      return visit(double{});
  }
}

/// Holds what is known of a volume's finite values.
struct ValueRange {
  double low = infinity;
  double high = -infinity;
  bool is_whole = true;
};

// A few wild values must not take up all the levels.
ValueRange without_wild_values(ValueRange range, std::vector<double> sample) {
  std::erase_if(sample, [](double value) { return !(std::abs(value) < 1e30); });
  if (sample.empty()) return range;
  const double low = quantile(sample, 0.0002);
  const double high = quantile(sample, 0.9998);
  if (high > low)
    range = {std::max(range.low, low - 4 * (high - low)),
             std::min(range.high, high + 4 * (high - low)), range.is_whole};
  return range;
}

// An atlas may have a few labels with huge numbers. Those are numbered again from 0, in order.
std::optional<VoxelGrid> ranks_of(std::string_view bytes, const SampleLayout& layout) {
  constexpr std::size_t max_labels = 4096;
  const std::size_t count = layout.voxel_count();
  const std::size_t stride = layout.byte_count() / count;
  std::map<double, std::uint16_t> ranks;
  const auto for_each = [&](const auto& visit) {
    auto last = ranks.end();
    for (std::size_t i = 0; i < count && ranks.size() <= max_labels; ++i) {
      double number = 0;
      read_values(&bytes[i * stride], layout, 1, &number);
      if (last == ranks.end() || last->first != number)
        last = ranks.try_emplace(std::isnan(number) ? 0 : number).first;
      visit(i, last->second);
    }
  };
  for_each([](std::size_t, std::uint16_t) {});
  if (ranks.size() > max_labels || ranks.begin()->first != 0) return std::nullopt;
  std::uint16_t next = 0;
  for (auto& [number, rank] : ranks) rank = next++;
  VoxelGrid grid{layout.size, std::vector<std::uint16_t>(count)};
  for_each([&](std::size_t i, std::uint16_t rank) { grid.levels[i] = rank; });
  return grid;
}

}  // namespace

std::size_t size_of(SampleType type) {
  return with_type(type, [](auto number) { return sizeof number; });
}

SampleType sample_type_of(std::string_view name) {
  using enum SampleType;
  std::string key = lower_case(name);
  if (key.starts_with("met_")) key.erase(0, 4);
  if (key.ends_with("_t")) key.resize(key.size() - 2);
  std::erase_if(key, [](char letter) { return letter == ' ' || letter == '_'; });
  if (key.starts_with("unsigned")) key.replace(0, 8, "u");
  if (key.starts_with("signed")) key.erase(0, 6);
  // Each signed type is followed by its unsigned one.
  const std::map<std::string, SampleType> types{
      {"char", int8},      {"int8", int8},         {"short", int16},    {"shortint", int16},
      {"int16", int16},    {"int", int32},         {"long", int32},     {"int32", int32},
      {"longlong", int64}, {"longlongint", int64}, {"int64", int64},    {"float16", float16},
      {"float", float32},  {"float32", float32},   {"double", float64}, {"float64", float64}};
  const int is_unsigned = key.starts_with('u') ? 1 : 0;
  const auto found = types.find(key.substr(is_unsigned));
  if (found == types.end() || (is_unsigned != 0 && found->second >= float16))
    fail("voxels of the type '{}' are not read", name.substr(0, 24));
  return static_cast<SampleType>(static_cast<int>(found->second) + is_unsigned);
}

std::size_t SampleLayout::voxel_count() const {
  for (int k = 0; k < 3; ++k) {
    if (size[k] == 1) fail("it is a single slice, and no volume");
    check_range(size[k], 2, limits::voxel_side, "a side of a volume");
  }
  check_range(components, 1, 4096, "the number of values in a voxel");
  const glm::ivec3 sides = size;
  const std::size_t count = std::size_t{1} * sides.x * sides.y * sides.z;
  check_limit(count, limits::voxels, "voxels");
  return count;
}

void read_values(const char* bytes, const SampleLayout& layout, std::size_t count, double* values) {
  with_type(layout.type, [&]<class Number>(Number number) {
    const std::size_t stride = sizeof number * static_cast<std::size_t>(layout.components);
    const bool is_plain = !layout.is_big_endian && stride == sizeof number;
    for (std::size_t i = 0; is_plain && i < count; ++i) {
      std::memcpy(static_cast<void*>(&number), bytes + i * sizeof number, sizeof number);
      values[i] = static_cast<double>(number);
    }
    for (std::size_t i = 0; !is_plain && i < count; ++i)
      values[i] = static_cast<double>(
          number_at<Number>({bytes + i * stride, sizeof number}, 0, layout.is_big_endian));
  });
}

VoxelGrid grid_of(std::string_view bytes, const SampleLayout& layout, bool may_be_blank) {
  const std::size_t count = layout.voxel_count();
  if (bytes.size() < layout.byte_count())
    fail("it is cut short: its header promises {} bytes of voxels, but it has {}",
         layout.byte_count(), bytes.size());
  if (!std::isfinite(layout.slope) || layout.slope == 0 || !std::isfinite(layout.intercept))
    fail("its rescaling makes no sense");
  constexpr std::size_t chunk = 4096;
  const std::size_t stride = layout.byte_count() / count;
  const auto for_each_chunk = [&](const auto& visit) {
    parallel_rows(static_cast<int>((count + chunk - 1) / chunk), [&](int number) {
      std::array<double, chunk> numbers;
      const std::size_t first = number * chunk;
      const std::size_t own = std::min(chunk, count - first);
      read_values(&bytes[first * stride], layout, own, numbers.data());
      visit(first, std::span(numbers).first(own));
    });
  };
  ValueRange range;
  std::mutex mutex;
  const bool has_fractions = layout.type >= SampleType::float16;
  for_each_chunk([&](std::size_t /*first*/, std::span<const double> numbers) {
    ValueRange own;
    for (const double number : numbers) {
      if (!(std::abs(number) < 1e30)) continue;
      own = {std::min(own.low, number), std::max(own.high, number),
             own.is_whole && (!has_fractions || number == std::rint(number))};
    }
    const std::scoped_lock lock(mutex);
    range = {std::min(range.low, own.low), std::max(range.high, own.high),
             range.is_whole && own.is_whole};
  });
  if (!(range.low < range.high) && may_be_blank)
    return {layout.size, std::vector<std::uint16_t>(count)};
  if (!(range.low < range.high)) fail("all its voxels are alike, so there is nothing to show");
  constexpr double top = 0xFFFF;
  if (!range.is_whole || range.high - range.low > top) {
    std::vector<double> sample;
    for (std::size_t i = 0; i < count; i += count / 500'000 | 1U)
      read_values(&bytes[i * stride], layout, 1, &sample.emplace_back());
    range = without_wild_values(range, std::move(sample));
  }
  if (range.is_whole && range.high - range.low > top) {
    if (auto ranks = ranks_of(bytes, layout)) return std::move(*ranks);
  }
  const double step =
      range.is_whole ? std::ceil((range.high - range.low) / top) : (range.high - range.low) / top;
  const double start = layout.slope > 0 ? range.low : range.high;
  VoxelGrid grid{layout.size, std::vector<std::uint16_t>(count),
                 start * layout.slope + layout.intercept, step * std::abs(layout.slope)};
  for_each_chunk([&, scale = std::copysign(1 / step, layout.slope)](
                     std::size_t first, std::span<const double> numbers) {
    // What is not a number counts as 0.
    std::ranges::transform(numbers, &grid.levels[first], [&](double number) {
      const double level =
          ((std::isnan(number) ? -layout.intercept / layout.slope : number) - start) * scale + 0.5;
      return static_cast<std::uint16_t>(level > 0 ? std::min(level, top) : 0);
    });
  });
  return grid;
}

VoxelGrid grid_of_text(std::string_view text, SampleLayout layout) {
  layout.type = SampleType::float64;
  layout.is_big_endian = false;
  const std::vector<double> numbers =
      numbers_in(text, layout.byte_count() / sizeof(double), "its data");
  return grid_of({reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(double)},
                 layout);
}

std::vector<double> numbers_in(std::string_view text, std::size_t least, std::string_view name) {
  constexpr std::string_view separators = " \t\r\n,()";
  std::vector<double> numbers;
  for (std::size_t at = text.find_first_not_of(separators); at != std::string_view::npos;
       at = text.find_first_not_of(separators, at)) {
    const std::string_view word = text.substr(at, text.find_first_of(separators, at) - at);
    at += word.size();
    const std::optional<double> number = parse_number(word);
    if (!number && lower_case(word) != "nan")
      fail("{} has '{}' where a number belongs", name, word.substr(0, 24));
    numbers.push_back(number.value_or(std::nan("")));
  }
  if (numbers.size() < least)
    fail("{} has {} of the {} numbers that it needs", name, numbers.size(), least);
  return numbers;
}

void warn_of_no_orientation(const Warn& warn) {
  report(warn, "it does not say which way it lies, so left and right may be swapped");
}

void warn_of_further_volumes(double count, const Warn& warn) {
  if (count > 1) report(warn, "it has {} volumes or components, and the first is shown", count);
}

}  // namespace epipole::volumes
