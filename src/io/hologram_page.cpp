#include "io/hologram_page.h"

#include <fmt/format.h>
#include <glib.h>

#include <cmath>
#include <memory>

#include "base/embedded.h"
#include "base/parallel.h"
#include "io/html.h"
#include "io/image/codecs.h"

namespace epipole {
namespace {

// Without a script, the middle view shows by itself.
constexpr std::string_view hologram_style =
    "html{height:100%;background:#111;color:#ccc;font:16px system-ui,sans-serif}"
    "body{height:100%;margin:0;display:flex;flex-direction:column;align-items:center;"
    "justify-content:center;overflow:hidden;touch-action:pinch-zoom}"
    "h1{order:1;font-size:1rem;font-weight:500;margin:.6rem 1rem 0;max-width:90vw;overflow:hidden;"
    "white-space:nowrap;text-overflow:ellipsis}"
    "p{order:2;font-size:.8rem;margin:.2rem;color:#999}"
    "img,canvas{display:none;aspect-ratio:var(--aspect);height:auto;outline:0;"
    "width:min(100vw,calc((100vh - 4.5rem)*var(--aspect)))}"
    "body:not(.live) .middle,.live canvas{display:block}";

std::string images_of(std::span<const Image> views, int quality) {
  std::vector<std::string> elements(views.size());
  parallel_for(views.size(), [&](std::size_t i) {
    const std::string jpeg = encode_jpeg(views[i], quality);
    const std::unique_ptr<gchar, decltype(&g_free)> text(
        g_base64_encode(reinterpret_cast<const guchar*>(jpeg.data()), jpeg.size()), g_free);
    elements[i] = fmt::format("<img alt=\"\"{} src=\"data:image/jpeg;base64,{}\">\n",
                              i == views.size() / 2 ? " class=\"middle\"" : "", text.get());
  });
  std::string all;
  for (const std::string& element : elements) all += element;
  return all;
}

}  // namespace

std::string hologram_page(std::string_view title, std::span<const Image> views, double aspect) {
  constexpr std::size_t max_bytes = 9'500'000;
  std::string images;
  for (const int quality : {88, 75, 60, 40, 20, 10}) {
    images = images_of(views, quality);
    if (images.size() < max_bytes) break;
  }
  const int height = views[0].height();
  return html_page(
      title, fmt::format(":root{{--aspect:{:.5f}}}{}", aspect, hologram_style),
      fmt::format(
          "<canvas width=\"{}\" height=\"{}\" tabindex=\"0\" role=\"slider\" "
          "aria-label=\"The view\" aria-valuemin=\"0\" aria-valuemax=\"{}\"></canvas>\n"
          "<p>Move the pointer or a finger, or tilt the phone.</p>\n{}<script>\n{}</script>\n",
          std::lround(height * aspect), height, views.size() - 1, images,
          embedded_file("page/hologram.js")),
      // Without an icon of its own, a browser would ask the server for one.
      "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">"
      "<link rel=\"icon\" href=\"data:,\">");
}

}  // namespace epipole
