// Where a pixel has one sample, there is nothing to resolve, and it goes straight to the sheet.

uniform bool direct;
layout(binding = 2) writeonly uniform image2D atlas_colours;
layout(binding = 3) writeonly uniform image2D atlas_depths;

void put_pixel(ivec2 place, vec4 encoded, float z) {
  imageStore(atlas_colours, place, encoded);
  imageStore(atlas_depths, place, vec4(z));
}
