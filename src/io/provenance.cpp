#include "io/provenance.h"

#include <map>

#include "base/fail.h"
#include "io/image/png_chunks.h"
#include "platform/digest.h"
#include "platform/file.h"

namespace epipole {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

constexpr std::string_view job_mark = "Epipole job ";
constexpr std::size_t digest_digits = 16;
constexpr std::string_view ebml_void_start = "\xEC\x98";
constexpr std::string_view jpeg_end = "\xFF\xD9";

// Describes one format's comment around "Epipole " and the digest, which are 24 bytes in all.
struct SealForm {
  std::string_view before{};
  std::string_view after{};
  // This many bytes at the end of `after` ended the file before it was sealed.
  std::size_t moved = 0;
  // JSON has no comments, so the digest's bits are written as spaces and tabs.
  bool is_white_space = false;

  [[nodiscard]] std::string with(const std::string& digest) const {
    if (!is_white_space) return fmt::format("{}Epipole {}{}", before, digest, after);
    std::string bits = fmt::format("{:032b}\n", std::stoul(digest.substr(0, 8), nullptr, 16));
    std::ranges::replace(bits, '0', ' ');
    std::ranges::replace(bits, '1', '\t');
    return bits;
  }
  [[nodiscard]] std::string blank() const { return with(std::string(digest_digits, '0')); }
};

std::optional<SealForm> seal_form_of(const fs::path& name) {
  constexpr SealForm jpeg_comment{"\xFF\xFE\0\x1A"sv, jpeg_end, 2};
  constexpr SealForm free_box{"\0\0\0 free"sv};
  constexpr SealForm ebml_void{ebml_void_start};
  static const std::map<std::string, SealForm> forms{{".exr", {}},
                                                     {".gif", {"\x21\xFE\x18", "\0;"sv, 1}},
                                                     {".hdr", {"\n# ", "\n"}},
                                                     {".html", {"<!-- ", " -->\n"}},
                                                     {".jpeg", jpeg_comment},
                                                     {".jpg", jpeg_comment},
                                                     {".json", {.is_white_space = true}},
                                                     {".mkv", ebml_void},
                                                     {".mov", free_box},
                                                     {".mp4", free_box},
                                                     {".pdf", {"% ", "\n"}},
                                                     {".webm", ebml_void},
                                                     {".yml", {"# ", "\n"}}};
  const auto found = forms.find(extension_of(name));
  return found == forms.end() ? std::nullopt : std::optional(found->second);
}

// Matroska wants all elements within its Segment, whose size ffmpeg writes as 1 and seven bytes.
void grow_segment(PendingFile& file, std::size_t count) {
  constexpr std::string_view segment = "\x18\x53\x80\x67\x01";
  const std::string start = peek_file(file.path(), 0, 128);
  const std::size_t at = start.find(segment);
  if (at == std::string::npos || at + segment.size() + 7 > start.size()) return;
  const std::size_t field = at + segment.size() - 1;
  const std::uint64_t size = std::uint64_t{big_endian(start.substr(field, 4))} << 32U |
                             big_endian(start.substr(field + 4, 4));
  std::string bytes;
  for (const unsigned shift : {32U, 0U}) append_big_endian(bytes, (size + count) >> shift);
  file.overwrite(field, bytes);
}

bool is_whole_picture(const fs::path& path) {
  const std::string end = peek_file(path, -std::ssize(png_end()), png_end().size());
  return end == png_end() || end.ends_with(jpeg_end);
}

std::string stated_job_id(const fs::path& path) {
  const std::string start = peek_file(path, 0, 128);
  const std::size_t at = start.find(job_mark);
  return at == std::string::npos ? "" : start.substr(at + job_mark.size(), digest_digits);
}

}  // namespace

void seal(PendingFile& file, const fs::path& name) {
  const std::optional<SealForm> form = seal_form_of(name);
  const std::uintmax_t size = fs::file_size(file.path());
  if (!form || size < form->moved) return;
  if (form->before == ebml_void_start) grow_segment(file, form->blank().size());
  file.truncate(size - form->moved);
  file.write(form->with(digest_of_file(file.path())));
}

void write_sealed(const fs::path& path, std::string_view bytes) {
  within(path.string(), [&] {
    PendingFile file(path);
    file.write(bytes);
    seal(file, path);
    file.commit();
  });
}

bool is_own_file(const fs::path& path) {
  const std::optional<SealForm> form = seal_form_of(path);
  if (!form) return is_own_png(path);
  // A crash may cut a frame short, and with it its seal.
  if (form->after == jpeg_end && !is_whole_picture(path)) return !stated_job_id(path).empty();
  const std::string blank = form->blank();
  const std::string end = peek_file(path, -std::ssize(blank), blank.size());
  return end.size() == blank.size() && end.starts_with(form->before) &&
         end == form->with(digest_of_file(path, state_of(path).second - end.size()));
}

std::string job_text(const std::string& job_id) { return std::string(job_mark) + job_id; }

std::string with_job_id(std::string picture, const std::string& job_id) {
  if (job_id.empty()) return picture;
  const std::string text = job_text(job_id);
  if (picture.ends_with(png_end())) return with_png_comment(std::move(picture), text);
  // JFIF's own segment must come first, and takes the bytes up to here.
  constexpr std::size_t after_jfif = 20;
  return picture.insert(after_jfif,
                        std::string("\xFF\xFE\0"sv) + static_cast<char>(text.size() + 2) + text);
}

std::optional<std::string> job_id_of(const fs::path& path) {
  const bool is_whole = extension_of(path) == ".exr" ? is_own_file(path) : is_whole_picture(path);
  return is_whole ? std::optional(stated_job_id(path)) : std::nullopt;
}

}  // namespace epipole
