#pragma once

#include "platform/process/child_process.h"

namespace epipole {

/// Starts `ffmpeg` or `ffprobe`. The arguments are those of ChildProcess. Throws an Error that says
/// what to do.
std::unique_ptr<ChildProcess> start_ffmpeg(const std::vector<std::string>& words,
                                           ChildProcess::Pipe pipe, int shared = -1);

/// Returns the first complaints of ffmpeg, which hold the cause; the later ones only follow from
/// it. They need not have been fatal.
std::string complaint_of(const ChildProcess& ffmpeg);

/// Waits for ffmpeg. Returns the cause of its failure, or nothing if it succeeded or was cancelled.
std::string finish_ffmpeg(ChildProcess& ffmpeg);

/// Returns the arguments that name a file as an input. Neither its name nor a playlist in it can
/// lead to the network.
std::vector<std::string> file_input(const std::string& path);

}  // namespace epipole
