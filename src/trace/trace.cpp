#include "swell/trace/trace.hpp"

#include <unistd.h>

#include <atomic>
#include <charconv>
#include <chrono>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>

#include "machine/environment.hpp"
#include "swell/core/text.hpp"
#include "swell/io/output_file.hpp"

namespace swell::trace {
namespace {

constexpr std::size_t kMostEvents = 500'000;  // Of a thread: about 100 MB of JSON.
constexpr long kShortestWait = 5000;
constexpr int kFirstDeviceTrack = 1'000'000;

struct Event {
  const char* category;
  Name name;
  long begin, end;
  int device, arguments;
};

struct Track {
  std::mutex lock;  // Contended only if the thread still runs at exit.
  std::deque<Event> events;
  std::deque<Argument> arguments;
  std::map<std::string, std::string, std::less<>> names;
  long waited = 0, dropped = 0;
};

struct Timeline {
  std::filesystem::path path;
  pid_t process = getpid();
  int rank = 0;
  long origin = now();
  std::mutex lock{};
  std::deque<Track> tracks{};
  std::string adopted{};
};
Timeline* timeline = nullptr;  // Never destroyed, since threads may outlive main.

Track& own_track() {
  thread_local Track* track = nullptr;
  if (!track) track = (std::lock_guard(timeline->lock), &timeline->tracks.emplace_back());
  return *track;
}

// Formats into a fixed buffer, because a long run has millions of numbers.
class EventText {
 public:
  explicit EventText(std::string& text) : text_(text) {}
  ~EventText() { text_.append(line_, next_); }

  EventText& operator<<(std::string_view part) {
    if (part.size() > kLongest) return text_.append(line_, std::exchange(next_, line_)).append(part), *this;
    return next_ = std::ranges::copy(part, next_).out, *this;
  }
  EventText& operator<<(long number) { return next_ = std::to_chars(next_, std::end(line_), number).ptr, *this; }
  void microseconds(long nanoseconds) {
    *this << nanoseconds / 1000 << 1000 + nanoseconds % 1000;
    next_[-4] = '.';
  }

 private:
  static constexpr std::size_t kLongest = 200;
  std::string& text_;
  char line_[2048];
  char* next_ = line_;
};

void name_track(std::string& text, const char* kind, long track, const char* name, long number) {
  EventText(text) << R"({"ph":"M","name":")" << kind << R"(","pid":)" << timeline->rank << R"(,"tid":)" << track
                  << R"(,"args":{"name":")" << name << " " << number << "\"}},\n";
}

void print_track(std::string& text, long number, Track& track) {
  const std::lock_guard guard(track.lock);
  name_track(text, "thread_name", number, "thread", number);
  auto argument = track.arguments.begin();
  int named_device = -1;
  for (const Event& event : track.events) {
    const long tid = event.device < 0 ? number : kFirstDeviceTrack + event.device;
    if (event.device > named_device) name_track(text, "thread_name", tid, "device", named_device = event.device);
    EventText line(text);
    (line << R"({"ph":"X","cat":")" << event.category << R"(","name":)" << *event.name.quoted << R"(,"pid":)"
          << timeline->rank << R"(,"tid":)" << tid << R"(,"ts":)")
        .microseconds(std::max(event.begin - timeline->origin, 0L));
    (line << R"(,"dur":)").microseconds(std::max(event.end - event.begin, 0L));
    line << R"(,"args":{)";
    for (int k = 0; k < event.arguments; ++k, ++argument)
      line << (k > 0 ? ",\"" : "\"") << argument->key << "\":" << argument->value;
    line << "}},\n";
  }
  if (track.dropped > 0)
    std::fprintf(stderr, "swell: warning: the trace lacks the last %ld events of a thread\n", track.dropped);
}

std::string events_as_text() {
  const std::lock_guard guard(timeline->lock);
  std::string text = std::move(timeline->adopted);
  std::size_t events = 0;
  for (Track& track : timeline->tracks) events += (std::lock_guard(track.lock), track.events.size());
  text.reserve(text.size() + 200 * events);
  long number = 0;
  for (Track& track : timeline->tracks) print_track(text, number++, track);
  name_track(text, "process_name", 0, "rank", timeline->rank);
  return text;
}

// A rank that has not handed its events to rank 0 writes its own file.
std::filesystem::path own_path() {
  std::filesystem::path path = timeline->path;
  std::error_code ignored;
  if (is_directory(path, ignored)) return path / text_of(timeline->rank, '-', timeline->process, ".json");
  return timeline->rank > 0 ? path.replace_extension(text_of(timeline->rank, path.extension().string())) : path;
}

void write_file() {
  if (timeline->path.empty() || timeline->process != getpid()) return;
  try {
    io::OutputFile file(own_path());
    const std::string text = events_as_text();
    file.write(R"({"otherData":{"swell_version":1},"displayTimeUnit":"ns","traceEvents":[)"
               "\n");
    file.write(std::string_view(text).substr(0, text.size() - std::strlen(",\n")));
    file.write("\n]}\n");
    file.commit();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "swell: error: SWELL_TRACE: %s\n", error.what());
  }
}

bool start(const char* path) {
  if (!path) return false;
  timeline = new Timeline{std::filesystem::absolute(path)};
  for (const char* variable : {"SLURM_PROCID", "PMI_RANK", "PMIX_RANK"}) {
    if (const char* const rank = value_of(variable)) timeline->rank = std::atoi(rank);
  }
  const io::OutputFile can_be_written(own_path());
  own_track();
  return std::atexit(write_file) == 0;
}

}  // namespace

bool is_on = or_exit("SWELL_TRACE", start);

long now() { return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count(); }

Name name_for(std::string_view text) {
  auto& names = own_track().names;
  auto found = names.find(text);
  if (found == names.end())
    found =
        names.emplace(text, nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace)).first;
  return {&found->second};
}

void record(const char* category, Name name, long begin, long end, Arguments arguments, int device) noexcept {
  Track& track = own_track();
  const std::lock_guard guard(track.lock);
  if (track.events.size() == kMostEvents) return void(++track.dropped);
  Event& event = track.events.emplace_back(Event{category, name, begin, end, device, 0});
  for (const Argument& argument : arguments) {
    if (argument.key) track.arguments.push_back(argument), ++event.arguments;
  }
}

Sweep begin_sweep(const char* form, std::string_view name, Arguments plan) {
  static std::atomic<long> count{0};  // A ticket; it orders nothing.
  const Sweep sweep{name_for(name), count.fetch_add(1, std::memory_order_relaxed) + 1};
  const long time = now();
  record(form, sweep.name, time, time, plan);
  Track& track = own_track();
  const std::lock_guard guard(track.lock);
  if (track.dropped == 0) track.arguments.push_back({"sweep", sweep.id}), ++track.events.back().arguments;
  return sweep;
}

void end_wait(long begin) noexcept {
  const long end = now();
  own_track().waited += end - begin;
  if (end - begin >= kShortestWait) record("wait", name_for("wait"), begin, end);
}

long waited() { return own_track().waited; }

void cancel() { timeline->path.clear(); }

void join_job(int rank, long origin) { timeline->rank = rank, timeline->origin = origin; }

std::string surrender() { return cancel(), events_as_text(); }

void adopt(std::string_view events) { timeline->adopted += events; }

}  // namespace swell::trace
