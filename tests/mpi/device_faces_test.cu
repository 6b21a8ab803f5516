#include "../library/faces_test.cpp"
