#include "passes/drafts.hpp"

#include <algorithm>

#include "passes/guards.hpp"
#include "swell/abi.h"

namespace swell::passes {
namespace {

using ir::Tap;
using ir::Window;
using Member = Draft::Member;

std::pair<int, int> place_of(const Tap& tap) { return {tap.row, tap.column}; }
bool is_store(const Member& member) { return member.access->is_store; }

template <class Filter>
bool always(const std::vector<Member>& members, const Filter& counts) {
  std::vector<ir::Value> guards;
  for (const Member& member : members) {
    if (counts(member)) guards.push_back(member.access->guard);
  }
  return exhaustive(guards);
}

// Rows that share their memory are staged as if they did not, so each load must name the row that wrote what it reads.
void unroll(Draft& draft) {
  const int period = draft.window.period;
  draft.window.inherits = !always(draft.members, is_store);
  for (Member& member : draft.members) {
    Tap& tap = member.tap;
    const auto stores_before = [&](const Member& other) { return is_store(other) && other.access < member.access; };
    const bool is_own = tap.row % period == 0 && tap.column == 0 && !is_store(member);
    const bool is_old = is_own && std::ranges::none_of(draft.members, stores_before);
    draft.window.inherits = draft.window.inherits || (is_own && !is_old && !always(draft.members, stores_before));
    tap.row = -((-tap.row % period + period) % period);
    if (tap.row == 0 && (tap.column > 0 || is_old)) tap.row = -period;
  }
}

}  // namespace

int Draft::tap_number(const Tap& tap) const {
  return static_cast<int>(std::ranges::find(window.taps, place_of(tap), place_of) - window.taps.begin());
}

void Draft::finish() {
  for (Member& member : members)
    member.tap.certain =
        always(members, [&](const Member& other) { return place_of(other.tap) == place_of(member.tap); });
  const bool written = std::ranges::any_of(members, is_store);
  // A written window's centre is its earliest store, and any other's is something that every cell reads.
  const Member origin = *std::ranges::min_element(members, {}, [&](const Member& member) {
    return written ? std::pair(!is_store(member), place_of(member.tap))
                   : std::pair(!member.tap.certain, std::pair(0, 0));
  });
  centre = origin.reference;
  bool spreads = false, reads_old = false, within_reach = true;
  for (Member& member : members) {
    member.tap = {member.tap.row - origin.tap.row, member.tap.column - origin.tap.column, member.tap.certain};
    spreads = spreads || (is_store(member) && place_of(member.tap) != std::pair(0, 0));
    reads_old = reads_old || (!is_store(member) && place_of(member.tap) >= std::pair(0, 0));
    within_reach =
        within_reach && std::abs(member.tap.row) <= SWELL_MAX_REACH && std::abs(member.tap.column) <= kMostColumns;
  }
  if (!written) window.period = 0;
  if (window.period > 0) unroll(*this);
  window.taps = {{0, 0, origin.tap.certain}};
  if (window.inherits) window.taps.push_back({-window.period, 0, true});
  for (const Member& member : members) {
    if (tap_number(member.tap) == std::ssize(window.taps)) window.taps.push_back(member.tap);
  }

  stageable = origin.tap.certain && within_reach;
  if (!written) return;
  if (window.period > 0) {
    window.kind = Window::kGrid;
    window.use = Window::kProduce;
    stageable = stageable && !spreads;
  } else if (window.kind != Window::kGrid) {
    window.use = Window::kUpdate;
    stageable = stageable && window.kind == Window::kPerRow && window.taps.size() == 1;
  } else if (spreads) {
    window.use = Window::kSpread;
    stageable = stageable && std::ranges::all_of(window.taps, &Tap::certain);
  } else {
    window.use = !reads_old && always(members, is_store) ? Window::kProduce : Window::kUpdate;
  }
}

}  // namespace swell::passes
