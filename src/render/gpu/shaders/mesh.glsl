// This file declares a mesh's buffers for compute shaders, which only read them.
// Uploads::bind_storage() binds them.

layout(std430, binding = 0) readonly buffer Positions { float mesh_positions[]; };
layout(std430, binding = 7) readonly buffer Indices { uint mesh_indices[]; };
// The frame's triangles are numbered from 1, and the mesh's first triangle has this number.
uniform int first_number;
uniform bool two_sided;

// Vectors are read as floats, because an array of vec3 would be padded.
#define VEC3_AT(floats, i) vec3(floats[3u * (i)], floats[3u * (i) + 1u], floats[3u * (i) + 2u])
