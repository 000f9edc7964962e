#include "io/photos/jpeg_depth.h"

#include <algorithm>
#include <map>

#include "base/fail.h"
#include "base/text.h"
#include "io/base64.h"
#include "io/image/metadata.h"
#include "io/image/png_chunks.h"

namespace epipole {
namespace {

using namespace std::string_view_literals;

// Returns the usual XMP packet, followed by the extended one.
std::string xmp_of(std::string_view jpeg) {
  constexpr std::string_view usual = "http://ns.adobe.com/xap/1.0/\0"sv;
  constexpr std::string_view extended = "http://ns.adobe.com/xmp/extension/\0"sv;
  // Each piece begins with a GUID of 32 characters, the whole length, and its own offset.
  constexpr std::size_t header = extended.size() + 40;
  std::string xmp;
  std::map<std::uint32_t, std::string_view> pieces;
  for (const std::string_view data : jpeg_segments(jpeg)) {
    if (data.starts_with(usual)) xmp += data;
    if (data.starts_with(extended) && data.size() > header)
      pieces[big_endian(data.substr(header - 4))] = data.substr(header);
  }
  for (const auto& [offset, piece] : pieces) xmp += piece;
  return xmp;
}

// A property is an attribute in either kind of quotes, or an element.
std::string_view xmp_property(std::string_view xmp, const std::string& name) {
  for (const auto& [opening, closing] : {std::pair{"=\"", '"'}, {"='", '\''}, {">", '<'}}) {
    const std::size_t at = xmp.find(name + opening);
    if (at == std::string_view::npos) continue;
    xmp.remove_prefix(at + (name + opening).size());
    if (xmp.find(closing) == std::string_view::npos) fail("its depth is cut short");
    return xmp.substr(0, xmp.find(closing));
  }
  return {};
}

// Dynamic Depth lists the files that follow the photo. They end where the whole file does.
std::string_view container_item(std::string_view jpeg, std::string_view xmp, std::string_view uri) {
  constexpr std::string_view opening = "<Container:Item";
  double from_end = 0;
  double length = 0;
  for (std::size_t at = xmp.find(opening); at != std::string_view::npos;) {
    const std::size_t next = xmp.find(opening, at + 1);
    const std::string_view item = xmp.substr(at, next - at);
    const double own = parse_number(xmp_property(item, "Item:Length")).value_or(0);
    if (length == 0 && xmp_property(item, "Item:DataURI") == uri) length = own;
    if (length > 0) from_end += std::abs(own);
    at = next;
  }
  if (length <= 0) return {};
  if (from_end > static_cast<double>(jpeg.size())) fail("its depth is cut short");
  return jpeg.substr(jpeg.size() - static_cast<std::size_t>(from_end),
                     static_cast<std::size_t>(length));
}

}  // namespace

std::optional<GoogleDepth> google_depth_in(std::string_view jpeg) {
  const std::string xmp = xmp_of(jpeg);
  const std::string_view uri = xmp_property(xmp, "DepthMap:DepthURI");
  GoogleDepth depth{uri.empty() ? from_base64(xmp_property(xmp, "GDepth:Data"))
                                : std::string(container_item(jpeg, xmp, uri))};
  if (depth.picture.empty()) return std::nullopt;
  const std::string prefix = uri.empty() ? "GDepth:" : "DepthMap:";
  const double near = parse_number(xmp_property(xmp, prefix + "Near")).value_or(0);
  const double far = parse_number(xmp_property(xmp, prefix + "Far")).value_or(0);
  if (xmp_property(xmp, prefix + "Format") == "RangeLinear" && near > 0 && far > near)
    depth.far_over_near = std::min(far / near, 1e6);
  return depth;
}

std::optional<std::string_view> right_eye_in(std::string_view jpeg) {
  const std::vector<std::string_view> segments = jpeg_segments(jpeg);
  const auto found = std::ranges::find_if(
      segments, [](std::string_view data) { return data.starts_with("MPF\0"sv); });
  if (found == segments.end()) return std::nullopt;
  // The segment holds a TIFF directory, and all offsets count from its start.
  const std::string_view tiff = found->substr(4);
  const auto number = [&](std::size_t at, std::size_t size) -> std::size_t {
    if (at + size > tiff.size()) return 0;
    std::string bytes(tiff.substr(at, size));
    if (tiff.starts_with("II")) std::ranges::reverse(bytes);
    return big_endian(bytes);
  };
  constexpr std::size_t list_tag = 0xB002;
  constexpr std::size_t disparity_type = 0x020002;
  const std::size_t directory = number(4, 4);
  for (std::size_t i = 0; i < number(directory, 2); ++i) {
    const std::size_t field = directory + 2 + 12 * i;
    if (number(field, 2) != list_tag) continue;
    // Each picture has 16 bytes: its type, its length and its offset. The first is the left eye.
    // Phones list previews and gain maps here too.
    const std::size_t list = number(field + 8, 4);
    const std::size_t end = std::min(list + number(field + 4, 4), tiff.size());
    for (std::size_t entry = list + 16; entry < end; entry += 16) {
      if ((number(entry, 4) & 0xFFFFFF) != disparity_type) continue;
      const std::size_t start = tiff.data() - jpeg.data() + number(entry + 8, 4);
      if (start + number(entry + 4, 4) > jpeg.size()) fail("its second picture is cut short");
      return jpeg.substr(start, number(entry + 4, 4));
    }
    break;
  }
  return std::nullopt;
}

}  // namespace epipole
