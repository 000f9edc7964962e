#include "io/image/photo.h"

#include <libexif/exif-data.h>

#include <algorithm>
#include <array>
#include <memory>

#include "base/fail.h"
#include "io/image/codecs.h"
#include "io/image/metadata.h"
#include "platform/file.h"

namespace epipole {
namespace {

// Returns a tag's number, but only if it is positive.
std::optional<double> number_of(ExifData* data, ExifIfd part, ExifTag tag) {
  const ExifEntry* const entry =
      data == nullptr ? nullptr : exif_content_get_entry(data->ifd[part], tag);
  if (entry == nullptr || entry->size < exif_format_get_size(entry->format)) return std::nullopt;
  const ExifByteOrder order = exif_data_get_byte_order(data);
  double number = 0;
  if (entry->format == EXIF_FORMAT_SHORT) number = exif_get_short(entry->data, order);
  if (entry->format == EXIF_FORMAT_RATIONAL) {
    const ExifRational ratio = exif_get_rational(entry->data, order);
    number = ratio.denominator == 0 ? 0 : 1.0 * ratio.numerator / ratio.denominator;
  }
  return number > 0 ? std::optional(number) : std::nullopt;
}

// These of EXIF's orientations ask for 0 to 3 counter-clockwise quarter turns.
constexpr std::array turning_orientations{1, 8, 3, 6};

}  // namespace

Image upright(Image stored, int orientation) {
  if (orientation < 2 || orientation > 8) return stored;
  const bool swaps = orientation >= 5;
  const bool mirrors_x = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool mirrors_y =
      orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  Image result(swaps ? glm::ivec2(stored.height(), stored.width()) : stored.size());
  for (int y = 0; y < result.height(); ++y) {
    for (int x = 0; x < result.width(); ++x) {
      const glm::ivec2 at = swaps ? glm::ivec2(y, x) : glm::ivec2(x, y);
      result.at(x, y) = stored.at(mirrors_x ? stored.width() - 1 - at.x : at.x,
                                  mirrors_y ? stored.height() - 1 - at.y : at.y);
    }
  }
  return result;
}

bool names_a_picture(const std::string& path) {
  const std::string extension = extension_of(path);
  return std::ranges::any_of(std::array{".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".bmp",
                                        ".tga", ".heic", ".heif", ".avif", ".mpo", ".jps"},
                             [&](const char* known) { return extension == known; });
}

Photo read_photo(const std::filesystem::path& path) {
  return within(path.string(), [&] { return decode_photo(read_file(path)); });
}

Photo decode_photo(std::string_view bytes) {
  Image stored = decode_image(bytes);
  const std::string block = read_metadata(bytes).exif;
  const std::unique_ptr<ExifData, void (*)(ExifData*)> exif(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(block.data()), block.size()),
      exif_data_unref);
  const auto number = [&](ExifTag tag) { return number_of(exif.get(), EXIF_IFD_EXIF, tag); };
  const double stop = number(EXIF_TAG_FNUMBER).value_or(1);
  const auto orientation =
      static_cast<int>(number_of(exif.get(), EXIF_IFD_0, EXIF_TAG_ORIENTATION).value_or(1));
  const auto* const turns = std::ranges::find(turning_orientations, orientation);
  return {upright(std::move(stored), orientation),
          number(EXIF_TAG_EXPOSURE_TIME),
          number(EXIF_TAG_ISO_SPEED_RATINGS).value_or(1) / (stop * stop),
          number(EXIF_TAG_FOCAL_LENGTH_IN_35MM_FILM),
          static_cast<int>(turns - turning_orientations.begin()) % 4,
          orientation};
}

}  // namespace epipole
