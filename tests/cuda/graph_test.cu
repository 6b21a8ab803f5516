#include "../library/graph_test.cpp"
