#include <epipole/job.h>

#include <iostream>

int main() {
  epipole::RenderJob job;
  job.scene.inputs = {"demo:shapes"};
  job.display = epipole::Display("lkg-portrait", {{"size", "30x40"}});
  if (run(job).outputs.empty()) return 1;
  std::cout << job.display.view_count() << " views\n";
}
