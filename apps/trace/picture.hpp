#pragma once

#include "trace/timeline.hpp"

namespace swell::timeline {

/// As SVG: the first two axes of a sweep's first pass, coloured by time and by worker. A sweep that is a part of one
/// across ranks brings the other parts with it. It must not be of the graph form.
std::string picture_of(const Timeline& timeline, const Sweep& sweep);

}  // namespace swell::timeline
