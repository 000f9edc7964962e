#pragma once

#include <functional>

#include "study/analysis/answers.h"

namespace epipole::study {

/// Takes the cause for a note, and the name of something that it applies to.
using Note = std::function<void(const std::string& cause, const std::string& name)>;

/// Fills in the figures of a block that asks what is real. `result` has an entry for each of the
/// block's conditions. Throws OptionError for a control that is not there.
void analyse_realism(const BlockAnswers& block, const TestOptions& options, const Note& note,
                     BlockResult& result);

/// Returns the numbers of the participants who chose one option in all of several trials.
std::vector<std::size_t> constant_responders(const BlockAnswers& block);

}  // namespace epipole::study
