#include "jobs/outputs/pieces.h"

#include <map>

#include "base/fail.h"
#include "base/rect.h"
#include "base/text.h"
#include "display/settings.h"
#include "epipole/image_file.h"
#include "io/image/codecs.h"
#include "io/image/png_bands.h"
#include "io/provenance.h"
#include "platform/file.h"
#include "platform/new_files.h"

namespace epipole {
namespace {

namespace fs = std::filesystem;

constexpr int pieces_version = 1;
constexpr std::size_t id_digits_in_name = 8;
const std::vector<std::string> stereo_modes{"", "left_right", "right_left", "top_bottom",
                                            "bottom_top"};

PieceFormat read_piece_format(const std::string& path) {
  return within(path, [&] {
    Settings fields;
    fields.add(parse_json_object(read_file(path, limits::settings_file_bytes)));
    check_version(fields.integer("version", {}, 1, 1'000'000), pieces_version);
    return PieceFormat{fields.text("job"),
                       static_cast<std::size_t>(fields.integer("count", {}, 1, 10'000'000)),
                       fields.pair("size", {1, 1}),
                       fields.number("frame_rate", 0, 0, 1000),
                       {.has_tiles = fields.flag("tiles"),
                        .stereo = stereo_modes[fields.choice("stereo", stereo_modes)],
                        .is_exact = fields.flag("exact"),
                        .pixel_aspect = fields.number("pixel_aspect", 1, 0.01, 100),
                        .needs_hevc = fields.flag("hevc")},
                       fields.flag("alpha"),
                       fields.integer("pixels_in_metre", 0, 0, 1'000'000),
                       fields.flag("default_name") ? Naming::derived : Naming::typed,
                       fields.text("sound")};
  });
}

std::string text_of(const PieceFormat& format) {
  const VideoLayout& layout = format.layout;
  Json fields{{"version", pieces_version},
              {"job", format.job_id},
              {"count", format.count},
              {"size", {format.size.x, format.size.y}},
              {"frame_rate", format.frame_rate},
              {"tiles", layout.has_tiles},
              {"stereo", layout.stereo},
              {"exact", layout.is_exact},
              {"pixel_aspect", layout.pixel_aspect},
              {"hevc", layout.needs_hevc},
              {"default_name", format.naming == Naming::derived},
              {"alpha", format.has_alpha},
              {"pixels_in_metre", format.pixels_in_metre}};
  if (!format.sound_file.empty()) fields["sound"] = format.sound_file;
  return fields.dump(2, ' ', false, Json::error_handler_t::replace);
}

// Only one process at a time takes or removes a folder. Where locks do not work, the identity in
// each piece still keeps jobs apart.
FileLock lock_folder(const std::string& folder) { return {folder, FileLock::Kind::exclusive}; }

Image stacked(const std::vector<std::string>& bands, glm::ivec2 size) {
  Image picture(size);
  int y = 0;
  for (const std::string& file : bands) {
    const Image band = read_image(file);
    if (band.width() != size.x || y + band.height() > size.y)
      fail("{}: it is no band of this picture", file);
    std::ranges::copy(band.pixels(), picture.row(y));
    y += band.height();
  }
  if (y != size.y) fail("{}: the bands have {} rows in place of {}", bands.back(), y, size.y);
  return picture;
}

// Another processor rounds a few pixels differently, and another job differs by far more.
bool look_alike(const Image& a, const Image& b) {
  if (a.size() != b.size()) return false;
  std::size_t differing = 0;
  for (std::size_t i = 0; i < a.pixels().size(); ++i) {
    const Rgba8 p = a.pixels()[i];
    const Rgba8 q = b.pixels()[i];
    differing += std::max({std::abs(p.r - q.r), std::abs(p.g - q.g), std::abs(p.b - q.b),
                           std::abs(p.a - q.a)}) > 2
                     ? 1
                     : 0;
  }
  constexpr int pixels_per_allowed_difference = 2000;
  return differing * pixels_per_allowed_difference <= a.pixels().size();
}

// Pieces with no identity come with one sample of the same frame from each shard.
std::set<std::string> samples_in(const std::string& folder) {
  std::set<std::string> samples;
  for (const fs::path& path : files_in(folder)) {
    if (path.filename().string().starts_with("sample-") && is_own_file(path)) samples.insert(path);
  }
  return samples;
}

void check_samples(const std::set<std::string>& samples) {
  if (samples.size() < 2) return;
  const Image first = read_image(*samples.begin());
  for (const std::string& sample : samples) {
    if (!look_alike(first, read_image(sample)))
      fail("{} and {} differ, so those shards had other inputs or options; run the job again",
           *samples.begin(), fs::path(sample).filename().string());
  }
}

}  // namespace

std::unique_ptr<VideoWriter> PieceFormat::open_video(const std::string& output) const {
  VideoLayout own = layout;
  own.is_short = count > 0 && count * Rect{{0, 0}, size}.area() < 2 * max_unbanded_pixels;
  const VideoFacts facts{.rate_text = fmt::format("{}", frame_rate),
                         .rate = frame_rate,
                         .sound = sound_file.empty() ? "" : probe_video(sound_file).sound};
  return std::make_unique<VideoWriter>(output, size, facts, sound_file,
                                       static_cast<double>(count) / frame_rate, own);
}

Pieces::Pieces(std::string output, PieceFormat format)
    : output_(std::move(output)), format_(std::move(format)) {
  const std::string own =
      fmt::format("{}.{}.parts", output_, format_.job_id.substr(0, id_digits_in_name));
  std::error_code ignored;
  if ((fs::exists(own, ignored) && take(own)) || take(output_ + ".parts") || take(own)) return;
  fail("{}: it holds other files than this job's pieces; move it away", own);
}

Pieces::Pieces(std::string output, std::string folder)
    : output_(std::move(output)), folder_(std::move(folder)) {
  format_ = read_piece_format(description());
  hold();
}

bool Pieces::take(const std::string& folder) {
  folder_ = folder;
  // The frames of a private video are private too.
  std::error_code ignored;
  const fs::perms others = fs::perms::group_all | fs::perms::others_all;
  const bool is_private = (fs::status(output_, ignored).permissions() & others) == fs::perms::none;
  within(folder, [&] { return create_new_folder(folder, is_private); });
  const FileLock lock = lock_folder(folder);
  // The job that had it may have finished meanwhile.
  if (!fs::exists(fs::symlink_status(folder, ignored))) return take(folder);
  if (!lock || !fs::is_directory(folder, ignored)) return false;

  if (peek_file(description(), 0, limits::settings_file_bytes).find(format_.job_id) ==
      std::string::npos) {
    if (std::ranges::any_of(files_in(folder), [](const fs::path& path) {
          return !path.filename().string().starts_with('.');
        }))
      return false;
    within(folder, [&] { write_file(description(), text_of(format_)); });
  }
  fs::last_write_time(description(), fs::file_time_type::clock::now(), ignored);
  hold();
  return true;
}

void Pieces::hold() { lock_ = FileLock(description(), FileLock::Kind::shared); }

std::optional<std::string> Pieces::output_of(const fs::path& folder) {
  if (folder.extension() != ".parts") return std::nullopt;
  fs::path output = fs::path(folder).replace_extension();
  const std::string id = output.extension();
  if (id.size() == id_digits_in_name + 1 &&
      id.find_first_not_of("0123456789abcdef", 1) == std::string::npos)
    output.replace_extension();
  return output;
}

std::vector<std::string> Pieces::folders_of(const std::string& output) {
  std::multimap<fs::file_time_type, std::string, std::greater<>> by_time;
  for (const fs::path& path : files_in(folder_of(output))) {
    std::error_code missing;
    if (output_of(path.filename()) != fs::path(output).filename()) continue;
    const fs::file_time_type time = fs::last_write_time(path / "pieces.json", missing);
    if (!missing) by_time.emplace(time, fs::path(output).replace_filename(path.filename()));
  }
  std::vector<std::string> folders;
  folders.reserve(by_time.size());
  for (const auto& [time, folder] : by_time) folders.push_back(folder);
  return folders;
}

std::string Pieces::file(std::size_t index) const {
  return fmt::format("{}/{:06}.png", folder_, index);
}

bool Pieces::has(std::size_t index) const { return job_id_of(file(index)) == format_.job_id; }

void Pieces::warn_of_other_jobs(const Warn& warn) const {
  for (const std::string& other : folders_of(output_)) {
    if (fs::path(other).filename() == fs::path(folder_).filename()) continue;
    report(warn,
           "{} holds the pieces of another job, with other inputs or options; they stay until you "
           "join that folder or remove it",
           other);
  }
}

void Pieces::join() const {
  std::vector<std::string> files;
  std::vector<std::size_t> missing;
  for (std::size_t i = 0; i < format_.count; ++i) {
    files.push_back(file(i));
    if (!has(i)) missing.push_back(i);
  }
  if (!missing.empty()) {
    const std::string& first = files[missing[0]];
    fail(
        "{}: {} of {} pieces are missing{}, from {} on; run their shards, or the job with --resume",
        folder_, missing.size(), format_.count, job_id_of(first) ? " or of another job" : "",
        fs::path(first).filename().string());
  }
  if (format_.job_id.empty()) check_samples(samples_in(folder_));

  const std::size_t pixels = Rect{{0, 0}, format_.size}.area();
  if (format_.frame_rate > 0) {
    const std::unique_ptr<VideoWriter> video = format_.open_video(output_);
    for (const std::string& frame : files) video->write(read_image(frame));
    video->finish();
  } else if (pixels > max_unbanded_pixels && image_format_of(output_) == ImageFormat::png) {
    join_png_bands(files, format_.size, format_.has_alpha, format_.pixels_in_metre, output_);
  } else {
    check_limit(pixels, limits::picture_pixels, "pixels in a picture that is held whole");
    write_image(output_, stacked(files, format_.size), format_.pixels_in_metre);
  }
}

// Whatever else a user has put there stays.
void Pieces::remove() {
  const FileLock lock = lock_folder(folder_);
  // A failed attempt gives up the shared lock, so the last process to finish always gets through.
  if (!lock_.try_to_make_exclusive()) return;
  std::error_code ignored;
  for (std::size_t i = 0; i < format_.count; ++i) {
    if (has(i) && is_own_file(file(i))) fs::remove(file(i), ignored);
  }
  for (const std::string& sample : samples_in(folder_)) fs::remove(sample, ignored);
  remove_abandoned_files(folder_, std::chrono::seconds(0));
  lock_ = FileLock();
  fs::remove(description(), ignored);
  fs::remove(folder_, ignored);
}

}  // namespace epipole
