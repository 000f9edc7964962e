#include "io/data/pdb_elements.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "io/data/atoms.h"

namespace epipole {
namespace {

// Returns the first run of letters, in lower case: "1HG1" gives "hg", and "Na+" gives "na".
std::string letters_of(std::string_view name) {
  constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz";
  std::string text = lower_case(name);
  text.erase(0, text.find_first_of(letters));
  return text.substr(0, text.find_first_not_of(letters));
}

}  // namespace

std::string infer_element(std::string_view line) {
  const std::string_view field = line.substr(12, 4);
  std::string name = letters_of(field);
  const std::string residue = letters_of(line.substr(17, 4));
  std::string first = name.substr(0, 1);
  std::string pair = name.substr(0, 2);

  // An ion is a residue of its own name. These are the names that CHARMM uses.
  static const std::map<std::string, std::string> ions{{"bar", "ba"}, {"cal", "ca"}, {"ces", "cs"},
                                                       {"cla", "cl"}, {"lit", "li"}, {"pot", "k"},
                                                       {"rub", "rb"}, {"sod", "na"}};
  if (name == residue && ions.contains(name)) return ions.at(name);
  if ((name == residue || residue == "ion") && atom_of(name)) return name;
  if (name == "se" && (residue == "mse" || residue == "sec")) return name;
  if (is_standard_residue(trim(line.substr(17, 3))) || !atom_of(pair)) return first;
  if (!atom_of(first) || name == "cl" || name == "br") return pair;
  // In any other residue, the name's place decides, unless it reads as one of life's elements
  // followed by a Greek letter or by the atom that it is bound to, such as CA, NE2 or HO1.
  const bool is_organic =
      pair.size() == 2 && std::string_view("chnops").find(pair[0]) != std::string::npos &&
      std::string_view(pair[0] == 'h' ? "efgos" : "abdegh").find(pair[1]) != std::string::npos;
  const bool is_in_first_column = std::isalpha(static_cast<unsigned char>(field[0])) != 0;
  return is_in_first_column && !is_organic && name.size() == 2 ? pair : first;
}

}  // namespace epipole
