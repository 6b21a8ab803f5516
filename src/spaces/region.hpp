#pragma once

#include "swell/spaces/array.hpp"

namespace swell::spaces::detail {

Region region_of(const Spans& box);
Region overlap(const Region& a, const Region& b);
Region overlap(Region region, const Spans& window);
bool meets(const Region& region, const Spans& window);
bool contains(const Spans& outer, const Spans& inner);
/// Adds a span that begins no earlier than the last.
void append(Runs& runs, Span span);
/// In an order that depends on the region alone.
std::vector<Spans> boxes_of(const Region& region);

}  // namespace swell::spaces::detail
