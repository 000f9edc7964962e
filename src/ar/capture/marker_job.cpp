#include <hpdf.h>

#include "ar/capture/light_card.h"
#include "base/fail.h"
#include "base/text.h"
#include "epipole/ar.h"
#include "io/image/codecs.h"
#include "io/image/mats.h"
#include "io/outputs.h"
#include "platform/file.h"
#include "vision/markers/board.h"
#include "vision/markers/families.h"

namespace epipole::ar {
namespace {

using vision::Quad;

// Lays out the sheet to print. Lengths are millimetres from the top left.
struct Page {
  glm::dvec2 size;
  std::vector<Quad> ink;
  /// Each line of text begins at its place.
  std::vector<std::pair<glm::dvec2, std::string>> captions{};

  void add_rectangle(glm::dvec2 low, glm::dvec2 sides) {
    ink.push_back({low, low + glm::dvec2(sides.x, 0), low + sides, low + glm::dvec2(0, sides.y)});
  }
  void add_outline(glm::dvec2 low, glm::dvec2 sides) {
    constexpr double line = 0.3;
    for (const double end : {0, 1}) {
      add_rectangle(low + glm::dvec2(0, end * (sides.y - line)), {sides.x, line});
      add_rectangle(low + glm::dvec2(end * (sides.x - line), 0), {line, sides.y});
    }
  }
};

constexpr double caption_height = 2.6;

// Printers leave about 5 mm at each edge, and the foot has the caption and a ruler.
glm::dvec2 paper_for(const std::string& name, glm::dvec2 board) {
  const std::size_t choice = find_name("paper", name, {"a4", "letter", "a3", "fit"});
  if (choice == 3) return glm::max(board + glm::dvec2(30, 44), glm::dvec2(150, 0));
  const glm::dvec2 upright =
      std::array{glm::dvec2(210, 297), glm::dvec2(215.9, 279.4), glm::dvec2(297, 420)}[choice];
  for (const glm::dvec2 size : {upright, glm::dvec2(upright.y, upright.x)}) {
    if (board.x <= size.x - 10 && board.y <= size.y - 24) return size;
  }
  fail<OptionError>(
      "the board is {:.0f} by {:.0f} mm, which {} paper cannot hold; use smaller squares, a larger "
      "--paper, or --paper fit",
      board.x, board.y, name);
}

// Touching cells of one row are drawn as one strip, so that no hairline separates them.
void add_marker(const Quad& quad, const cv::Mat1b& cells, std::vector<Quad>& ink) {
  const auto at = [&](int x, int y) {
    return quad[0] + ((quad[1] - quad[0]) * static_cast<double>(x) +
                      (quad[3] - quad[0]) * static_cast<double>(y)) /
                         static_cast<double>(cells.rows);
  };
  for (int y = 0; y < cells.rows; ++y) {
    for (int first = 0, end = 0; first < cells.cols; first = ++end) {
      while (end < cells.cols && cells(y, end) == 0) ++end;
      if (end > first) ink.push_back({at(first, y), at(end, y), at(end, y + 1), at(first, y + 1)});
    }
  }
}

// `below` is the room that is left under the board.
Page page_of(const vision::Board& board, const std::string& paper, const std::string& name,
             double below = 0) {
  Page page{paper_for(paper, board.size() * 1000.0 + glm::dvec2(0, below)), board.printed_parts()};
  page.ink.resize(page.ink.size() - board.markers.size());
  for (const auto& [id, quad] : board.markers)
    add_marker(quad, vision::dictionary_of(board.family).draw(id), page.ink);
  for (Quad& quad : page.ink) {
    for (glm::dvec2& corner : quad)
      corner = corner * glm::dvec2(1000, -1000) + (page.size - glm::dvec2(0, 14 + below)) / 2.0;
  }
  const glm::dvec2 foot(page.size.x / 2 - 50, page.size.y - 7);
  page.add_rectangle(foot, {100, 0.4});
  page.captions.emplace_back(foot - glm::dvec2(0, 1.5), name + "    The line is 100 mm long.");
  return page;
}

Page light_card_page(const std::string& paper) {
  constexpr double below = 66;
  Page page = page_of(light_card::markers(), paper, light_card_name, below);
  const glm::dvec2 middle = (page.size - glm::dvec2(0, 14 + below)) / 2.0;
  const glm::dvec2 face(1000 * light_card::post_side, 1000 * light_card::post_height);
  page.add_outline(middle - face.x / 2, glm::dvec2(face.x));
  // The post is black, so that it neither glows nor throws light into its own shadow.
  const glm::dvec2 strip = middle + glm::dvec2(-76, 98);
  constexpr double fold_width = 0.3;
  for (int side = 0; side < 4; ++side)
    page.add_rectangle(strip + glm::dvec2(side * face.x, 0),
                       {face.x - (side < 3 ? fold_width : 0), face.y});
  page.add_outline(strip + glm::dvec2(4 * face.x, 0), {0.7 * face.x, face.y});
  glm::dvec2 place = strip + glm::dvec2(76, 2);
  for (const char* line : {"Cut out the strip with its tab. Fold it at the white",
                           "lines into a square tube, and tape the tab inside.",
                           "Stand it on the small square. Lay this sheet flat,",
                           "close to the board, and film both together.",
                           "Its shadow shows where the light comes from."}) {
    page.captions.emplace_back(place, line);
    place.y += 2 * caption_height;
  }
  return page;
}

std::string svg_of(const Page& page) {
  std::string path;
  for (const Quad& quad : page.ink) {
    for (std::size_t k = 0; k < 4; ++k)
      path += fmt::format("{}{:.3f} {:.3f}", k == 0 ? "\nM" : " L", quad[k].x, quad[k].y);
  }
  std::string texts;
  for (const auto& [place, text] : page.captions)
    texts +=
        fmt::format(R"(<text x="{:g}" y="{:g}" font-family="sans-serif" font-size="{}">{}</text>)",
                    place.x, place.y, caption_height, text);
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:g}mm" height="{1:g}mm" viewBox="0 0 {0:g} {1:g}">
<rect width="100%" height="100%" fill="white"/>
<path d="{2}"/>
{3}
</svg>
)",
      page.size.x, page.size.y, path, texts);
}

void add_page(const Page& page, HPDF_Doc document) {
  constexpr double points = 72 / 25.4;
  const auto place = [&](glm::dvec2 at) {
    return glm::vec2(at.x * points, (page.size.y - at.y) * points);
  };
  HPDF_Page sheet = HPDF_AddPage(document);
  HPDF_Page_SetWidth(sheet, place({page.size.x, 0}).x);
  HPDF_Page_SetHeight(sheet, place({0, 0}).y);
  for (const Quad& quad : page.ink) {
    for (std::size_t k = 0; k < 4; ++k)
      (k == 0 ? HPDF_Page_MoveTo : HPDF_Page_LineTo)(sheet, place(quad[k]).x, place(quad[k]).y);
  }
  HPDF_Page_Fill(sheet);
  HPDF_Page_BeginText(sheet);
  HPDF_Page_SetFontAndSize(sheet, HPDF_GetFont(document, "Helvetica", nullptr),
                           static_cast<float>(caption_height * points));
  for (const auto& [at, text] : page.captions)
    HPDF_Page_TextOut(sheet, place(at).x, place(at).y, text.c_str());
  HPDF_Page_EndText(sheet);
}

std::string pdf_of(const std::vector<Page>& pages) {
  const std::unique_ptr<std::remove_pointer_t<HPDF_Doc>, void (*)(HPDF_Doc)> document(
      HPDF_New(nullptr, nullptr), HPDF_Free);
  for (const Page& page : pages) add_page(page, document.get());
  if (HPDF_SaveToStream(document.get()) != HPDF_OK) fail("it is too large for a PDF; write an SVG");
  HPDF_UINT32 size = HPDF_GetStreamSize(document.get());
  std::string bytes(size, '\0');
  HPDF_ReadFromStream(document.get(), reinterpret_cast<HPDF_BYTE*>(bytes.data()), &size);
  return bytes;
}

std::string png_of(const Page& page) {
  constexpr int pixels_in_millimetre = 12;
  const glm::dvec2 size = glm::round(page.size * double{pixels_in_millimetre});
  check_limit(static_cast<std::size_t>(std::max(size.x, size.y)), limits::texture_side,
              "pixels on a side");
  Image image(size, {255, 255, 255});
  for (const Quad& quad : page.ink) {
    const glm::dvec2 corner = quad[0] * double{pixels_in_millimetre};
    const glm::dmat2 sides =
        glm::dmat2(quad[1] - quad[0], quad[3] - quad[0]) * double{pixels_in_millimetre};
    const glm::dmat2 within = glm::inverse(sides);
    const glm::dvec2 low =
        glm::max(corner + glm::min(sides[0], 0.0) + glm::min(sides[1], 0.0), 0.0);
    const glm::dvec2 high =
        glm::min(corner + glm::max(sides[0], 0.0) + glm::max(sides[1], 0.0), size);
    for (int y = static_cast<int>(low.y); y < high.y; ++y) {
      for (int x = static_cast<int>(low.x); x < high.x; ++x) {
        // The sample is just off the pixel's middle, so that it never lies on an edge.
        if (glm::floor(within * (glm::dvec2(x, y) + 0.50001 - corner)) == glm::dvec2(0))
          image.at(x, y) = {};
      }
    }
  }
  for (const auto& [at, text] : page.captions) {
    cv::putText(mat_of(image), text, point_of(at * double{pixels_in_millimetre}),
                cv::FONT_HERSHEY_SIMPLEX, 0.9, {0, 0, 0, 255}, 2);
  }
  return encode_png(image, 1000 * pixels_in_millimetre);
}

}  // namespace

glm::dvec2 run(const MarkerJob& job) {
  const std::string extension = extension_of(job.output);
  if (extension != ".pdf" && extension != ".svg" && extension != ".png")
    fail<OptionError>("{}: a marker's name must end in .pdf, .svg or .png", job.output);
  Outputs outputs(job.force);
  const bool is_card = job.marker == light_card_name;
  const vision::Board board = is_card ? light_card::markers() : vision::parse_board(job.marker);
  if (!board.is_chessboard() && (board.family.empty() || board.markers.empty())) {
    fail<OptionError>(
        "'{}' does not say which markers to print; name the family too, as in {} or "
        "aruco:50mm:5x5_100:7, or as 'aruco_bc_dict' in a file",
        job.marker, usual_board);
  }
  // A file's name could hold anything, and says nothing to whoever holds the sheet.
  std::error_code ignored;
  const std::string name =
      std::filesystem::exists(job.marker, ignored) ? board.family : one_line(job.marker);
  std::vector<Page> pages;
  if (!is_card) pages.push_back(page_of(board, job.paper, name));
  if (is_card || !board.is_chessboard()) pages.push_back(light_card_page(job.paper));
  outputs.write(job.output, naming_of(job),
                extension == ".pdf"   ? pdf_of(pages)
                : extension == ".svg" ? svg_of(pages[0])
                                      : png_of(pages[0]));
  return board.size();
}

}  // namespace epipole::ar
