/// Tasks in logical spaces, after Yanhaona's language IT. A mapping, read at run time, puts each space on a level of
/// the machine. docs/spaces.md is the manual. Link Swell::spaces.
#pragma once

#include "swell/spaces/stage.hpp"
#include "swell/spaces/wavefront.hpp"
