// Where the mapping puts a space, and whether that can work.
#include "cpu/choices.hpp"
#include "spaces/space_state.hpp"
#include "swell/io/error.hpp"

namespace swell::spaces::detail {

const SpaceMapping* SpaceState::entry() const {
  for (const std::string& key : {task->name + '.' + name, name, task->name + ".*", std::string("*")}) {
    if (const auto found = task->mapping.spaces.find(key); found != task->mapping.spaces.end()) return &found->second;
  }
  return nullptr;
}

void SpaceState::refuse(const std::string& cause) const {
  const SpaceMapping* const given = entry();
  throw io::InputError(task->mapping.file, given ? given->line : 0,
                       text_of("space ", task->name, '.', name, ' ', cause));
}

// A space without an entry goes to the workers: cores, or the multiprocessors of its parent's device.
Level SpaceState::level() const {
  const SpaceMapping* const given = entry();
  const Level outer = parent_ ? parent_->level() : Level::kCluster;
  if (!given) return is_on_device(outer) ? std::max(outer, Level::kSm) : Level::kCore;
  const bool is_outer_given = parent_ && (parent_->entry() || is_on_device(outer));
  if (is_outer_given && !lies_within(given->level, outer)) {
    refuse(text_of("is on ", name_of(given->level), ", but divides ", parent_->name, ", which is on ", name_of(outer),
                   ": it must be on that level or on one within it"));
  }
  if (given->level == Level::kCluster && cut_axes() != 0)
    refuse("is cut into units, but there is only one cluster: put it on node or below");
  return given->level;
}

int SpaceState::count_seats() const {
  const Machine& machine = task->machine;
  const int threads = cpu::settings().stress ? cpu::team_size(0, 0) : task->ranks.threads();
  const int most =
      level_ < Level::kCore ? std::max(machine.threads_at(level_) / task->ranks.ranks_on_node(), 1) : threads;
  return std::min({threads, most, task->mapping.threads > 0 ? task->mapping.threads : threads});
}

void SpaceState::require_room(double bytes, long capacity, const char* holder) const {
  if (capacity == 0 || bytes <= static_cast<double>(capacity)) return;
  refuse(text_of("is on ", name_of(level_), ", where it needs ", bytes / 1e9, " GB in ", holder, " of ",
                 static_cast<double>(capacity) / 1e9, " GB"));
}

void SpaceState::require_room_on_device(long capacity) const {
  double bytes = 0;
  for (const ArrayPointer& array : arrays_)
    bytes += static_cast<double>(cell_count(array->whole) * array->bytes_per_cell);
  require_room(bytes, capacity, "a device");
}

// A part that outgrows a cache is only slower, so only memories count.
void SpaceState::check_mapping() {
  level_ = level(), seats_ = count_seats();
  const Machine& machine = task->machine;
  if (is_on_device(level_)) require_room_on_device(machine[Level::kDevice].capacity);
  std::vector<double> of_node(task->ranks.size());
  for (const ArrayPointer& array : arrays_) {
    const std::shared_ptr<const Layout> layout = layout_of(array, true, 0);
    for (int rank = 0; rank < task->ranks.size(); ++rank) {
      auto bytes = static_cast<double>(array->bytes_per_cell);
      for (const Runs& runs : (*layout)[rank]) {
        long cells = 0;
        for (const Span run : runs) cells += run.size();
        bytes *= static_cast<double>(cells);
      }
      of_node[task->ranks.nodes()[rank]] += bytes;
    }
  }
  require_room(std::ranges::max(of_node), machine[Level::kNode].capacity, "a node");
  if (level_ != Level::kNuma) return;
  double largest = 0;
  for (long unit = 0; unit < unit_count_; ++unit) {
    double bytes = 0;
    for (std::size_t slot = 0; slot < arrays_.size(); ++slot)
      bytes += static_cast<double>(cell_count(part(unit, slot)) * arrays_[slot]->bytes_per_cell);
    largest = std::max(largest, bytes);
  }
  require_room(task->ranks.maximum(largest), machine[Level::kNuma].capacity, "a NUMA domain");
}

}  // namespace swell::spaces::detail
