/// The terms of the graph form: nodes, the order in which the serial program takes them, and which of them conflict.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <stdexcept>
#include <vector>

namespace swell {

/// The pattern of a square matrix in compressed rows, which it does not own. Rows need not be sorted.
struct Pattern {
  std::span<const int> starts;  ///< One more than there are rows.
  std::span<const int> columns;

  [[nodiscard]] int rows() const { return starts.empty() ? 0 : static_cast<int>(starts.size() - 1); }
  [[nodiscard]] std::span<const int> row(int k) const { return columns.subspan(starts[k], starts[k + 1] - starts[k]); }
  /// Throws std::invalid_argument, naming the row, if anything is out of range.
  void check() const;
};

/// The loop over the rows of a pattern.
enum class Rows {
  kLower,    ///< Ascending, and a row reads only earlier ones: a triangular solve.
  kUpper,    ///< The same, descending.
  kForward,  ///< Ascending, and a row also reads the old values of later ones: Gauss-Seidel.
  kBackward  ///< The same, descending.
};

constexpr bool descends(Rows rows) { return rows == Rows::kUpper || rows == Rows::kBackward; }
constexpr bool reads_later(Rows rows) { return rows == Rows::kForward || rows == Rows::kBackward; }

/// `to` reads what `from` writes.
struct Edge {
  int from, to;
  float weight = 1;  ///< Of a cycle's edges, a light one is lagged.
};

using Vector3 = std::array<double, 3>;

/// The faces of a mesh's cells, as rows. A face on the boundary has a negative neighbour.
struct Mesh {
  std::span<const int> starts, neighbours;
  std::span<const Vector3> normals;  ///< Outward, and as long as the face is large.
};

enum class Cycles {
  kReport,  ///< By throwing Cycle.
  kLag      ///< A few edges are *lagged*: their readers run first, and see the old value.
};

class Cycle : public std::invalid_argument {
 public:
  explicit Cycle(std::vector<int> around);

  std::vector<int> nodes;  ///< Each reads the next, and the last reads the first.
};

/// It may stand for several graphs on the same nodes. Node v of graph g then has the *name* `v * graphs() + g`.
class Graph {
 public:
  /// The pattern must outlive the graph, though not its plans.
  Graph(const Pattern& pattern, Rows rows);
  Graph(int nodes, std::span<const Edge> edges, Cycles cycles = Cycles::kReport);
  /// A graph for each direction, in which a cell reads its upwind neighbours. A face that the direction grazes, to
  /// within 1e-13, makes no edge. Each cell sees the directions in order, and soon after each other. Cells are taken
  /// in the order of `visits` as far as the edges allow, so it should keep neighbours together; empty means ascending.
  Graph(const Mesh& mesh, std::span<const Vector3> directions, Cycles cycles = Cycles::kReport,
        std::span<const int> visits = {});
  /// Graphs with equally many nodes, to be run together. With `in_order`, each node sees them in the order of the list.
  Graph(std::span<const Graph> graphs, bool in_order);

  [[nodiscard]] int graphs() const { return graphs_; }
  [[nodiscard]] int names() const { return pattern_.rows(); }
  /// Between names.
  [[nodiscard]] std::span<const Edge> lagged() const { return lagged_; }

  /// The name at a place in the serial order.
  [[nodiscard]] int at(int place) const {
    return !order_.empty() ? order_[place] : descends(rows_) ? names() - 1 - place : place;
  }
  /// For each name, others that it may conflict with.
  [[nodiscard]] const Pattern& pattern() const { return pattern_; }
  /// Whether an entry of a name's row runs after it. Such an entry counts only if `reads_later()`.
  [[nodiscard]] bool is_later(int entry, int name) const {
    return order_.empty() && (descends(rows_) ? entry < name : entry > name);
  }
  [[nodiscard]] bool reads_later() const { return swell::reads_later(rows_); }
  /// The same graph, in which every conflict is in the row of the later name.
  [[nodiscard]] Graph with_earlier_entries() const;

 private:
  struct Storage;

  void adopt(Storage storage);
  void sort(Storage storage, std::span<const float> weights, std::span<const int> visits, Cycles cycles);
  void for_each_conflict(const auto& visit) const;

  std::shared_ptr<const Storage> storage_;
  Pattern pattern_;
  Rows rows_ = Rows::kLower;
  int graphs_ = 1;
  std::span<const int> order_;
  std::vector<Edge> lagged_;
};

namespace detail {

template <class Body>
concept GraphBody = std::invocable<const Body&, int> || std::invocable<const Body&, int, int>;

}  // namespace detail
}  // namespace swell
