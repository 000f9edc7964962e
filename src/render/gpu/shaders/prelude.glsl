// This file comes before formulas.h in every shader, and defines what that needs to be GLSL.
#define FORMULA
#define real float
#define pick(condition, yes, no) ((condition) ? (yes) : (no))
