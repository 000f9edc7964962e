#include "io/html.h"

#include <fmt/format.h>

namespace epipole {

std::string escaped(std::string_view text) {
  std::string out;
  for (const char c : text) {
    out += std::string_view("&<>\"'").find(c) == std::string_view::npos
               ? std::string(1, c)
               : fmt::format("&#{};", int{c});
  }
  return out;
}

std::string html_page(std::string_view title, std::string_view style_sheet, std::string_view body,
                      std::string_view head) {
  return fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"><title>{0}</title>\n"
      "<style>{1}</style>{3}</head>\n<body><h1>{0}</h1>\n{2}</body></html>\n",
      escaped(title), style_sheet, body, head);
}

}  // namespace epipole
