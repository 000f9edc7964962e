#include "render/overlay/typesetter.h"

#include <pango/pangocairo.h>

#include <algorithm>
#include <cmath>
#include <glm/glm.hpp>

#include "base/fail.h"
#include "base/geometry.h"
#include "base/text.h"
#include "epipole/limits.h"
#include "platform/shared_library.h"

namespace epipole {
namespace {

constexpr const char* pango_library = "libpangocairo-1.0.so.0";

// Cairo's and GLib's functions are found through the library that needs them.
#define LOADED(name) reinterpret_cast<decltype(&(name))>(find_function(pango_library, #name))

// Returns the most coverage within `radius` of each pixel along `step`.
Raster<std::uint8_t> dilated(const Raster<std::uint8_t>& coverage, glm::ivec2 step, int radius) {
  Raster<std::uint8_t> result = coverage;
  for (int k = -radius; k <= radius; ++k) {
    const glm::ivec2 first = glm::max(-k * step, 0);
    const glm::ivec2 end = coverage.size() - glm::max(k * step, 0);
    for (int y = first.y; y < end.y; ++y) {
      for (int x = first.x; x < end.x; ++x)
        result.at(x, y) = std::max(result.at(x, y), coverage.at(x + k * step.x, y + k * step.y));
    }
  }
  return result;
}

}  // namespace

/// Owns Pango's fonts, and one layout that every text goes through.
class Typesetter::Pango {
 public:
  Pango()
      : fonts_(LOADED(pango_cairo_font_map_new)()),
        context_(LOADED(pango_font_map_create_context)(fonts_)),
        font_(LOADED(pango_font_description_from_string)("DejaVu Sans, sans-serif")) {
    // The desktop's own settings must not change the picture.
    cairo_font_options_t* const options = LOADED(cairo_font_options_create)();
    LOADED(cairo_font_options_set_antialias)(options, CAIRO_ANTIALIAS_GRAY);
    LOADED(cairo_font_options_set_hint_style)(options, CAIRO_HINT_STYLE_SLIGHT);
    LOADED(pango_cairo_context_set_font_options)(context_, options);
    LOADED(cairo_font_options_destroy)(options);
    layout_ = LOADED(pango_layout_new)(context_);
    LOADED(pango_layout_set_alignment)(layout_, PANGO_ALIGN_CENTER);
    LOADED(pango_layout_set_wrap)(layout_, PANGO_WRAP_WORD_CHAR);
    LOADED(pango_layout_set_ellipsize)(layout_, PANGO_ELLIPSIZE_END);
  }
  ~Pango() {
    LOADED(pango_font_description_free)(font_);
    for (void* const object : std::array<void*, 3>{layout_, context_, fonts_})
      LOADED(g_object_unref)(object);
  }
  Pango(const Pango&) = delete;
  Pango& operator=(const Pango&) = delete;

  /// Returns each pixel's coverage, with an empty border.
  Raster<std::uint8_t> draw(const std::string& text, const TextStyle& style, int border) {
    LOADED(pango_font_description_set_absolute_size)(font_, style.size * PANGO_SCALE);
    LOADED(pango_layout_set_font_description)(layout_, font_);
    LOADED(pango_layout_set_width)(layout_, static_cast<int>(style.max_width * PANGO_SCALE));
    LOADED(pango_layout_set_height)(layout_, static_cast<int>(style.max_height * PANGO_SCALE));
    LOADED(pango_layout_set_text)(layout_, text.c_str(), -1);
    PangoRectangle box{};
    LOADED(pango_layout_get_pixel_extents)(layout_, nullptr, &box);
    const glm::vec2 own =
        style.is_turned ? glm::vec2(box.height, box.width) : glm::vec2(box.width, box.height);
    glm::ivec2 size = glm::ivec2(glm::ceil(own * glm::vec2(style.stretch, 1))) + 2 * border;
    size = glm::min(size, 30'000);
    // Cairo's rows are whole words long.
    const int stride = (size.x + 3) / 4 * 4;
    std::vector<std::uint8_t> bytes(static_cast<std::size_t>(stride) * size.y);
    cairo_surface_t* const surface = LOADED(cairo_image_surface_create_for_data)(
        bytes.data(), CAIRO_FORMAT_A8, size.x, size.y, stride);
    cairo_t* const cairo = LOADED(cairo_create)(surface);
    LOADED(cairo_translate)(cairo, border, style.is_turned ? size.y - border : border);
    LOADED(cairo_scale)(cairo, style.stretch, 1);
    if (style.is_turned) LOADED(cairo_rotate)(cairo, -pi / 2);
    LOADED(cairo_move_to)(cairo, -box.x, -box.y);
    LOADED(pango_cairo_show_layout)(cairo, layout_);
    LOADED(cairo_destroy)(cairo);
    LOADED(cairo_surface_destroy)(surface);
    Raster<std::uint8_t> coverage(size);
    for (int y = 0; y < size.y; ++y)
      std::copy_n(&bytes[static_cast<std::size_t>(y) * stride], size.x, coverage.row(y));
    return coverage;
  }

  /// Returns true if no font has some character of the last text.
  [[nodiscard]] bool lacked_glyphs() const {
    return LOADED(pango_layout_get_unknown_glyphs_count)(layout_) > 0;
  }

 private:
  PangoFontMap* fonts_;
  PangoContext* context_;
  PangoFontDescription* font_;
  PangoLayout* layout_;
};

Typesetter::Typesetter(Warn warn) : warn_(std::move(warn)) {}
Typesetter::~Typesetter() = default;

Image Typesetter::draw(const std::string& text, const TextStyle& style) {
  if (!pango_ && LOADED(pango_cairo_font_map_new) == nullptr) {
    report(std::exchange(warn_, {}),
           "text is left out, as it needs {}; Debian has it in libpangocairo-1.0-0", pango_library);
    return Image({1, 1}, Rgba8{0, 0, 0, 0});
  }
  if (!pango_) pango_ = std::make_unique<Pango>();
  const int radius = std::clamp(static_cast<int>(std::lround(style.size / 12)), 1, 12);
  const Raster<std::uint8_t> ink = pango_->draw(as_utf8(text, limits::text_bytes), style, radius);
  if (!is_utf8(text)) {
    report(std::exchange(warn_, {}),
           "the encoding of '{}' is not UTF-8, so it is drawn wrongly; save its file as UTF-8",
           as_utf8(text, 40));
  } else if (pango_->lacked_glyphs()) {
    report(std::exchange(warn_, {}),
           "no font here has all the characters of '{}'; install one, such as Noto",
           as_utf8(text, 40));
  }
  const Raster<std::uint8_t> halo = dilated(dilated(ink, {1, 0}, radius), {0, 1}, radius);
  Image picture(ink.size());
  std::ranges::transform(
      ink.pixels(), halo.pixels(), picture.pixels().begin(), [&](int own, int all) {
        const auto channel = [&](std::size_t k) {
          return static_cast<std::uint8_t>((style.ink[k] * own + style.halo[k] * (all - own)) /
                                           255);
        };
        return Rgba8{channel(0), channel(1), channel(2), static_cast<std::uint8_t>(all)};
      });
  return picture;
}

std::shared_ptr<const Image> Typesetter::set(const std::string& text, const TextStyle& style) {
  const std::pair key(text, style);
  std::shared_ptr<const Image>& picture = newer_[key];
  if (const auto found = older_.find(key); !picture && found != older_.end())
    picture = found->second;
  if (!picture) picture = std::make_shared<Image>(draw(text, style));
  return picture;
}

#undef LOADED

}  // namespace epipole
