#include "io/image/heif.h"

#include <libheif/heif.h>

#include <algorithm>
#include <memory>
#include <optional>

#include "base/fail.h"
#include "base/text.h"
#include "io/image/codecs.h"
#include "io/image/colour_transform.h"
#include "io/image/png_chunks.h"
#include "platform/shared_library.h"

// libheif brings four video codecs with it, so it is loaded only for a file that needs it.
#define HEIF(name) (reinterpret_cast<decltype(&heif_##name)>(heif_function("heif_" #name)))

namespace epipole {
namespace {

void* heif_function(const char* name) {
  void* const function = find_function("libheif.so.1", name);
  if (function == nullptr) fail("HEIC and AVIF photos need libheif; on Debian, install libheif1");
  return function;
}

void check_heif(const heif_error& error) {
  if (error.code != heif_error_Ok)
    fail("the photo is damaged, cut short or of an unknown kind ({})", one_line(error.message));
}

using HeifHandle = std::shared_ptr<heif_image_handle>;

template <class Get, class... Arguments>
HeifHandle heif_handle_from(Get get, Arguments... arguments) {
  heif_image_handle* handle = nullptr;
  check_heif(get(arguments..., &handle));
  return {handle, HEIF(image_handle_release)};
}

Image heif_pixels(const HeifHandle& handle) {
  check_image_size(
      {HEIF(image_handle_get_width)(handle.get()), HEIF(image_handle_get_height)(handle.get())});
  heif_image* decoded = nullptr;
  check_heif(HEIF(decode_image)(handle.get(), &decoded, heif_colorspace_RGB,
                                heif_chroma_interleaved_RGBA, nullptr));
  const std::shared_ptr<heif_image> owner(decoded, HEIF(image_release));
  int stride = 0;
  const std::uint8_t* const pixels =
      HEIF(image_get_plane)(decoded, heif_channel_interleaved, &stride);
  if (pixels == nullptr) fail("the photo has no pixels");
  Image image({HEIF(image_get_width)(decoded, heif_channel_interleaved),
               HEIF(image_get_height)(decoded, heif_channel_interleaved)});
  for (int y = 0; y < image.height(); ++y)
    std::copy_n(pixels + std::ptrdiff_t{y} * stride, 4 * image.width(), &image.row(y)->r);
  std::string profile(HEIF(image_handle_get_raw_color_profile_size)(handle.get()), '\0');
  if (!profile.empty())
    check_heif(HEIF(image_handle_get_raw_color_profile)(handle.get(), profile.data()));
  if (const auto transform = ColourTransform::from_profile(profile)) transform->apply(image);
  return image;
}

}  // namespace

// Debian 12's libheif cannot list groups. A stereo group's box holds its version, its id, a count
// of 2, and the ids of the left and the right picture.
std::optional<std::array<std::uint32_t, 2>> stereo_group_in(std::string_view bytes) {
  constexpr std::string_view start("\0\0\0\x1Cster", 8);
  const std::string_view head = bytes.substr(0, 1 << 18);
  const std::size_t at = head.find(start, head.find("grpl"));
  if (at == std::string_view::npos || at + 28 > head.size()) return std::nullopt;
  return std::array{big_endian(head.substr(at + 20)), big_endian(head.substr(at + 24))};
}

bool is_heif(std::string_view start) {
  return start.size() >= 12 &&
         std::ranges::any_of(
             std::array{"heic", "heix", "heim", "heis", "mif1", "msf1", "avif"},
             [&](const char* brand) { return start.substr(4, 8) == std::string("ftyp") + brand; });
}

HeifPictures decode_heif(std::string_view bytes, bool with_depth) {
  const std::shared_ptr<heif_context> file(HEIF(context_alloc)(), HEIF(context_free));
  check_heif(
      HEIF(context_read_from_memory_without_copy)(file.get(), bytes.data(), bytes.size(), nullptr));
  if (const auto eyes = with_depth ? stereo_group_in(bytes) : std::nullopt) {
    const auto eye = [&](heif_item_id id) {
      return heif_pixels(heif_handle_from(HEIF(context_get_image_handle), file.get(), id));
    };
    return {eye((*eyes)[0]), eye((*eyes)[1])};
  }
  const HeifHandle main = heif_handle_from(HEIF(context_get_primary_image_handle), file.get());
  HeifPictures pictures{heif_pixels(main)};
  heif_item_id id = 0;
  if (with_depth && HEIF(image_handle_get_list_of_depth_image_IDs)(main.get(), &id, 1) == 1) {
    pictures.depth =
        heif_pixels(heif_handle_from(HEIF(image_handle_get_depth_image_handle), main.get(), id));
  }
  return pictures;
}

}  // namespace epipole

#undef HEIF
