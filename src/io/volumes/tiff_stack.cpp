#include <cstring>

#include "base/fail.h"
#include "base/text.h"
#include "epipole/limits.h"
#include "io/image/tiff_reader.h"
#include "io/natural_order.h"
#include "io/volumes/readers.h"
#include "io/volumes/samples.h"
#include "platform/file.h"

namespace epipole::volumes {
namespace {

template <class Value>
Value tag_of(TIFF* tiff, std::uint32_t tag, Value usual) {
  TIFFGetField(tiff, tag, &usual);
  return usual;
}

/// Says what one page holds.
struct Page {
  explicit Page(TIFF* tiff)
      : size(tag_of(tiff, TIFFTAG_IMAGEWIDTH, 0U), tag_of(tiff, TIFFTAG_IMAGELENGTH, 0U)),
        samples(tag_of<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL, 1)),
        bits(tag_of<std::uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE, 1)),
        format(tag_of<std::uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT)) {}

  [[nodiscard]] SampleLayout layout_of(double slices) const {
    const char* const kind = format == SAMPLEFORMAT_IEEEFP ? "float"
                             : format == SAMPLEFORMAT_INT  ? "int"
                                                           : "uint";
    return {glm::dvec3(size, slices), sample_type_of(fmt::format("{}{}", kind, bits)), false,
            static_cast<double>(samples)};
  }

  glm::uvec2 size;
  std::size_t samples;
  std::size_t bits;
  int format;

  bool operator==(const Page&) const = default;
};

// A strip is read as a tile that is as wide as the page.
void append_page(TIFF* tiff, const Page& page, std::string& bytes) {
  const bool is_tiled = TIFFIsTiled(tiff) != 0;
  const glm::uvec2 tile =
      is_tiled
          ? glm::uvec2(tag_of(tiff, TIFFTAG_TILEWIDTH, 0U), tag_of(tiff, TIFFTAG_TILELENGTH, 0U))
          : glm::uvec2(page.size.x,
                       std::min(tag_of(tiff, TIFFTAG_ROWSPERSTRIP, page.size.y), page.size.y));
  if (std::min(tile.x, tile.y) == 0 || glm::any(glm::greaterThan(tile, page.size + 1024U)))
    fail("a page is damaged");
  const std::size_t pixel = page.samples * page.bits / 8;
  const std::size_t start = bytes.size();
  bytes.resize(start + pixel * page.size.x * page.size.y);
  std::string piece(pixel * tile.x * tile.y, '\0');
  const glm::uvec2 counts = (page.size + tile - 1U) / tile;
  for (std::uint32_t i = 0; i < counts.x * counts.y; ++i) {
    const glm::uvec2 corner = glm::uvec2(i % counts.x, i / counts.x) * tile;
    const glm::uvec2 part = glm::min(tile, page.size - corner);
    if ((is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, i, piece.data(),
                                                                std::ssize(piece)) <
        static_cast<tmsize_t>(pixel * tile.x * part.y))
      fail("a page is damaged or cut short");
    for (std::size_t y = 0; y < part.y; ++y)
      std::memcpy(&bytes[start + ((corner.y + y) * page.size.x + corner.x) * pixel],
                  &piece[y * tile.x * pixel], part.x * pixel);
  }
}

// ImageJ writes lines such as spacing=2, and OME attributes such as PhysicalSizeZ="2".
std::optional<double> stated(std::string_view description, const char* image_j, const char* ome) {
  for (const std::string& key : {fmt::format("\n{}=", image_j), fmt::format(" {}=\"", ome)}) {
    const std::size_t at = description.find(key);
    if (at == std::string_view::npos) continue;
    const std::string_view rest = description.substr(at + key.size());
    const std::optional<double> number =
        parse_number(trim(rest.substr(0, rest.find_first_of("\n\""))));
    if (number > 0) return number;
  }
  return std::nullopt;
}

// The first page faces the viewer, upright, as ImageJ shows it.
glm::mat3 axes_of(TIFF* tiff, std::string_view description, bool is_spacing_given,
                  const Warn& warn) {
  const auto across = [&](std::uint32_t tag, const char* ome) {
    const float resolution = description.starts_with("ImageJ") ? tag_of(tiff, tag, 0.0F) : 0;
    return stated(description, ome, ome).value_or(resolution > 0 ? 1 / resolution : 1);
  };
  const glm::dvec2 pixel(across(TIFFTAG_XRESOLUTION, "PhysicalSizeX"),
                         across(TIFFTAG_YRESOLUTION, "PhysicalSizeY"));
  const std::optional<double> gap = stated(description, "spacing", "PhysicalSizeZ");
  if (!gap && !is_spacing_given)
    report(warn,
           "it does not say how far apart its slices are; --spacing X,Y,Z gives a voxel's size");
  const int orientation = tag_of<std::uint16_t>(tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
  const bool starts_right =
      orientation == ORIENTATION_TOPRIGHT || orientation == ORIENTATION_BOTRIGHT;
  const bool starts_below =
      orientation == ORIENTATION_BOTLEFT || orientation == ORIENTATION_BOTRIGHT;
  return glm::dmat3(starts_right ? -pixel.x : pixel.x, 0, 0, 0, 0,
                    starts_below ? pixel.y : -pixel.y, 0, gap.value_or(pixel.x), 0);
}

std::vector<std::string> tiffs_in(const std::filesystem::path& folder) {
  std::vector<std::string> files;
  for (const std::filesystem::path& path : files_in(folder)) {
    if (std::error_code ignored; extension_of(path).starts_with(".tif") &&
                                 !path.filename().string().starts_with('.') &&
                                 std::filesystem::is_regular_file(path, ignored))
      files.push_back(path);
  }
  sort_naturally(files);
  return files;
}

// Slices are grey, and have one page each.
bool holds_slices(const std::filesystem::path& folder) {
  const std::vector<std::string> files = tiffs_in(folder);
  if (files.size() < 3) return false;
  const TiffReader first{std::filesystem::path(files[0])};
  return first.get() != nullptr && Page(first.get()).samples == 1 &&
         TIFFLastDirectory(first.get()) != 0;
}

}  // namespace

Scan read_tiff_slices(const std::filesystem::path& folder, bool is_spacing_given,
                      const Warn& warn) {
  const std::vector<std::string> files = tiffs_in(folder);
  std::optional<Page> first;
  glm::mat3 axes(1);
  std::string stack;
  for (const std::string& name : files) {
    within(std::filesystem::path(name).filename().string(), [&] {
      const std::string bytes = read_file(name);
      const TiffReader file{std::string_view(bytes)};
      if (file.get() == nullptr) fail("this is not a TIFF file");
      const Page page(file.get());
      if (!first) {
        first = page;
        axes = axes_of(file.get(), tag_of(file.get(), TIFFTAG_IMAGEDESCRIPTION, ""),
                       is_spacing_given, warn);
        check_limit(page.layout_of(static_cast<double>(files.size())).byte_count(),
                    limits::file_bytes, "unpacked bytes");
      }
      if (page != first) fail("it is unlike the first slice in size or kind");
      append_page(file.get(), page, stack);
    });
  }
  Scan scan{.kind = ScanKind::microscopy};
  scan.channels.push_back(
      grid_of(stack, first.value().layout_of(static_cast<double>(files.size()))));
  scan.channels[0].axes = axes;
  return scan;
}

bool is_tiff_stack(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return holds_slices(path);
  const TiffReader file(path);
  if (file.get() == nullptr) return false;
  const Page first(file.get());
  const auto next_is_alike = [&] {
    return TIFFReadDirectory(file.get()) != 0 && Page(file.get()) == first;
  };
  const bool has_two = next_is_alike();
  return has_two && next_is_alike();
}

Scan read_tiff_stack(std::string_view bytes, bool is_spacing_given, const Warn& warn) {
  const TiffReader file(bytes);
  TIFF* const tiff = file.get();
  if (tiff == nullptr) fail("this is not a TIFF file");
  const Page page(tiff);
  if (page.samples > 1 &&
      tag_of<std::uint16_t>(tiff, TIFFTAG_PLANARCONFIG, 1) != PLANARCONFIG_CONTIG)
    fail("pages with separate planes are not read");
  const std::string description = tag_of(tiff, TIFFTAG_IMAGEDESCRIPTION, "");
  const glm::mat3 axes = axes_of(tiff, description, is_spacing_given, warn);
  const double pages = TIFFNumberOfDirectories(tiff);
  const double stated_channels =
      page.samples > 1 ? 1 : stated(description, "channels", "SizeC").value_or(1);
  check_range(stated_channels, 1, 16, "the number of channels");
  const auto channels = static_cast<std::size_t>(stated_channels);
  const double slices =
      std::floor(stated(description, "slices", "SizeZ").value_or(pages / stated_channels));
  if (slices * stated_channels > pages)
    fail("it is cut short: it has {} of its {} pages", pages, slices * stated_channels);
  warn_of_further_volumes(std::floor(pages / slices / stated_channels), warn);
  const SampleLayout layout = page.layout_of(slices);
  // No compression that TIFF has packs real pictures tighter than this.
  const std::size_t ratio =
      tag_of<std::uint16_t>(tiff, TIFFTAG_COMPRESSION, COMPRESSION_NONE) == COMPRESSION_NONE ? 1
                                                                                             : 4000;
  if (layout.byte_count() * channels / ratio > bytes.size())
    fail("it is cut short: its pages promise {} bytes", layout.byte_count() * channels);
  check_limit(layout.byte_count() * channels, limits::file_bytes, "unpacked bytes");

  const auto depth = static_cast<std::size_t>(slices);
  const bool has_slices_first = description.find("DimensionOrder=\"XYZ") != std::string::npos;
  std::vector<std::string> stacks(channels);
  for (std::size_t i = 0; i < depth * channels; ++i) {
    if (i > 0 && (TIFFReadDirectory(tiff) == 0 || Page(tiff) != page))
      fail("page {} is damaged, or unlike the first", i + 1);
    std::string& stack = stacks[has_slices_first ? i / depth : i % channels];
    stack.reserve(layout.byte_count() + page.samples * page.bits);
    append_page(tiff, page, stack);
  }
  if (static_cast<double>(depth * channels) == pages && TIFFLastDirectory(tiff) == 0)
    fail("it is cut short after page {}", pages);
  Scan scan{.kind = ScanKind::microscopy};
  for (std::string& stack : stacks) {
    // Reading a later sample of each pixel runs a little past the end.
    stack.append(page.samples * page.bits / 8, '\0');
    for (std::size_t sample = 0; sample < (page.samples < 3 ? 1 : 3); ++sample)
      scan.channels.push_back(grid_of(std::string_view(stack).substr(sample * page.bits / 8),
                                      layout, channels + page.samples > 2));
    stack = std::string();
  }
  for (VoxelGrid& grid : scan.channels) grid.axes = axes;
  return scan;
}

}  // namespace epipole::volumes
