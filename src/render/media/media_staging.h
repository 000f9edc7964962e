#pragma once

#include "render/media/media_job.h"

namespace epipole::media {

/// These add a draw to the job, unless nothing of it can show.
void stage_voxels(const Draw& draw, const VoxelTables& tables, MediaJob& job);
void stage_splats(const Draw& draw, MediaJob& job);

/// Sets the job's groups and margin, once all draws are staged.
void group_views(MediaJob& job);

}  // namespace epipole::media
