// Before formulas.h, in every shader.
#define FORMULA
#define real float
#define pick(condition, yes, no) ((condition) ? (yes) : (no))
