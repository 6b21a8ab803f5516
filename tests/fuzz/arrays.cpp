#include "fuzz/arrays.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace swell::fuzz {
namespace {

// The elements before and after an array whose indices leave their row.
constexpr int kSpill = 8;
// The elements after an array that another overlaps.
constexpr int kOverlapRoom = 400;

std::vector<int> random_axes(Random& random, int rank, bool all) {
  std::vector<int> axes;
  for (int axis = 0; axis < rank; ++axis) {
    if (all || random.percent(50)) axes.push_back(axis);
  }
  if (axes.empty()) axes.push_back(random.between(0, rank - 1));
  if (random.percent(15)) std::ranges::reverse(axes);
  return axes;
}

std::string random_extent(Random& random, const Loop& loop, const Array& array, bool outermost) {
  const int halos = 2 * array.halo;
  const bool constant =
      array.layout == Layout::kGlobal || (!outermost && (array.layout == Layout::kFixed || random.percent(10)));
  if (constant) {
    const int least = std::max(loop.largest_size + halos, 1);
    return std::to_string(least > 60 && random.percent(20) ? (least + 127) / 128 * 128 : least);
  }
  const bool may_be_empty = halos + loop.low_margin + loop.high_margin == 0 && array.layout == Layout::kVariable;
  if (!outermost && (may_be_empty || random.percent(20))) return fmt::format("({} + pad)", plus(loop.size, halos));
  return halos == 0 ? loop.size : fmt::format("({})", plus(loop.size, halos));
}

std::string guard_of(Random& random, const Loop& loop, int offset, int halo) {
  const std::string& index = loop.index.text;
  if (offset < -loop.low_margin - halo) {
    const int least = -offset - halo;
    if (least == 1 && random.percent(30)) return random.percent(50) ? index : index + " != 0";
    return random.percent(50) ? fmt::format("{} > {}", index, least - 1) : fmt::format("{} >= {}", index, least);
  }
  if (offset <= loop.high_margin + halo) return {};
  const int beyond = offset - halo;
  return beyond == 1 && random.percent(50) ? fmt::format("{} {} {} - 1", index, random.pick({"<", "!="}), loop.size)
                                           : fmt::format("{} + {} < {}", index, beyond, loop.size);
}

std::string flat_subscript(const Array& array, const std::vector<std::string>& subscripts, bool nested) {
  std::string sum;
  for (std::size_t k = 0; k + 1 < subscripts.size(); ++k) {
    const std::string term = fmt::format("{}({})", array.index_cast, subscripts[k]);
    if (nested) {
      sum = fmt::format("({}{}) * {} + ", sum, term, array.dimensions[k + 1].extent);
      continue;
    }
    sum += term;
    for (std::size_t later = k + 1; later < subscripts.size(); ++later) sum += " * " + array.dimensions[later].extent;
    sum += " + ";
  }
  return (array.leaves_rows ? fmt::format("{} + ", kSpill) : "") + sum + subscripts.back();
}

std::string brackets(const Array& array, std::size_t first) {
  std::string text;
  for (std::size_t k = first; k < array.dimensions.size(); ++k) text += "[" + array.dimensions[k].extent + "]";
  return text;
}

}  // namespace

Array random_array(Random& random, const Loops& loops, const std::vector<Type>& palette, const std::string& prefix,
                   int number, bool cxx) {
  Array array{.name = std::string(1, static_cast<char>('a' + number)), .element = {}};
  array.layout = random.pick({Layout::kFlat, Layout::kFlat, Layout::kFlat, cxx ? Layout::kFlat : Layout::kVariable,
                              cxx ? Layout::kFixed : Layout::kVariable, Layout::kFixed, Layout::kGlobal});
  const std::vector<int> axes = random_axes(random, loops.rank(), random.percent(number == 0 ? 93 : 55));
  if (axes.size() == 2 && random.percent(3)) array.layout = Layout::kRowPointers;
  const int members = random.percent(12) ? random.between(1, 3) : 0;
  for (int k = 0; k < std::max(members, 1); ++k)
    array.fields.push_back({members ? fmt::format(".m{}", k) : "", random_slot(random, random.pick(palette))});
  array.element = members ? fmt::format("struct {}{}_cell", prefix, array.name) : array.fields[0].slot.type.name;
  if (array.layout == Layout::kGlobal) array.name = prefix + array.name;
  array.halo = random.percent(20) ? random.between(1, loops.reach) : 0;
  array.index_cast = random.pick({"", "", "", "", "(size_t)", "(unsigned)", "(long)"});
  array.written = number == 0 || random.percent(35);
  array.restricted = random.percent(40);
  for (const int axis : axes) {
    array.dimensions.push_back(
        {axis, random.percent(6), random_extent(random, loops.axes[axis], array, array.dimensions.empty())});
  }
  if (axes.size() > 1 && random.percent(2)) array.dimensions[0].period = random.between(2, 4);
  return array;
}

Element element_at(Random& random, const Loops& loops, const Array& array, const Field& field, const Offset& offset) {
  Element element{array.name, {}};
  std::vector<std::string> subscripts;
  for (const Dimension& dimension : array.dimensions) {
    const Loop& loop = loops.axes[dimension.axis];
    const int shift = offset[dimension.axis];
    subscripts.push_back(dimension.reversed ? plus(loop.size + " - " + loop.index.text, array.halo - shift - 1)
                                            : plus(loop.index.text, array.halo + shift));
    if (dimension.period) subscripts.back() = fmt::format("({}) % {}", subscripts.back(), dimension.period);
    if (array.leaves_rows && &dimension == &array.dimensions.back()) continue;
    const std::string guard = guard_of(random, loop, shift, array.halo);
    if (!guard.empty()) element.guard += (element.guard.empty() ? "" : " && ") + guard;
  }
  if (array.layout == Layout::kFlat) subscripts = {flat_subscript(array, subscripts, random.percent(50))};
  element.text += fmt::format("[{}]{}", fmt::join(subscripts, "]["), field.member);
  return element;
}

std::string definitions(const Array& array) {
  std::string text;
  if (!array.fields[0].member.empty() && array.lies_in.empty()) {
    text = array.element + " {";
    for (const Field& field : array.fields)
      text += fmt::format(" {} {};", field.slot.type.name, field.member.substr(1));
    text += " };\n";
  }
  if (array.layout == Layout::kGlobal)
    text += fmt::format("static {} {}{};\n", array.element, array.name, brackets(array, 0));
  return text;
}

std::string declarator(const Array& array) {
  if (array.layout == Layout::kGlobal) return {};
  const std::string pointer = (array.restricted ? "*__restrict " : "*") + array.name;
  if (array.layout == Layout::kRowPointers) return fmt::format("{} *{}", array.element, pointer);
  return array.layout == Layout::kFlat ? fmt::format("{} {}", array.element, pointer)
                                       : fmt::format("{} ({}){}", array.element, pointer, brackets(array, 1));
}

std::string preparation(const Array& array) {
  if (!array.lies_in.empty()) {
    return fmt::format("  {} = AS({})(void *)(({} *){} + draw(0, draw(0, 1) ? 3 : {}));\n", declarator(array),
                       array.name, array.element, array.lies_in, kOverlapRoom);
  }
  std::string count = "1L", text, storage = array.name;
  for (const Dimension& dimension : array.dimensions) count += " * " + dimension.extent;
  count = plus(count, (array.leaves_rows ? 2 * kSpill : 0) + (array.is_overlapped ? kOverlapRoom : 0));
  if (array.layout == Layout::kRowPointers) {
    storage += "_cells";
    text = fmt::format("  void *{} = allocate({}, sizeof({}));\n", storage, count, array.element);
    text += fmt::format("  {} = AS({})point_at_rows({}, {}, {} * sizeof({}));\n", declarator(array), array.name,
                        storage, array.dimensions[0].extent, array.dimensions[1].extent, array.element);
  } else if (array.layout != Layout::kGlobal) {
    text = fmt::format("  {} = AS({})allocate({}, sizeof({}));\n", declarator(array), array.name, count, array.element);
  }
  for (const Field& field : array.fields) {
    const std::string first = field.member.empty() ? storage
                                                   : fmt::format("(char *){} + offsetof({}, {})", storage,
                                                                 array.element, field.member.substr(1));
    text += filling(first, count, array.element, field.slot);
  }
  return text;
}

std::string filling(const std::string& first, const std::string& count, const std::string& element, const Slot& slot) {
  const Type& type = slot.type;
  const bool any_bits = slot.range == type.range && !type.is_bool();
  const std::string range = any_bits
                                ? "ANY_BITS, 0, 0"
                                : fmt::format("{}, {}, {}", type.real ? "REAL" : "INTEGER",
                                              static_cast<long>(slot.range.least), static_cast<long>(slot.range.most));
  return fmt::format("  fill({}, {}, sizeof({}), sizeof({}), {});\n", first, count, element, type.name, range);
}

}  // namespace swell::fuzz
