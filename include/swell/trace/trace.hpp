/// The timeline that `SWELL_TRACE` asks for. Each thread keeps its own events, and the file is written at exit.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace swell::trace {

/// Set before main. Nothing else here is called without it.
extern bool is_on;

/// Nanoseconds.
long now();

/// The key is a literal.
struct Argument {
  const char* key;
  long value;
};
using Arguments = std::initializer_list<Argument>;

/// A name that lasts until exit.
struct Name {
  const std::string* quoted = nullptr;
};
Name name_for(std::string_view text);

/// The category is a literal. A `device` has a track of its own; otherwise the event is on that of the calling thread.
void record(const char* category, Name name, long begin, long end, Arguments arguments = {}, int device = -1) noexcept;

/// What the tiles or tasks of one sweep have in common. Empty when no timeline is taken.
struct Sweep {
  Name name;
  long id = 0;

  explicit operator bool() const { return id != 0; }
};
/// `form` is a literal, and the arguments describe the plan.
Sweep begin_sweep(const char* form, std::string_view name, Arguments plan);

/// Records a wait, unless it was too short to see.
void end_wait(long begin) noexcept;
/// The sum of the calling thread's waits, also of the short ones.
long waited();

/// An event that lasts as long as this object. It costs a branch when no timeline is taken.
class Scope {
 public:
  Scope(const char* category, std::string_view name, Argument first = {}, Argument second = {}, Argument third = {})
      : category_(category), arguments_{first, second, third} {
    if (is_on) name_ = name_for(name), begin_ = now();
  }
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope() {
    if (name_.quoted) record(category_, name_, begin_, now(), {arguments_[0], arguments_[1], arguments_[2]});
  }

 private:
  const char* category_;
  Argument arguments_[3];
  Name name_;
  long begin_ = 0;
};

/// For a process that is to write no file.
void cancel();

/// For the ranks of a job, whose events go into one file. `origin` is a time that they have agreed on.
void join_job(int rank, long origin);
/// The events of this process so far, as text for adopt(). It then writes no file.
std::string surrender();
void adopt(std::string_view events);

}  // namespace swell::trace
