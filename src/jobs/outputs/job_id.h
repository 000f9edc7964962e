#pragma once

#include "epipole/job.h"
#include "platform/file.h"

namespace epipole {

/// Returns a digest of all that decides a job's frames: the contents of the files that it has read,
/// its options, the depth `methods` that it chose, and Epipole's own sources. The folder of the
/// inputs, the output, the shard and the threads do not count, so any machine can go on with the
/// work.
std::string identify_job(const RenderJob& job, const FileLog::Reads& inputs,
                         const std::vector<std::string>& methods);

}  // namespace epipole
