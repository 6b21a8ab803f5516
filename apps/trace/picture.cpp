#include "trace/picture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <pugixml.hpp>
#include <sstream>

namespace swell::timeline {
namespace {

constexpr int kPixels = 180, kScale = 2, kMargin = 20, kTop = 56, kShades = 24;
constexpr int kPanel = kPixels * kScale;

struct Pixel {
  double time;
  Worker worker;
};

struct Canvas {
  double rows = 1, columns = 1;
  std::vector<std::optional<Pixel>> pixels = std::vector<std::optional<Pixel>>(kPixels * kPixels);

  // The pixels whose centres lie in a range of cells.
  static std::pair<int, int> covered(double from, double to, double cells) {
    const auto edge = [&](double cell) {
      return static_cast<int>(std::clamp<double>(std::ceil(cell / cells * kPixels - 0.5), 0, kPixels));
    };
    return {edge(from), edge(to)};
  }

  void paint(const Sweep& sweep, const Piece& piece) {
    const auto real = [](long number) { return static_cast<double>(number); };
    const double row_0 = sweep.part ? real(sweep.part->row) : 0, column_0 = sweep.part ? real(sweep.part->column) : 0;
    const double top = real(piece.number) * real(sweep.strip),
                 bottom = std::min(top + real(sweep.strip), real(sweep.rows));
    for (auto [y, end_y] = covered(row_0 + top, row_0 + bottom, rows); y < end_y; ++y) {
      const double shift = real(sweep.skew) * ((y + 0.5) / kPixels * rows - row_0);
      const double from = real(piece.from) - shift, to = real(piece.to) - shift;
      for (auto [x, end_x] =
               covered(column_0 + std::max(from, 0.0), column_0 + std::min(to, real(sweep.columns)), columns);
           x < end_x; ++x) {
        const double share = ((x + 0.5) / kPixels * columns - column_0 - from) / (to - from);
        pixels[y * kPixels + x] = {piece.begin + share * piece.seconds(), piece.worker};
      }
    }
  }
};

// From dark blue through green to yellow, ever lighter.
std::string shade(int step) {
  const double share = step / (kShades - 1.0);
  const auto byte = [](double value) { return static_cast<int>(std::lround(value)); };
  return fmt::format("#{:02x}{:02x}{:02x}", byte(40 + 210 * share * share * share), byte(20 + 210 * share),
                     byte(110 + 130 * share - 200 * share * share));
}

std::string colour(long worker) {
  constexpr std::array kColours = {"#0072b2", "#e69f00", "#009e73", "#cc79a7",
                                   "#56b4e9", "#d55e00", "#f0e442", "#555555"};
  return kColours[worker % kColours.size()];
}

void add_text(pugi::xml_node svg, int x, int y, const std::string& words, const char* anchor = "start") {
  pugi::xml_node text = svg.append_child("text");
  text.append_attribute("x") = x, text.append_attribute("y") = y, text.append_attribute("text-anchor") = anchor;
  text.text() = words.c_str();
}

void add_box(pugi::xml_node svg, int x, int y, int width, int height, const std::string& fill) {
  pugi::xml_node box = svg.append_child("rect");
  box.append_attribute("x") = x, box.append_attribute("y") = y, box.append_attribute("width") = width;
  box.append_attribute("height") = height, box.append_attribute("fill") = fill.c_str();
}

void add_panel(pugi::xml_node svg, int left, const Canvas& canvas, const auto& fill_of) {
  for (int y = 0; y < kPixels; ++y) {
    const auto fill = [&](int x) {
      return canvas.pixels[y * kPixels + x] ? fill_of(*canvas.pixels[y * kPixels + x]) : "#eeeeee";
    };
    for (int x = 0, end = 0; x < kPixels; x = end) {
      while (end < kPixels && fill(end) == fill(x)) ++end;
      add_box(svg, left + x * kScale, kTop + y * kScale, (end - x) * kScale, kScale, fill(x));
    }
  }
}

Canvas canvas_of(const Timeline& timeline, const Sweep& chosen) {
  Canvas canvas;
  std::vector<const Sweep*> parts;
  for (const Sweep& sweep : timeline.sweeps) {
    if (chosen.part ? !sweep.part || sweep.part->whole != chosen.part->whole || sweep.part->pass > 0
                    : &sweep != &chosen)
      continue;
    parts.push_back(&sweep);
    canvas.rows = std::max(canvas.rows, static_cast<double>(sweep.rows + (sweep.part ? sweep.part->row : 0)));
    canvas.columns =
        std::max(canvas.columns, static_cast<double>(sweep.columns + (sweep.part ? sweep.part->column : 0)));
  }
  for (const Sweep* sweep : parts) {
    // The last chain is the one that workers share.
    const long chain = std::ranges::max(sweep->pieces, {}, &Piece::chain).chain;
    for (const Piece& piece : sweep->pieces) {
      if (piece.chain == chain) canvas.paint(*sweep, piece);
    }
  }
  return canvas;
}

}  // namespace

std::string picture_of(const Timeline& timeline, const Sweep& sweep) {
  const Canvas canvas = canvas_of(timeline, sweep);
  Interval time{HUGE_VAL, 0};
  std::map<Worker, long> workers;
  for (const std::optional<Pixel>& pixel : canvas.pixels) {
    if (pixel) time = {std::min(time.begin, pixel->time), std::max(time.end, pixel->time)}, workers[pixel->worker];
  }
  long count = 0;
  for (auto& [worker, number] : workers) number = count++;
  const double seconds = std::max(time.seconds(), 1e-12);

  constexpr int kRight = 2 * kMargin + kPanel, kKey = kTop + kPanel + 10, kWidth = kRight + kPanel + kMargin,
                kHeight = kKey + 44;
  pugi::xml_document document;
  pugi::xml_node svg = document.append_child("svg");
  svg.append_attribute("xmlns") = "http://www.w3.org/2000/svg";
  svg.append_attribute("viewBox") = fmt::format("0 0 {} {}", kWidth, kHeight).c_str();
  svg.append_attribute("style") = "font: 13px sans-serif; shape-rendering: crispEdges";
  add_box(svg, 0, 0, kWidth, kHeight, "white");
  add_text(svg, kMargin, 22,
           fmt::format("{}: {} rows by {} columns, in tiles of {} x {}", printable(sweep.name), canvas.rows,
                       canvas.columns, sweep.strip, sweep.tile));
  add_text(svg, kMargin, kTop - 8, "When each cell ran"), add_text(svg, kRight, kTop - 8, "Who ran it");
  add_panel(svg, kMargin, canvas, [&](const Pixel& pixel) {
    return shade(std::min<int>((pixel.time - time.begin) / seconds * kShades, kShades - 1));
  });
  add_panel(svg, kRight, canvas, [&](const Pixel& pixel) { return colour(workers[pixel.worker]); });
  for (int step = 0; step < kShades; ++step)
    add_box(svg, kMargin + step * kPanel / kShades, kKey, kPanel / kShades, 10, shade(step));
  add_text(svg, kMargin, kKey + 26, "0"),
      add_text(svg, kMargin + kPanel, kKey + 26, fmt::format("{:.3g} ms", 1e3 * seconds), "end");
  for (const auto& [worker, number] : workers) {
    constexpr int kNamed = 8, kStep = kPanel / kNamed;
    if (number == kNamed) break;
    add_box(svg, kRight + number * kStep, kKey, kStep - 6, 10, colour(number));
    add_text(svg, kRight + number * kStep, kKey + 26, fmt::format("r{} t{}", worker.rank, worker.thread));
  }
  std::ostringstream text;
  document.save(text, "");
  return text.str();
}

}  // namespace swell::timeline
