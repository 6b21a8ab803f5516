#include "swell/core/graph.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <numeric>
#include <string>

namespace swell {
namespace {

[[noreturn]] void refuse_graph(const char* cause, long number) {
  throw std::invalid_argument(std::string("swell: ").append(cause).append(std::to_string(number)));
}

int require_int(double count) {
  if (count >= INT_MAX) refuse_graph("a graph's nodes and edges must be fewer than ", INT_MAX);
  return static_cast<int>(count);
}

void check_rows(std::span<const int> starts, std::span<const int> entries, int least) {
  const long rows = std::ssize(starts) - 1;
  for (long row = 0; row < rows; ++row) {
    if (starts[row] < 0 || starts[row] > starts[row + 1] || starts[row + 1] > std::ssize(entries))
      refuse_graph("the entries are out of range for row ", row);
  }
  if (rows <= 0) return;
  const auto is_outside = [&](int entry) { return entry < least || entry >= static_cast<int>(rows); };
  entries = entries.subspan(starts[0], starts[rows] - starts[0]);
  int outside = 0;
  for (const int entry : entries) outside |= is_outside(entry);
  if (outside == 0) return;
  const long place = starts[0] + (std::ranges::find_if(entries, is_outside) - entries.begin());
  refuse_graph("an index is out of range in row ", std::ranges::upper_bound(starts, place) - starts.begin() - 1);
}

std::string words_for(const std::vector<int>& cycle) {
  constexpr std::size_t kMostShown = 8;
  std::string words = "swell: the graph has a cycle through nodes";
  for (std::size_t k = 0; k < std::min(cycle.size(), kMostShown); ++k)
    words.append(" ").append(std::to_string(cycle[k]));
  return cycle.size() > kMostShown ? words.append(" and others") : words;
}

// A depth-first search against the edges, which puts each node just after what it needs.
class Sorter {
 public:
  Sorter(const Pattern& pattern, std::span<const float> weights, int graphs, Cycles cycles)
      : pattern_(pattern),
        weights_(weights),
        graphs_(graphs),
        cycles_(cycles),
        next_(pattern.starts.begin(), pattern.starts.end()),
        depth_(pattern.rows(), kUnseen) {
    order.reserve(pattern.rows());
  }

  void visit(int root) {
    if (depth_[root] == kUnseen) push(root);
    while (!path_.empty()) {
      const int node = path_.back();
      if (next_[node] == pattern_.starts[node + 1]) {
        depth_[node] = kDone, order.push_back(node), path_.pop_back();
      } else if (const int needed = pattern_.columns[next_[node]]; depth_[needed] == kUnseen) {
        push(needed);
      } else if (depth_[needed] == kDone) {
        ++next_[node];
      } else {
        cut_cycle(depth_[needed]);
      }
    }
  }

  std::vector<int> order;
  bool has_cut = false;

 private:
  static constexpr int kUnseen = -1, kDone = -2;
  // Looking further for a lighter edge could take quadratic time.
  static constexpr long kMostCompared = 64;

  void push(int node) { depth_[node] = static_cast<int>(path_.size()), path_.push_back(node); }

  void cut_cycle(int first) {
    if (cycles_ == Cycles::kReport) {
      std::vector<int> nodes(path_.begin() + first, path_.end());
      for (int& name : nodes) name /= graphs_;
      throw Cycle(std::move(nodes));
    }
    long lightest = std::ssize(path_) - 1;
    for (long k = lightest; k >= std::max<long>(first, std::ssize(path_) - kMostCompared); --k) {
      if (weights_[next_[path_[k]]] < weights_[next_[path_[lightest]]]) lightest = k;
    }
    for (; std::ssize(path_) > lightest + 1; path_.pop_back()) depth_[path_.back()] = kUnseen;
    ++next_[path_.back()];
    has_cut = true;
  }

  const Pattern& pattern_;
  std::span<const float> weights_;
  int graphs_;
  Cycles cycles_;
  std::vector<int> next_;   // The entry that each node has come to.
  std::vector<int> depth_;  // On the path.
  std::vector<int> path_;
};

}  // namespace

void Pattern::check() const { check_rows(starts, columns, 0); }

Cycle::Cycle(std::vector<int> around) : invalid_argument(words_for(around)), nodes(std::move(around)) {}

struct Graph::Storage {
  std::vector<int> starts, columns, order;

  // `list(add)` calls `add(row, column)` for every entry, and is called twice. `add` returns the entry's place.
  static Storage of(int rows, const auto& list) {
    Storage made{std::vector<int>(rows + 2L), {}, {}};
    double count = 0;
    list([&](int row, int /*column*/) { return require_int(++count), ++made.starts[row + 2], 0; });
    std::partial_sum(made.starts.begin(), made.starts.end(), made.starts.begin());
    made.columns.resize(made.starts.back());
    list([&](int row, int column) { return made.columns[made.starts[row + 1]] = column, made.starts[row + 1]++; });
    made.starts.pop_back();
    return made;
  }
};

void Graph::adopt(Storage storage) {
  storage_ = std::make_shared<Storage>(std::move(storage));
  pattern_ = {storage_->starts, storage_->columns};
  order_ = storage_->order;
}

void Graph::for_each_conflict(const auto& visit) const {
  for (int name = 0; name < names(); ++name) {
    for (const int entry : pattern_.row(name)) {
      if (entry != name && !is_later(entry, name)) visit(name, entry);
      if (is_later(entry, name) && reads_later()) visit(entry, name);
    }
  }
}

void Graph::sort(Storage storage, std::span<const float> weights, std::span<const int> visits, Cycles cycles) {
  const Pattern rows{storage.starts, storage.columns};
  Sorter sorter(rows, weights, graphs_, cycles);
  for (const int node : visits) {
    if (node < 0 || node >= rows.rows() / graphs_) refuse_graph("there is no cell ", node);
    for (int graph = 0; graph < graphs_; ++graph) sorter.visit(node * graphs_ + graph);
  }
  // A cut may leave nodes unfinished, but only ones that come later.
  for (int name = 0; name < rows.rows(); ++name) sorter.visit(name);
  if (sorter.has_cut) {
    // An edge that was cut may have turned out to lead the right way.
    std::vector<int> place(rows.rows());
    for (int k = 0; k < rows.rows(); ++k) place[sorter.order[k]] = k;
    storage = Storage::of(rows.rows(), [&](const auto& add) {
      lagged_.clear();
      for (int name = 0; name < rows.rows(); ++name) {
        for (int k = rows.starts[name]; k < rows.starts[name + 1]; ++k) {
          const int read = rows.columns[k];
          if (place[read] >= place[name]) lagged_.push_back({read, name, weights[k]});
          place[read] < place[name] ? add(name, read) : add(read, name);
        }
      }
    });
  }
  storage.order = std::move(sorter.order);
  adopt(std::move(storage));
}

Graph::Graph(const Pattern& pattern, Rows rows) : pattern_(pattern), rows_(rows) { pattern.check(); }

Graph::Graph(int nodes, std::span<const Edge> edges, Cycles cycles) {
  if (nodes < 0) refuse_graph("the number of nodes is ", nodes);
  for (const Edge& edge : edges) {
    if (std::min(edge.from, edge.to) < 0 || std::max(edge.from, edge.to) >= nodes)
      refuse_graph("a node is out of range in edge ", &edge - edges.data());
  }
  std::vector<float> weights(edges.size());
  Storage rows = Storage::of(nodes, [&](const auto& add) {
    for (const Edge& edge : edges) weights[add(edge.to, edge.from)] = edge.weight;
  });
  sort(std::move(rows), weights, {}, cycles);
}

Graph::Graph(const Mesh& mesh, std::span<const Vector3> directions, Cycles cycles, std::span<const int> visits)
    : graphs_(std::max(require_int(static_cast<double>(directions.size())), 1)) {
  constexpr double kGrazing = 1e-13;
  check_rows(mesh.starts, mesh.neighbours, INT_MIN);
  if (mesh.normals.size() != mesh.neighbours.size())
    refuse_graph("the mesh needs a normal for each face, not ", std::ssize(mesh.normals));
  const int cells = Pattern{mesh.starts, {}}.rows();
  const int most = require_int((cells + static_cast<double>(mesh.neighbours.size())) * graphs_);
  Storage rows{{0}, {}, {}};
  std::vector<float> weights;
  rows.starts.reserve(cells * directions.size() + 1), rows.columns.reserve(most), weights.reserve(most);
  for (int cell = 0; cell < cells; ++cell) {
    for (int graph = 0; const Vector3& way : directions) {
      if (graph > 0) rows.columns.push_back(cell * graphs_ + graph - 1), weights.push_back(HUGE_VALF);
      for (int face = mesh.starts[cell]; face < mesh.starts[cell + 1]; ++face) {
        const auto [x, y, z] = mesh.normals[face];
        const double inflow = -(way[0] * x + way[1] * y + way[2] * z);
        if (mesh.neighbours[face] < 0 || !(inflow > kGrazing * (std::abs(x) + std::abs(y) + std::abs(z)))) continue;
        rows.columns.push_back(mesh.neighbours[face] * graphs_ + graph), weights.push_back(static_cast<float>(inflow));
      }
      rows.starts.push_back(static_cast<int>(rows.columns.size()));
      ++graph;
    }
  }
  sort(std::move(rows), weights, directions.empty() ? std::span<const int>() : visits, cycles);
}

Graph::Graph(std::span<const Graph> graphs, bool in_order)
    : graphs_(std::max<int>(static_cast<int>(graphs.size()), 1)) {
  const int nodes = graphs.empty() ? 0 : graphs[0].names();
  for (const Graph& graph : graphs) {
    if (graph.names() != nodes || graph.graphs() != 1)
      refuse_graph("graphs that run together must be single and equally large, unlike graph ", &graph - graphs.data());
  }
  Storage all = Storage::of(require_int(static_cast<double>(nodes) * graphs_), [&](const auto& add) {
    for (int g = 0; g < std::ssize(graphs); ++g) {
      graphs[g].for_each_conflict([&](int later, int earlier) { add(later * graphs_ + g, earlier * graphs_ + g); });
      for (int node = 0; node < nodes && in_order && g > 0; ++node) add(node * graphs_ + g, node * graphs_ + g - 1);
    }
  });
  for (int g = 0; g < std::ssize(graphs); ++g) {
    for (int place = 0; place < nodes; ++place) all.order.push_back(graphs[g].at(place) * graphs_ + g);
    for (const auto [from, to, weight] : graphs[g].lagged())
      lagged_.push_back({from * graphs_ + g, to * graphs_ + g, weight});
    for (int node = 0; node < nodes && graphs[g].reads_later(); ++node) {
      for (const int entry : graphs[g].pattern().row(node)) {
        if (graphs[g].is_later(entry, node)) lagged_.push_back({entry * graphs_ + g, node * graphs_ + g});
      }
    }
  }
  adopt(std::move(all));
}

Graph Graph::with_earlier_entries() const {
  if (!reads_later()) return *this;
  Graph made = *this;
  made.rows_ = descends(rows_) ? Rows::kUpper : Rows::kLower;
  made.adopt(Storage::of(names(), [&](const auto& add) { for_each_conflict(add); }));
  return made;
}

}  // namespace swell
