#include "programs.hpp"

int main(int argc, char** argv) {
  return run_program(argc, argv,
                     {{"product", matrix_product},
                      {"lu", block_lu},
                      {"cg", conjugate_gradient},
                      {"stencil", stencil},
                      {"area", monte_carlo}});
}
