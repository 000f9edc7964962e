// This file chooses how a molecule's atoms are shown, and makes their colours, sticks and balls.

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <map>

#include "base/fail.h"
#include "base/geometry.h"
#include "base/text.h"
#include "epipole/limits.h"
#include "io/data/molecule.h"
#include "io/data/ribbons.h"
#include "io/natural_order.h"
#include "scene/model/colour_maps.h"

namespace epipole {
namespace {

// These are the usual colours of Corey, Pauling and Koltun, with a lighter carbon that shows its
// shading.
glm::vec3 colour_of(const Atom& atom) {
  static const std::map<std::string_view, glm::vec3> colours{
      {"H", {245, 245, 245}}, {"D", {245, 245, 245}}, {"C", {170, 170, 170}},
      {"N", {70, 105, 245}},  {"O", {235, 55, 45}},   {"S", {245, 215, 50}},
      {"P", {250, 140, 25}},  {"F", {80, 220, 70}},   {"Cl", {80, 220, 70}},
      {"Br", {165, 45, 40}},  {"I", {145, 30, 160}},  {"Fe", {220, 105, 50}}};
  if (const auto found = colours.find(atom.element); found != colours.end()) return found->second;
  return atom.is_metal ? glm::vec3(150, 110, 220) : glm::vec3(245, 130, 190);
}

enum class AtomColours : std::uint8_t { element, chain, structure, b_factor, none };

constexpr float stick_radius = 0.22F;

// Another input of the scene may have the column that is named.
std::optional<AtomColours> colours_named(const Structure& structure, const std::string& given,
                                         const Warn& warn) {
  std::string name = lower_case(given);
  std::erase_if(name, [](char letter) { return letter == '-' || letter == '_'; });
  constexpr std::array names{"element", "chain", "structure", "bfactor", "none"};
  const auto colours = static_cast<AtomColours>(std::ranges::find(names, name) - names.begin());
  const bool has_chains = !structure.chains.empty();
  if (colours == AtomColours::element || colours == AtomColours::none ||
      (has_chains && colours < AtomColours::none))
    return colours;
  if (!name.empty())
    report(warn, "--color-by is unused, as its atoms have only {}",
           has_chains ? "element, chain, structure and b-factor" : "their element");
  return std::nullopt;
}

// With `by_default`, atoms outside the ribbons have the colours of their elements.
Cloud coloured_atoms(const Structure& structure, AtomColours colours, bool by_default,
                     const std::vector<bool>& is_in_ribbon) {
  constexpr std::array<glm::vec3, 3> structure_colours{
      {{200, 200, 195}, {225, 87, 89}, {237, 201, 72}}};
  Cloud cloud{.colour_scale = 255};
  cloud.annotations.unit = "\u00C5";
  cloud.legend.scale.title = std::array{"element", "chain", "structure", "B-factor",
                                        ""}[static_cast<std::size_t>(colours)];
  std::map<std::string, glm::vec3> categories;
  for (const Atom& atom : structure.atoms) {
    cloud.positions.push_back(glm::make_vec3(atom.position.data()));
    if (colours == AtomColours::b_factor) cloud.values.push_back(atom.b_factor);
    if (colours >= AtomColours::b_factor) continue;
    const bool is_ligand =
        by_default && colours != AtomColours::element && !is_in_ribbon[atom.residue];
    const auto kind = static_cast<std::size_t>(atom.structure);
    std::pair<std::string, glm::vec3> category(atom.element, colour_of(atom));
    if (colours == AtomColours::chain && !is_ligand)
      category = {structure.chains[atom.chain].substr(0, 80), 255.0F * category_colour(atom.chain)};
    if (colours == AtomColours::structure && !is_ligand)
      category = {std::array{"coil", "helix", "strand"}[kind], structure_colours[kind]};
    cloud.colours.push_back(category.second);
    if (!is_ligand && categories.size() < limits::labels) categories.insert(std::move(category));
  }
  for (const auto& [name, colour] : categories) cloud.legend.categories.push_back(name);
  sort_naturally(cloud.legend.categories);
  for (const std::string& name : cloud.legend.categories)
    cloud.legend.colours.push_back(categories[name] / 255.0F);
  return cloud;
}

// Each half of a stick has the colour of its own atom.
void add_stick(std::uint32_t a, std::uint32_t b, const Mesh& points, Mesh& sticks) {
  for (const std::uint32_t end : {a, b}) {
    sticks.positions.insert(
        sticks.positions.end(),
        {points.positions[end], (points.positions[a] + points.positions[b]) / 2.0F});
    if (!points.colours.empty())
      sticks.colours.insert(sticks.colours.end(), 2, points.colours[end]);
  }
}

// Atoms are bonded if they are little further apart than their covalent radii. Returns which are.
std::vector<bool> add_bonds(const std::vector<Atom>& atoms, const Mesh& points, Mesh& sticks) {
  constexpr float longest = 2.6F;
  std::vector<bool> is_bonded(atoms.size());
  std::map<std::array<int, 3>, std::vector<std::uint32_t>> cells;
  for (const std::uint32_t i : points.indices) {
    if (atoms[i].is_metal || !(glm::length(points.positions[i]) < 1e6F)) continue;
    const glm::ivec3 cell = glm::floor(points.positions[i] / longest);
    for (int k = 0; k < 27; ++k) {
      const auto near =
          cells.find({cell.x + k % 3 - 1, cell.y + k / 3 % 3 - 1, cell.z + k / 9 - 1});
      if (near == cells.end()) continue;
      for (const std::uint32_t other : near->second) {
        const float distance = glm::distance(points.positions[i], points.positions[other]);
        if (distance < 0.4F ||
            distance > atoms[i].covalent_radius + atoms[other].covalent_radius + 0.4F)
          continue;
        add_stick(i, other, points, sticks);
        is_bonded[i] = is_bonded[other] = true;
      }
    }
    // No real matter is denser than this.
    if (auto& own = cells[{cell.x, cell.y, cell.z}]; own.size() < 16) own.push_back(i);
  }
  return is_bonded;
}

// A rung runs from a nucleic acid's backbone to the edge of each base.
void add_rungs(const std::vector<Atom>& atoms, const std::vector<bool>& is_in_ribbon,
               const Mesh& points, Mesh& sticks) {
  std::optional<std::uint32_t> sugar;
  for (std::uint32_t i = 0; i < atoms.size(); ++i) {
    if (atoms[i].role == AtomRole::sugar_carbon) sugar = i;
    if (atoms[i].role == AtomRole::base_tip && is_in_ribbon[atoms[i].residue] && sugar &&
        atoms[*sugar].residue == atoms[i].residue)
      add_stick(*sugar, i, points, sticks);
  }
}

void show_as_ribbons_and_sticks(const std::vector<Atom>& atoms, const std::vector<Trace>& traces,
                                const std::vector<bool>& is_in_ribbon, ModelData& data) {
  Mesh points = std::move(data.meshes[0]);
  const Material material = data.materials[0];
  const glm::dmat4 place = data.parts[0].model_from_mesh;
  data = {.annotations = std::move(data.annotations)};
  if (!traces.empty()) data.add(ribbons_of(traces, atoms, points), material, place);
  const bool is_all_water = std::ranges::all_of(atoms, &Atom::is_in_water);
  for (std::uint32_t i = 0; i < atoms.size(); ++i) {
    if (!is_in_ribbon[atoms[i].residue] && (is_all_water || !atoms[i].is_in_water))
      points.indices.push_back(i);
  }
  Mesh sticks{.primitive = Primitive::lines, .radius = stick_radius};
  const std::vector<bool> is_bonded = add_bonds(atoms, points, sticks);
  add_rungs(atoms, is_in_ribbon, points, sticks);
  if (!sticks.positions.empty()) data.add(std::move(sticks), material, place);
  points.radii.resize(points.radius > 0 ? 0 : atoms.size());
  for (std::size_t i = 0; i < points.radii.size(); ++i)
    points.radii[i] = is_bonded[i] ? 1.5F * stick_radius : 0.9F;
  if (!points.indices.empty()) data.add(std::move(points), material, place);
}

}  // namespace

ModelData model_of(Structure structure, const DataOptions& options, const Warn& warn) {
  std::vector<Atom>& atoms = structure.atoms;
  std::vector<Trace> traces = traces_of(atoms);
  std::size_t residues = 0;
  for (const Trace& trace : traces) {
    residues += trace.size();
    if (!structure.states_secondary_structure) assign_secondary_structure(trace, atoms);
  }
  const std::optional<AtomColours> named = colours_named(structure, options.colour_by, warn);
  const bool by_default = !named;
  AtomColours colours = named.value_or(AtomColours::element);
  MoleculeStyle style = options.molecule_style;
  // A short peptide says little as a ribbon, and a ribbon has no elements and no radius.
  if (style == MoleculeStyle::automatic)
    style = residues < 10 || named == AtomColours::element || options.radius
                ? MoleculeStyle::balls
                : MoleculeStyle::ribbons;
  if (style != MoleculeStyle::ribbons) traces.clear();
  std::vector<bool> is_in_ribbon(atoms.back().residue + 1);
  for (const Trace& trace : traces) {
    for (const std::uint32_t i : trace) is_in_ribbon[atoms[i].residue] = true;
    if (by_default && colours != AtomColours::chain)
      colours = atoms[trace[0]].chain == atoms[traces[0][0]].chain ? AtomColours::structure
                                                                   : AtomColours::chain;
  }
  if (colours != AtomColours::b_factor &&
      (options.colour_range || options.colour_map != DataOptions{}.colour_map))
    report(warn, "the colour map and its range are unused, as they are for --color-by b-factor");

  Cloud cloud = coloured_atoms(structure, colours, by_default, is_in_ribbon);
  // Water at its full size would hide what it surrounds.
  for (const Atom& atom : atoms)
    cloud.radii.push_back(atom.is_in_water ? 0.45F : std::max(atom.van_der_waals_radius, 1.0F));
  ModelData data = model_of(std::move(cloud), options, {0, 1, 0}, warn);
  if (style != MoleculeStyle::balls) show_as_ribbons_and_sticks(atoms, traces, is_in_ribbon, data);
  return data;
}

}  // namespace epipole
