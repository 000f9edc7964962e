// A mesh's buffers, as a compute shader reads them; see Uploads::bind_storage().

layout(std430, binding = 0) readonly buffer Positions { float mesh_positions[]; };
layout(std430, binding = 7) readonly buffer Indices { uint mesh_indices[]; };
// The number of its triangle 0 in the frame. Those count from 1.
uniform int first_number;
uniform bool two_sided;

// An array of vec3 would be padded.
#define VEC3_AT(floats, i) vec3(floats[3u * (i)], floats[3u * (i) + 1u], floats[3u * (i) + 2u])
