#include "net/transport/keys.h"

#include <sodium.h>

#include "base/fail.h"
#include "base/text.h"
#include "epipole/stream.h"
#include "platform/file.h"
#include "platform/new_files.h"

namespace epipole {
namespace net {
namespace {

namespace fs = std::filesystem;

constexpr int keys_version = 1;
// The mark is a comment, so that public files can be joined. A file without it is of version 1.
constexpr std::string_view version_mark = "# Epipole keys, version ";

// Errors never quote the line, which may hold a secret.
Key parse_key(std::string_view line, std::string_view kind) {
  const std::string label = lower_case(take_word(line));
  if (label != "secret" && label != "public") {
    fail("expected '{}' and a key, as 'epipole keys' writes them, in plain UTF-8 text", kind);
  }
  if (label != kind) fail("this is a {} key, and a {} one is needed", label, kind);
  const std::string_view digits = take_word(line);
  Key key{};
  if (digits.size() != 2 * key.size() ||
      sodium_hex2bin(key.data(), key.size(), digits.data(), digits.size(), nullptr, nullptr,
                     nullptr) != 0) {
    fail("a key is 64 hexadecimal digits");
  }
  // Joining files that lack a last line end puts two keys on one line.
  for (std::string_view word = take_word(line); !word.empty(); word = take_word(line)) {
    if (word.size() == digits.size()) fail("a line may hold only one key");
  }
  return key;
}

std::vector<Key> read_keys(const fs::path& path, std::string_view kind, bool several) {
  return within(path.string(), [&] {
    std::string text = read_file(path, limits::settings_file_bytes);
    refuse_utf16(text);
    std::vector<Key> keys;
    int number = 0;
    for (const std::string_view row : split(text, "\n")) {
      ++number;
      for (std::string_view line : split(row, "\r")) {
        line = trim(without_utf8_mark(line));
        if (line.starts_with(version_mark)) {
          std::string_view rest = line.substr(version_mark.size());
          check_version(parse_number(take_word(rest)).value_or(1), keys_version);
        }
        if (line.empty() || line.starts_with('#')) continue;
        within(fmt::format("line {}", number), [&] { keys.push_back(parse_key(line, kind)); });
      }
    }
    if (keys.empty()) fail("there is no {} key in it", kind);
    if (keys.size() > 1 && !several) fail("there are {} keys in it, not one", keys.size());
    return keys;
  });
}

void create_file(const fs::path& path, std::string_view lines, bool is_secret) {
  within(path.string(), [&] {
    const std::string text = fmt::format("{}{}\n{}", version_mark, keys_version, lines);
    if (!create_new_file(path, text, is_secret)) fail("exists, and a key is never replaced");
  });
}

}  // namespace

Key read_secret_key(const fs::path& path) { return read_keys(path, "secret", false).front(); }
Key read_public_key(const fs::path& path) { return read_keys(path, "public", false).front(); }
std::vector<Key> read_public_keys(const fs::path& path) { return read_keys(path, "public", true); }

Key public_key_of(const Key& secret) {
  Key key{};
  if (sodium_init() < 0 || crypto_scalarmult_base(key.data(), secret.data()) != 0) {
    fail("the secret key is not usable");
  }
  return key;
}

std::string to_hex(const Key& key) {
  std::array<char, 2 * sizeof key + 1> digits{};
  return sodium_bin2hex(digits.data(), digits.size(), key.data(), key.size());
}

}  // namespace net

KeyFiles make_keys(const std::filesystem::path& name) {
  if (!name.has_filename()) fail<OptionError>("keys need a name, such as 'lab-display'");
  if (sodium_init() < 0) fail("the cryptography library cannot start");
  net::Key secret{};
  net::Key open{};
  crypto_box_keypair(open.data(), secret.data());
  const bool has_ending = name.extension() == ".secret" || name.extension() == ".public";
  const std::string stem = has_ending ? name.parent_path() / name.stem() : name;
  KeyFiles files{stem + ".secret", stem + ".public"};
  net::create_file(files.secret_key,
                   fmt::format("# An Epipole secret key. Keep it on this machine.\nsecret {}\n",
                               net::to_hex(secret)),
                   /*is_secret=*/true);
  try {
    net::create_file(
        files.public_key,
        fmt::format("public {} {}\n", net::to_hex(open), one_line(name.filename().string())),
        /*is_secret=*/false);
  } catch (const Error&) {
    std::error_code ignored;
    std::filesystem::remove(files.secret_key, ignored);
    throw;
  }
  return files;
}

}  // namespace epipole
