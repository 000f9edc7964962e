#include <glib.h>

#include <map>

#include "base/text.h"
#include "io/base64.h"
#include "io/binary.h"
#include "io/gzip.h"
#include "io/volumes/readers.h"
#include "io/volumes/samples.h"

namespace epipole::volumes {
namespace {

/// Holds one element of an XML file.
struct Element {
  std::string name;
  std::string parent;
  std::map<std::string, std::string> attributes{};
  std::string text{};

  [[nodiscard]] std::string value(const char* key, const char* usual = "") const {
    return attributes.contains(key) ? attributes.at(key) : usual;
  }
  [[nodiscard]] std::vector<double> numbers(const char* key, std::size_t count,
                                            const char* usual = "") const {
    return numbers_in(value(key, usual), count, key);
  }
};

// The text need not close its elements.
std::vector<Element> elements_of(std::string_view xml) {
  const GMarkupParser parser{
      .start_element =
          [](GMarkupParseContext* context, const char* name, const char** keys, const char** values,
             void* list, GError**) {
            const GSList* const parent = g_markup_parse_context_get_element_stack(context)->next;
            Element& element = static_cast<std::vector<Element>*>(list)->emplace_back(
                Element{name, parent != nullptr ? static_cast<const char*>(parent->data) : ""});
            for (; *keys != nullptr; ++keys, ++values) element.attributes[*keys] = *values;
          },
      .text =
          [](GMarkupParseContext*, const char* text, gsize size, void* list, GError**) {
            // An array's numbers may follow elements within it.
            auto& all = *static_cast<std::vector<Element>*>(list);
            const auto array = std::find_if(
                all.rbegin(), all.rbegin() + std::min<std::ptrdiff_t>(std::ssize(all), 16),
                [](const Element& one) { return one.name == "DataArray"; });
            if (array != all.rend() && array->name == "DataArray" && trim(array->text).empty())
              array->text.assign(text, size);
          }};
  std::vector<Element> elements;
  const std::unique_ptr<GMarkupParseContext, decltype(&g_markup_parse_context_free)> context(
      g_markup_parse_context_new(&parser, GMarkupParseFlags{}, &elements, nullptr),
      g_markup_parse_context_free);
  if (g_markup_parse_context_parse(context.get(), xml.data(), std::ssize(xml), nullptr) == 0)
    fail("its XML is damaged");
  return elements;
}

// An array begins with its length, or with the lengths of its compressed blocks.
VoxelGrid grid_of_array(std::string_view bytes, const Element& file, const SampleLayout& layout) {
  const std::size_t width = file.value("header_type") == "UInt64" ? 8 : 4;
  const auto header = [&](std::size_t i) -> std::size_t {
    return width == 8 ? number_at<std::uint64_t>(bytes, 8 * i, layout.is_big_endian)
                      : number_at<std::uint32_t>(bytes, 4 * i, layout.is_big_endian);
  };
  const std::size_t first = header(0);
  if (file.value("compressor").empty()) return grid_of(bytes.substr(width, first), layout);
  if (file.value("compressor") != "vtkZLibDataCompressor")
    fail("only zlib's compression is read; save it with that, or with none");
  if (first > bytes.size() / width) fail("the file is cut short");
  std::string all;
  std::size_t at = (3 + first) * width;
  for (std::size_t i = 0; i < first && all.size() < layout.byte_count(); ++i) {
    const std::string_view block = bytes.substr(std::min(at, bytes.size()), header(3 + i));
    all += inflate_bytes(block, std::min(i + 1 == first && header(2) > 0 ? header(2) : header(1),
                                         layout.byte_count()));
    at += block.size();
  }
  return grid_of(all, layout);
}

}  // namespace

Scan read_vti(std::string_view bytes, const Warn& warn) {
  // What follows the underscore need not be XML.
  const std::size_t mark = bytes.find('_', bytes.find("<AppendedData"));
  const std::vector<Element> elements = elements_of(without_utf8_mark(bytes.substr(0, mark)));
  const auto find = [&](const auto& suits, const char* what) -> const Element& {
    const auto found = std::ranges::find_if(elements, suits);
    if (found == elements.end()) fail("it has no {}", what);
    return *found;
  };
  const auto named = [&](const char* name) -> const Element& {
    return find([&](const Element& one) { return one.name == name; }, name);
  };
  const Element& file = named("VTKFile");
  const Element& image = named("ImageData");
  if (std::ranges::count(elements, "Piece", &Element::name) > 1)
    fail("it has several pieces, which is not read");
  const bool is_of_cells = std::ranges::count(elements, "PointData", &Element::parent) == 0;
  const Element& data = named(is_of_cells ? "CellData" : "PointData");
  const std::string wanted = data.value("Scalars");
  const Element& array = find(
      [&](const Element& one) {
        return one.name == "DataArray" && one.parent == data.name &&
               (wanted.empty() || one.value("Name") == wanted);
      },
      "array of values");

  const std::vector<double> extent = named("Piece").numbers("Extent", 6);
  const glm::dvec3 first(extent[0], extent[2], extent[4]);
  const SampleLayout layout{
      glm::dvec3(extent[1], extent[3], extent[5]) - first + (is_of_cells ? 0.0 : 1.0),
      sample_type_of(array.value("type")), file.value("byte_order") == "BigEndian",
      array.numbers("NumberOfComponents", 1, "1")[0]};
  warn_of_further_volumes(layout.components, warn);
  Scan scan;
  if (array.value("format") == "appended") {
    const double offset = array.numbers("offset", 1)[0];
    if (mark == std::string_view::npos ||
        !(offset >= 0 && offset < static_cast<double>(bytes.size() - mark)))
      fail("the file is cut short");
    const std::string_view rest = bytes.substr(mark + 1 + static_cast<std::size_t>(offset));
    scan.channels.push_back(
        named("AppendedData").value("encoding") == "raw"
            ? grid_of_array(rest, file, layout)
            : grid_of_array(from_base64(rest.substr(0, rest.find('<'))), file, layout));
  } else {
    scan.channels.push_back(array.value("format") == "ascii"
                                ? grid_of_text(array.text, layout)
                                : grid_of_array(from_base64(array.text), file, layout));
  }
  const std::vector<double> direction = image.numbers("Direction", 9, "1 0 0 0 1 0 0 0 1");
  const std::vector<double> spacing = image.numbers("Spacing", 3, "1 1 1");
  const std::vector<double> origin = image.numbers("Origin", 3, "0 0 0");
  glm::dmat3 axes;
  for (int i = 0; i < 9; ++i) axes[i % 3][i / 3] = direction[i] * spacing[i % 3];
  scan.channels[0].axes = axes;
  scan.origin =
      glm::dvec3(origin[0], origin[1], origin[2]) + axes * (first + (is_of_cells ? 0.5 : 0));
  return scan;
}

}  // namespace epipole::volumes
