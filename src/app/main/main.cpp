#include "app/program.h"

int main(int argc, char** argv) { return shim::app::run_program({argv, argv + argc}); }
