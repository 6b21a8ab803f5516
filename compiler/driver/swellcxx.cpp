#include "driver/driver.hpp"

int main(int argc, char** argv) { return swell::driver::driver_main(swell::driver::Wrapper::cxx, argc, argv); }
