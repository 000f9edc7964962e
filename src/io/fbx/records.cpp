#include "io/fbx/records.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <utility>

#include "base/text.h"

namespace epipole::fbx {
namespace {

constexpr int max_levels = 4;
constexpr std::size_t max_values = 8;

// Reads the records of a binary file. Past the end it gives zeros, which end every list.
class BinaryReader {
 public:
  explicit BinaryReader(std::string_view bytes) : bytes_(bytes) {
    // Offsets grew to 64 bits in version 7.5.
    offset_size_ = whole(4) >= 7500 ? 8 : 4;
  }

  void read_children(Record& parent, std::size_t end, int level) {
    while (at_ < end) {
      const std::uint64_t record_end = whole(offset_size_);
      const std::uint64_t count = whole(offset_size_);
      const std::uint64_t values_size = whole(offset_size_);
      const std::string_view name = take(whole(1));
      if (record_end < at_ || record_end > end || values_size > record_end - at_) return;
      const std::size_t values_end = at_ + values_size;
      Record& record = parent.children.emplace_back(Record{name});
      while (record.values.size() < std::min<std::uint64_t>(count, max_values) &&
             read_value(record))
        continue;
      at_ = values_end;
      if (level < max_levels) read_children(record, record_end, level + 1);
      at_ = record_end;
    }
  }

 private:
  std::string_view take(std::size_t count) {
    const std::string_view taken = bytes_.substr(std::min(at_, bytes_.size()), count);
    at_ += count;
    return taken;
  }

  std::uint64_t whole(std::size_t size) {
    std::uint64_t value = 0;
    for (int shift = 0; const char byte : take(size))
      value |= std::uint64_t{static_cast<std::uint8_t>(byte)} << std::exchange(shift, shift + 8);
    return value;
  }

  bool read_value(Record& record) {
    const auto type = static_cast<char>(whole(1));
    Value value;
    if (type == 'S') {
      value.text = take(whole(4));
    } else if (type == 'D') {
      value.number = std::bit_cast<double>(whole(8));
    } else if (type == 'F') {
      value.number = std::bit_cast<float>(static_cast<std::uint32_t>(whole(4)));
    } else if (const std::size_t power = std::string_view("CYIL").find(type); power < 4) {
      value.id = static_cast<std::int64_t>(whole(std::size_t{1} << power));
      value.number = static_cast<double>(value.id);
    } else {
      return false;
    }
    record.values.push_back(value);
    return true;
  }

  std::string_view bytes_;
  // The version follows the file's mark.
  std::size_t at_ = 23;
  std::size_t offset_size_;
};

// Removes the values from the start of a line, which then begins with any brace.
std::vector<Value> take_text_values(std::string_view& line) {
  std::vector<Value> values;
  while (values.size() < max_values) {
    line.remove_prefix(std::min(line.find_first_not_of(" \t\r,"), line.size()));
    if (line.empty() || line[0] == '{' || line[0] == '}' || line[0] == ';') break;
    Value& value = values.emplace_back();
    const bool is_quoted = line[0] == '"';
    const std::size_t end =
        std::min(is_quoted ? line.find('"', 1) : line.find_first_of(" \t\r,{}"), line.size());
    if (is_quoted) {
      value.text = line.substr(1, end - 1);
    } else {
      value.number = parse_number(line.substr(0, end)).value_or(0);
      std::from_chars(line.data(), line.data() + end, value.id);
    }
    line.remove_prefix(std::min(end + (is_quoted ? 1 : 0), line.size()));
  }
  return values;
}

// Every exporter begins each record on a line of its own, and ends that line with any opening
// brace.
Record read_text_records(std::string_view text) {
  Record root;
  std::vector<Record*> open{&root};
  // This counts the levels that are open but not kept.
  std::size_t deeper = 0;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    std::string_view line = trim(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
    if (line.starts_with('}')) {
      if (deeper == 0 && open.size() > 1) open.pop_back();
      deeper -= deeper > 0 ? 1 : 0;
    }
    const std::size_t colon = line.substr(0, 64).find(':');
    if (line.starts_with(';') || colon == std::string_view::npos) continue;
    const bool opens = line.ends_with('{');
    if (deeper > 0 || open.size() > max_levels) {
      deeper += opens ? 1 : 0;
      continue;
    }
    Record& record = open.back()->children.emplace_back(Record{line.substr(0, colon)});
    line.remove_prefix(colon + 1);
    record.values = take_text_values(line);
    if (opens) open.push_back(&record);
  }
  return root;
}

}  // namespace

const Value& Record::value(std::size_t index) const {
  static const Value none;
  return index < values.size() ? values[index] : none;
}

const Record& Record::child(std::string_view child_name) const {
  static const Record none;
  const auto found = std::ranges::find(children, child_name, &Record::name);
  return found == children.end() ? none : *found;
}

// A property is its name, its type, a label, its flags, and then its values.
const Value* Record::property(std::string_view property_name) const {
  for (const Record& entry : child("Properties70").children) {
    if (entry.value(0).text == property_name) return &entry.value(4);
  }
  return nullptr;
}

double Record::number(std::string_view property_name, double fallback) const {
  const Value* const found = property(property_name);
  return found == nullptr ? fallback : found->number;
}

// Binary files write "name\0\1Class", and text files "Class::name".
std::string_view Record::object_name() const {
  const std::string_view text = value(1).text;
  if (const std::size_t end = text.find('\0'); end != std::string_view::npos)
    return text.substr(0, end);
  const std::size_t mark = text.find("::");
  return mark == std::string_view::npos ? text : text.substr(mark + 2);
}

Record read_records(std::string_view bytes) {
  if (!bytes.starts_with("Kaydara FBX Binary")) return read_text_records(bytes);
  Record root;
  BinaryReader(bytes).read_children(root, bytes.size(), 1);
  return root;
}

}  // namespace epipole::fbx
