#include "io/data/atoms.h"

#include <gemmi/cif.hpp>
#include <gemmi/mmcif.hpp>
#include <gemmi/pdb.hpp>
#include <gemmi/resinfo.hpp>
#include <map>

namespace epipole {
namespace {

Atom atom_at(const gemmi::Element& element, const gemmi::Position& place, bool is_in_water) {
  return {{place.x, place.y, place.z}, element.vdw_r(), element.name(),
          element.is_metal(),          is_in_water,     element.covalent_r()};
}

std::optional<Atom> lone_atom(const gemmi::Element& element) {
  if (element == gemmi::El::X) return std::nullopt;
  return atom_at(element, {0, 0, 0}, false);
}

// Simulation packages have names of their own for water.
bool is_water(const gemmi::Residue& residue) {
  const std::string& name = residue.name;
  return residue.is_water() || name == "SOL" || name == "TIP" || name == "SPC";
}

AtomRole role_of(const gemmi::Atom& atom, const gemmi::Residue& residue) {
  const auto has = [&](const char* name) { return residue.find_atom(name, '*') != nullptr; };
  if (atom.name == "CA" && atom.element == gemmi::El::C) return AtomRole::alpha_carbon;
  if (atom.name == "C3'") return AtomRole::sugar_carbon;
  // These nitrogens pair with the other strand. Only purines have an N9.
  if ((atom.name == "N1" || atom.name == "N3") && (atom.name == "N1") == has("N9"))
    return AtomRole::base_tip;
  return AtomRole::other;
}

/// Copies gemmi's chains into a Structure.
class ChainCopier {
 public:
  explicit ChainCopier(const gemmi::Structure& read) {
    const auto note = [&](const auto& part, SecondaryStructure kind) {
      const auto first = part.start.res_id.seqid.num;
      const auto last = part.end.res_id.seqid.num;
      if (first && last) stretches_[part.start.chain_name].push_back({*first, *last, kind});
    };
    for (const gemmi::Helix& helix : read.helices) note(helix, SecondaryStructure::helix);
    for (const gemmi::Sheet& sheet : read.sheets) {
      for (const auto& strand : sheet.strands) note(strand, SecondaryStructure::strand);
    }
    structure.model_count = read.models.size();
    structure.states_secondary_structure = !stretches_.empty();
    for (const gemmi::Assembly& assembly : read.assemblies)
      structure.assemblies.push_back(assembly.name);
  }

  /// Copies the chains of a model, or only those of an assembly's generator, as one more copy.
  void add(const gemmi::Model& model, const gemmi::Assembly::Gen* generator,
           const gemmi::Transform& transform) {
    std::map<std::string, std::uint32_t> numbers;
    for (const gemmi::Chain& chain : model.chains) {
      for (const gemmi::Residue& residue : chain.residues) {
        if (generator != nullptr && !gemmi::in_vector(chain.name, generator->chains) &&
            !gemmi::in_vector(residue.subchain, generator->subchains))
          continue;
        const auto [entry, is_new] = numbers.try_emplace(chain.name, structure.chains.size());
        if (is_new) {
          const int copy = ++copies_[chain.name];
          structure.chains.push_back(copy == 1 ? chain.name
                                               : chain.name + "-" + std::to_string(copy));
        }
        add(residue, entry->second, structure_of(chain, residue), transform);
      }
    }
  }

  Structure structure;

 private:
  /// Names the residues of one helix or strand.
  struct Stretch {
    int first;
    int last;
    SecondaryStructure kind;
  };

  SecondaryStructure structure_of(const gemmi::Chain& chain, const gemmi::Residue& residue) {
    const int number = residue.seqid.num.value;
    for (const Stretch& stretch : stretches_[chain.name]) {
      if (number >= stretch.first && number <= stretch.last) return stretch.kind;
    }
    return SecondaryStructure::coil;
  }

  void add(const gemmi::Residue& residue, std::uint32_t chain, SecondaryStructure kind,
           const gemmi::Transform& transform) {
    for (const gemmi::Atom& atom : residue.atoms) {
      if (atom.has_altloc() && residue.find_atom(atom.name, '*') != &atom) continue;
      Atom& own = structure.atoms.emplace_back(
          atom_at(atom.element, gemmi::Position(transform.apply(atom.pos)), is_water(residue)));
      own.b_factor = atom.b_iso;
      own.chain = chain;
      own.residue = residue_count_;
      own.role = role_of(atom, residue);
      own.structure = kind;
    }
    ++residue_count_;
  }

  std::map<std::string, std::vector<Stretch>> stretches_;
  std::map<std::string, int> copies_;
  std::uint32_t residue_count_ = 0;
};

}  // namespace

Structure read_atoms(std::string_view text, bool is_cif, bool takes_all_models,
                     const std::string& assembly, std::size_t most) {
  const gemmi::Structure read =
      is_cif ? gemmi::make_structure(gemmi::cif::read_memory(text.data(), text.size(), "line"))
             : gemmi::read_pdb_from_memory(text.data(), text.size(), "the file");
  ChainCopier copier(read);
  for (std::size_t i = 0;
       assembly.empty() && i < read.models.size() && (i == 0 || takes_all_models); ++i)
    copier.add(read.models[i], nullptr, {});
  for (const gemmi::Assembly& own : read.assemblies) {
    if (assembly.empty() || own.name != assembly || read.models.empty()) continue;
    for (const gemmi::Assembly::Gen& generator : own.generators) {
      for (std::size_t i = 0;
           i < generator.operators.size() && copier.structure.atoms.size() <= most; ++i)
        copier.add(read.models[0], &generator, generator.operators[i].transform);
    }
  }
  return std::move(copier.structure);
}

std::optional<Atom> atom_of(std::string_view symbol) {
  if (symbol.empty() || symbol.size() > 2) return std::nullopt;
  // gemmi would ignore a second character that is not a letter.
  if (symbol.size() == 2 && std::isalpha(static_cast<unsigned char>(symbol[1])) == 0)
    return std::nullopt;
  return lone_atom(gemmi::Element(std::string(symbol)));
}

std::optional<Atom> atom_of(int atomic_number) { return lone_atom(gemmi::Element(atomic_number)); }

bool is_standard_residue(std::string_view name) {
  const gemmi::ResidueInfo residue = gemmi::find_tabulated_residue(std::string(name));
  return residue.is_standard() || residue.is_water();
}

}  // namespace epipole
