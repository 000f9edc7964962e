// This file sets options that are given as typed values and by keywords, as Python gives them.

#include <regex>

#include "options/option_group.h"

namespace epipole {
namespace {

// Turns a typed value into the texts that an option's `set` takes.
struct ValueReader {
  const Option& option;

  Texts operator()(bool value) const {
    if (option.type != OptionType::flag)
      fail<OptionError>("it takes a value other than True or False");
    return {fmt::format("{}", value)};
  }
  Texts operator()(double value) const { return (*this)(fmt::format("{}", value)); }
  Texts operator()(const std::string& text) const {
    if (option.type != OptionType::flag) return {text};
    const std::string word = lower_case(text);
    if (word != "true" && word != "1" && word != "false" && word != "0")
      fail<OptionError>("'{}' is neither true nor false", text);
    return (*this)(word == "true" || word == "1");
  }
  template <class Part>
  Texts operator()(const std::vector<Part>& parts) const {
    if constexpr (std::is_same_v<Part, std::string>) {
      if (option.repeats && option.type != OptionType::list) return parts;
    }
    return (*this)(
        fmt::format("{}", fmt::join(parts, option.type == OptionType::size ? "x" : ",")));
  }
  Texts operator()(const std::map<std::string, std::string>& fields) const {
    if (!option.repeats) fail<OptionError>("it takes one value, and not names with values");
    Texts texts;
    for (const auto& [name, value] : fields) texts.push_back(fmt::format("{}={}", name, value));
    return texts;
  }
};

std::string keyword_of(std::string name) {
  std::ranges::replace(name, '-', '_');
  return name;
}

// Returns all the keywords of an option, with its negation last.
Texts keywords_of(const Option& option) {
  if (!option.has_name && !option.has_negation) return {};
  Texts keywords{keyword_of(option.name)};
  for (const std::string& alias : option.aliases) keywords.push_back(keyword_of(alias));
  if (option.has_negation) keywords.push_back("no_" + keywords[0]);
  return keywords;
}

bool is_negation(const Option& option, const std::string& keyword) {
  return option.has_negation && keyword == keywords_of(option).back();
}

const Option* find_keyword(const OptionTable& table, const std::string& keyword) {
  const auto found = std::ranges::find_if(table, [&](const Option& option) {
    return std::ranges::count(keywords_of(option), keyword) > 0;
  });
  return found == table.end() ? nullptr : &*found;
}

// Spells a word that follows an option in a message, if that word is a value for it.
std::optional<std::string> value_for(const Option& option, const std::string& word) {
  if (option.type == OptionType::flag) return std::nullopt;
  if (parse_number(word)) return word;
  const bool is_choice =
      option.choices && std::ranges::count(option.choices(), word.substr(0, word.find(','))) > 0;
  return is_choice || word.starts_with('.') ? std::optional('"' + word + '"') : std::nullopt;
}

}  // namespace

void set_option(const Option& option, const OptionValue& value) {
  const bool is_named = option.has_name || option.has_negation;
  within(is_named ? "--" + option.name : option.positional, [&] {
    for (const std::string& text : std::visit(ValueReader{option}, value)) option.set(text);
  });
}

bool set_keywords(const OptionTable& table, const std::map<std::string, OptionValue>& keywords,
                  std::string& error) {
  // Options are set in the table's order, as they are from the command line.
  std::multimap<const Option*, const std::string*> given;
  for (const auto& [keyword, value] : keywords) {
    if (given.emplace(find_keyword(table, keyword), &keyword)->first != nullptr) continue;
    Texts known;
    for (const Option& option : table)
      std::ranges::copy(keywords_of(option), std::back_inserter(known));
    error = unknown_name("option", keyword, known);
    error = error.substr(0, error.rfind(" (known: "));
    return false;
  }
  for (const auto& [option, keyword] : given) {
    const OptionValue& value = keywords.at(*keyword);
    if (!is_negation(*option, *keyword)) {
      set_option(*option, value);
    } else if (std::visit(ValueReader{*option}, value) == Texts{"true"}) {
      set_option(*option, false);
    }
  }
  return true;
}

std::string with_keywords(std::string_view message, const OptionTable& table) {
  // An option is a word of its own. The next word may be its value.
  static const std::regex mention(
      R"((^|[ (])(--[a-z][a-z-]*|-o|'-o)(?=$|[ ,;:)])(?: (?!-)([\w.]+(?:,[\w.]+)*))?)");
  std::string result;
  std::string rest(message);
  for (std::smatch found; std::regex_search(rest, found, mention);) {
    const std::string spelt = found[2];
    const std::string keyword = spelt.starts_with("--") ? keyword_of(spelt.substr(2)) : "output";
    const Option* const option = find_keyword(table, keyword);
    result += rest.substr(0, found.position(2));
    std::size_t end = found.position(2) + found.length(2);
    if (option == nullptr) {
      result += spelt;
    } else if (option->type == OptionType::flag) {
      result += keyword_of(option->name) + (is_negation(*option, keyword) ? "=False" : "=True");
    } else {
      const std::optional<std::string> value = value_for(*option, found[3]);
      result += (spelt[0] == '\'' ? "'" : "") + keyword + (value ? "=" + *value : "");
      if (value) end = found.position(0) + found.length(0);
    }
    rest.erase(0, end);
  }
  return result + rest;
}

}  // namespace epipole
