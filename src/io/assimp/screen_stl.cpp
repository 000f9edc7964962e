#include <cstring>

#include "base/fail.h"
#include "base/text.h"
#include "epipole/limits.h"
#include "io/assimp/screening.h"

namespace epipole {

Screened screen_stl(std::string bytes) {
  constexpr std::size_t header = 84;
  constexpr std::size_t record = 50;
  std::uint32_t count = 0;
  if (bytes.size() >= header) std::memcpy(&count, &bytes[header - 4], 4);
  const std::size_t size = header + count * record;
  // A binary file may begin with "solid" too, but only text is free of zero bytes.
  if (size == bytes.size() || bytes.substr(0, 1000).find('\0') != std::string::npos) {
    if (size != bytes.size()) refuse_utf16(bytes);
    check_limit(count, limits::triangles, "triangles");
    if (bytes.size() < size) fail("the file is cut short: {} of {} bytes", bytes.size(), size);
    if (count == 0) fail("there are no triangles to draw");
    bytes.resize(size);
    return {std::move(bytes)};
  }

  const std::string text = plain_lines(std::move(bytes));
  Box bounds;
  std::size_t vertices = 0;
  for_each_statement(text, [&](std::string_view keyword, std::string_view rest) {
    if (keyword == "vertex") add_vertex(rest, ++vertices, bounds);
  });
  Screened result{"solid model\n", origin_for(bounds)};
  std::size_t corners = 0;
  std::string last;
  for_each_statement(text, [&](const std::string& keyword, std::string_view rest) {
    last = keyword == "end" ? keyword + lower_case(take_word(rest)) : keyword;
    if (keyword == "endfacet" && corners % 3 != 0) fail("a facet does not have three vertices");
    if (keyword != "vertex") return;
    if (corners++ % 3 == 0) result.bytes += "facet normal 0 0 0\n";
    append_point(result.bytes, keyword, take_point(rest) - result.origin);
    result.bytes += '\n';
  });
  if (corners == 0) fail("it has no facets, or is not an STL file");
  if (last != "endsolid" || corners % 3 != 0) {
    fail("the file is cut short: it does not end with 'endsolid'");
  }
  result.bytes += "endsolid model\n";
  return result;
}

}  // namespace epipole
