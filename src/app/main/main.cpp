#include "app/program.h"
#include "os/system.h"

int main(int argc, char** argv) {
  return shim::app::run_program(shim::os::own_arguments(argc, argv));
}
