#include <climits>
#include <map>

#include "mpi/failure.hpp"
#include "swell/mpi/graph.hpp"
#include "swell/trace/trace.hpp"

namespace swell {

RankPlan::RankPlan(Communicator ranks, const Graph& graph, GraphOptions options)
    : ranks_(std::move(ranks)), graphs_(graph.graphs()) {
  if (options.owners.empty() && graph.names() > 0)
    throw std::invalid_argument("swell: each node needs an owner among the ranks");
  options.workers = ranks_.size();
  const GraphPlan plan = make_plan(graph, options);
  const int own = ranks_.rank();
  std::vector<int> task_of(graph.names()), own_number(plan.task_count());
  for (int task = 0; task < plan.task_count(); ++task) {
    for (const int name : plan.names_of(task)) task_of[name] = task;
    own_number[task] = static_cast<int>(tasks_.size());
    if (plan.tasks[task].worker == own) tasks_.emplace_back(plan.names_of(task).begin(), plan.names_of(task).end());
  }

  std::map<std::pair<int, int>, Letter> letters;  // By the task that writes, and the rank that reads.
  const auto note = [&](int read, int reader, bool is_old) {
    const int from = options.owners[read / graphs_], to = options.owners[reader / graphs_];
    if (from == to || (from != own && to != own)) return;
    Letter& letter = letters.try_emplace({task_of[read], to}, Letter{from + to - own, INT_MAX, {}}).first->second;
    letter.names.push_back(read);
    if (from == own || !is_old) letter.task = std::min(letter.task, own_number[task_of[from == own ? read : reader]]);
  };
  for (int name = 0; name < graph.names(); ++name) {
    for (const int entry : graph.pattern().row(name)) {
      if (!graph.is_later(entry, name) || graph.reads_later()) note(entry, name, graph.is_later(entry, name));
    }
  }
  for (const Edge& edge : graph.lagged()) note(edge.from, edge.to, true);
  for (auto& [key, letter] : letters) {
    std::ranges::sort(letter.names);
    letter.names.erase(std::ranges::unique(letter.names).begin(), letter.names.end());
    (key.second == own ? received_ : sent_).push_back(std::move(letter));
  }
}

// A letter is opened only before a task of a later step than wrote it, so all readers of the old values have run.
void RankPlan::run(const std::function<void(std::span<const int>)>& work, const Place& place_of) const {
  struct Envelope {
    const Letter* letter;
    std::vector<std::byte> bytes;
    Messages message;
  };
  const auto envelopes_for = [&](const std::vector<Letter>& letters) {
    std::vector<Envelope> envelopes;
    for (const Letter& letter : letters) {
      std::size_t size = 0;
      for (const int name : letter.names) size += place_of(name).size();
      envelopes.push_back({&letter, std::vector<std::byte>(size), {}});
    }
    return envelopes;
  };
  const auto copy = [&](Envelope& envelope, bool is_sent) {
    std::byte* next = envelope.bytes.data();
    for (const int name : envelope.letter->names) {
      const std::span<std::byte> place = place_of(name);
      std::copy_n(is_sent ? place.data() : next, place.size(), is_sent ? next : place.data());
      next += place.size();
    }
  };
  std::vector<Envelope> in = envelopes_for(received_), out = envelopes_for(sent_);
  for (Envelope& envelope : in) envelope.message.receive(ranks_, envelope.letter->rank, envelope.bytes);
  std::ranges::stable_sort(in, {}, [](const Envelope& envelope) { return envelope.letter->task; });

  mpi::Failure failure;
  auto next_in = in.begin(), next_out = out.begin();
  const auto open_up_to = [&](int task) {
    for (; next_in != in.end() && next_in->letter->task <= task; ++next_in)
      next_in->message.wait(), copy(*next_in, false);
  };
  for (int task = 0; task < std::ssize(tasks_); ++task) {
    open_up_to(task);
    failure.attempt([&] {
      const trace::Scope event("work", "graph", {"task", task});
      work(tasks_[task]);
    });
    for (; next_out != out.end() && next_out->letter->task == task; ++next_out)
      copy(*next_out, true), next_out->message.send(ranks_, next_out->letter->rank, next_out->bytes);
  }
  open_up_to(INT_MAX);
  for (Envelope& envelope : out) envelope.message.wait();
  failure.share(ranks_);
}

}  // namespace swell
