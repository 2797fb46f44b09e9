#pragma once

// D8 flow routing. Grids are indexed (row, column); row 0 is north and column 0 is west.

#include "flow/accumulate.hpp"
#include "flow/area.hpp"
#include "flow/basins.hpp"
#include "flow/combine.hpp"
#include "flow/encoding.hpp"
#include "flow/fill.hpp"
#include "flow/geographic.hpp"
#include "flow/hand.hpp"
#include "flow/lengths.hpp"
#include "flow/receivers.hpp"
#include "flow/route.hpp"
#include "flow/scratch.hpp"
#include "flow/slope.hpp"
#include "flow/snap.hpp"
#include "flow/streams.hpp"
#include "flow/wetness.hpp"
