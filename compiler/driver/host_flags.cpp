#include "driver/host_flags.hpp"

namespace swell::driver {
namespace {

using enum Form;
using enum Role;

// Every flag whose value may be the next word must be here, or the value would be taken for an input.
constexpr HostFlag host_flags[] = {
    {"-o", either, output},
    {"--output", equals, output, "-o"},
    {"-x", either, language},
    {"--language", equals, language, "-x"},

    {"-c", bare, stage},
    {"-S", bare, stage},
    {"-E", bare, stage},
    {"-M", bare, stage},
    {"-MM", bare, stage},
    {"-fsyntax-only", bare, stage},
    {"--compile", bare, stage, "-c"},
    {"--assemble", bare, stage, "-S"},
    {"--preprocess", bare, stage, "-E"},
    {"--dependencies", bare, stage, "-M"},
    {"--user-dependencies", bare, stage, "-MM"},

    {"--version", bare, query},
    {"-###", bare, query},
    {"-dumpversion", bare, query},
    {"-dumpfullversion", bare, query},
    {"-dumpmachine", bare, query},
    {"-dumpspecs", bare, query},
    {"--help", joined, query},
    {"-print-", joined, query},
    {"--print-", joined, query},

    {"-MD", bare, dependency},
    {"-MMD", bare, dependency},
    {"-MP", bare, dependency},
    {"-MG", bare, dependency},
    {"--write-dependencies", bare, dependency, "-MD"},
    {"--write-user-dependencies", bare, dependency, "-MMD"},
    {"-MF", either, dependency},
    {"-MT", either, dependency},
    {"-MQ", either, dependency},
    {"-MJ", either, compiler},

    {"-I", either, preprocessor},
    {"-iquote", either, preprocessor},
    {"-isystem", either, preprocessor},
    {"-idirafter", either, preprocessor},
    {"-include", either, preprocessor},
    {"-imacros", either, preprocessor},
    {"-iprefix", either, preprocessor},
    {"-iwithprefix", either, preprocessor},
    {"-iwithprefixbefore", either, preprocessor},
    {"-D", either, preprocessor},
    {"-U", either, preprocessor},
    {"--include", equals, preprocessor, "-include"},
    {"--imacros", equals, preprocessor, "-imacros"},
    {"--include-directory", equals, preprocessor, "-I"},
    {"--define-macro", equals, preprocessor, "-D"},
    {"--undefine-macro", equals, preprocessor, "-U"},

    {"-O", joined, dialect},
    {"-m", joined, dialect},
    {"-f", joined, dialect},
    {"-std=", joined, dialect},
    {"-stdlib=", joined, dialect},
    {"-nostdinc", joined, dialect},
    {"--target=", joined, dialect},
    {"--std", equals, dialect},
    {"--sysroot", equals, dialect},
    {"-isysroot", either, dialect},
    {"-target", separate, dialect},
    {"-ansi", bare, dialect},
    {"-pthread", bare, dialect},
    {"-trigraphs", bare, dialect},
    {"-undef", bare, dialect},

    {"-Xclang", separate, compiler},
    {"-Xpreprocessor", separate, compiler},
    {"-mllvm", separate, compiler},
    {"-include-pch", separate, compiler},
    {"-imultilib", separate, compiler},
    {"-ivfsoverlay", separate, compiler},
    {"-aux-info", separate, compiler},
    {"-A", separate, compiler},
    {"--serialize-diagnostics", separate, compiler},

    {"-l", either, linker},
    {"-L", either, linker},
    {"-T", either, linker},
    {"-u", either, linker},
    {"-Xlinker", separate, linker},
    {"-e", separate, linker},
    {"-z", separate, linker},
    {"-rpath", separate, linker},
    {"-Wl,", joined, linker},
    {"-fuse-ld=", joined, linker},
    {"--ld-path=", joined, linker},
    {"-static", joined, linker},
    {"-shared", joined, linker},
    {"-rtlib=", joined, linker},
    {"--rtlib=", joined, linker},
    {"-unwindlib=", joined, linker},
    {"--unwindlib=", joined, linker},
    {"-r", bare, linker},
    {"-s", bare, linker},
    {"-pie", bare, linker},
    {"-no-pie", bare, linker},
    {"-rdynamic", bare, linker},
    {"-nostdlib", bare, linker},
    {"-nostdlib++", bare, linker},
    {"-nostartfiles", bare, linker},
    {"-nodefaultlibs", bare, linker},

    {"-B", either, other},
    {"--param", equals, other},
    {"--config", equals, other},
    {"-specs", equals, other},
    {"-Xassembler", separate, other},
    {"-dumpbase", separate, other},
    {"-dumpbase-ext", separate, other},
    {"-dumpdir", separate, other},
    {"-wrapper", separate, other},
    {"-resource-dir", separate, other},
};

bool matches(const HostFlag& flag, std::string_view word) {
  if (!word.starts_with(flag.spelling)) return false;
  if (word.size() == flag.spelling.size()) return true;
  return flag.form == joined || flag.form == either || (flag.form == equals && word[flag.spelling.size()] == '=');
}

}  // namespace

const HostFlag* find_host_flag(std::string_view word) {
  const HostFlag* longest = nullptr;
  for (const HostFlag& flag : host_flags) {
    if (matches(flag, word) && (longest == nullptr || flag.spelling.size() > longest->spelling.size())) longest = &flag;
  }
  return longest;
}

}  // namespace swell::driver
