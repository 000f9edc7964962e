// An XYZ file has the count of atoms, a comment, and then a line for each atom with its element, x,
// y and z.

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "epipole/limits.h"
#include "io/data/molecule.h"
#include "io/meshes/statements.h"

namespace epipole {
namespace {

std::string_view take_xyz_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  text.remove_prefix(std::min<std::size_t>(text.starts_with("\r\n") ? 2 : 1, text.size()));
  return line;
}

/// Says which words of a line hold the element and the position.
struct XyzColumns {
  std::size_t element = 0;
  std::size_t position = 1;
};

// Extended XYZ names its columns in the comment, as in "Properties=species:S:1:pos:R:3".
std::optional<XyzColumns> stated_columns(std::string_view comment) {
  constexpr std::string_view key = "properties=";
  const std::string text = lower_case(comment);
  const std::size_t start = text.find(key);
  if (start == std::string::npos) return std::nullopt;
  std::string_view rest = std::string_view(text).substr(start + key.size());
  if (rest.starts_with('"')) rest.remove_prefix(1);
  const std::vector<std::string_view> fields = split(take_word(rest), ":\"");
  XyzColumns columns;
  for (std::size_t i = 0, column = 0; i + 2 < fields.size(); i += 3) {
    if (fields[i] == "species") columns.element = column;
    if (fields[i] == "pos") columns.position = column;
    column +=
        static_cast<std::size_t>(std::clamp(parse_number(fields[i + 2]).value_or(1), 0.0, 99.0));
  }
  return columns;
}

// Fortran writes an exponent with D.
std::optional<double> xyz_number(std::string_view word) {
  std::string text = lower_case(word);
  std::ranges::replace(text, 'd', 'e');
  return parse_coordinate(text);
}

std::optional<Atom> numbered_element(std::string_view word) {
  const double number = parse_number(word).value_or(0);
  return number >= 1 && number <= 118 && number == std::floor(number)
             ? atom_of(static_cast<int>(number))
             : std::nullopt;
}

/// Reads the atoms of an XYZ file, line by line.
class XyzReader {
 public:
  // Without a count and a comment, only plain symbols show that a file is a molecule.
  XyzReader(bool has_header, std::optional<XyzColumns> columns)
      : has_header_(has_header), columns_(columns) {}

  std::optional<Atom> read(std::string_view line) {
    std::vector<std::string_view> words;
    while (!trim(line).empty()) words.push_back(take_word(line));
    if (words.size() < 4) return std::nullopt;
    // Tinker numbers its lines.
    const bool has_serial = parse_number(words[0]) && !xyz_number(words[1]);
    XyzColumns columns = columns_.value_or(has_serial ? XyzColumns{1, 2} : XyzColumns{});
    if (std::max(columns.element + 1, columns.position + 3) > words.size()) return std::nullopt;
    std::optional<Atom> atom = element_of(words[columns.element]);
    // GAMESS puts the nuclear charge before the position. The first atom decides for all.
    if (const auto charge = numbered_element(words[1]); !has_charges_)
      has_charges_ =
          !columns_ && words.size() == 5 && atom && charge && charge->element == atom->element;
    if (*has_charges_ && words.size() == 5) columns.position = 2;
    for (std::size_t k = 0; k < 3 && atom; ++k) {
      const std::optional<double> coordinate = xyz_number(words[columns.position + k]);
      if (!coordinate) return std::nullopt;
      atom->position[k] = *coordinate;
    }
    return atom;
  }

  bool has_numbers = false;
  bool has_labels = false;

 private:
  // An element may be a symbol, an atomic number, or a label such as "C12" or "OW".
  std::optional<Atom> element_of(std::string_view word) {
    if (auto atom = atom_of(word); atom || !has_header_) return atom;
    if (parse_number(word)) {
      has_numbers = true;
      return numbered_element(word);
    }
    has_labels = true;
    if (auto atom = atom_of(word.substr(0, word.find_first_of("0123456789")))) return atom;
    return word.size() <= 4 && word.find_first_of("CHNOS") == 0 ? atom_of(word.substr(0, 1))
                                                                : std::nullopt;
  }

  bool has_header_;
  std::optional<XyzColumns> columns_;
  std::optional<bool> has_charges_;
};

// A surveyor's points "P1", "P2" and so on must not be read as phosphorus.
bool are_point_names(const std::vector<Atom>& atoms) {
  return atoms[0].element != "C" && std::ranges::all_of(atoms, [&](const Atom& atom) {
           return atom.element == atoms[0].element;
         });
}

}  // namespace

std::optional<Structure> import_xyz_molecule(std::string_view text, const Warn& warn) {
  text = trim(without_utf8_mark(text));
  const std::string_view whole = text;
  std::string_view first = take_xyz_line(text);
  // The count is 0 if the file states none.
  double count = parse_number(take_word(first)).value_or(0);
  // Only a title may follow the count.
  if (xyz_number(take_word(first)) ||
      XyzReader(true, {}).read(whole.substr(0, whole.size() - text.size())))
    count = 0;
  // A scanner's file may begin with a count too, but has a point where the comment would be.
  const std::string_view before_comment = text;
  const std::string_view comment = take_xyz_line(text);
  const bool has_header = count > 0 && !XyzReader(true, {}).read(comment);
  if (!has_header) text = count > 0 ? before_comment : whole;

  XyzReader reader(has_header, has_header ? stated_columns(comment) : std::nullopt);
  std::vector<Atom> atoms;
  while (!text.empty() && (count <= 0 || static_cast<double>(atoms.size()) < count)) {
    const std::string_view line = take_xyz_line(text);
    if (trim(line).empty()) continue;
    const std::optional<Atom> atom = reader.read(line);
    if (!atom) return std::nullopt;
    atoms.push_back(*atom);
    check_limit(atoms.size(), limits::vertices, "atoms");
  }
  if (atoms.empty() || (reader.has_labels && are_point_names(atoms))) return std::nullopt;
  if (static_cast<double>(atoms.size()) < count)
    fail("it counts {} atoms but has {}; is the file cut short?", count, atoms.size());
  if (!trim(text).empty())
    report(warn, "only its first {} atoms, which are one frame, are shown", atoms.size());
  if (reader.has_numbers && comment.find("Timestep") != std::string_view::npos)
    report(warn,
           "LAMMPS numbers its types of atom, which are taken for atomic numbers; "
           "'dump_modify element' writes their symbols");
  return Structure{std::move(atoms)};
}

}  // namespace epipole
