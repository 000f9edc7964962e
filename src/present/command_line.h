#pragma once

#include "epipole/view.h"

namespace epipole::present {

/// The `epipole view` command for a POSIX shell that starts this job. It leaves out what is as by
/// default, and the job's frames and output.
std::string command_line_of(const ViewJob& job);

}  // namespace epipole::present
