// If a pixel has only one sample, there is nothing to resolve, so this file writes it straight to
// the view atlas. The atlas's colours and depths must be bound as images 2 and 3.

uniform bool direct;
layout(binding = 2) writeonly uniform image2D atlas_colours;
layout(binding = 3) writeonly uniform image2D atlas_depths;

void put_pixel(ivec2 place, vec4 encoded, float z) {
  imageStore(atlas_colours, place, encoded);
  imageStore(atlas_depths, place, vec4(z));
}
