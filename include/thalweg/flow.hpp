#pragma once

// Flow routing. Grids are indexed (row, column); row 0 is north and column 0 is west.

#include "flow/accumulate.hpp"
#include "flow/encoding.hpp"
#include "flow/fill.hpp"
#include "flow/geographic.hpp"
#include "flow/network.hpp"
#include "flow/receivers.hpp"
#include "flow/route.hpp"
#include "flow/scratch.hpp"
#include "flow/spread.hpp"
#include "layers/area.hpp"
#include "layers/basins.hpp"
#include "layers/combine.hpp"
#include "layers/hand.hpp"
#include "layers/lengths.hpp"
#include "layers/profiles.hpp"
#include "layers/scratch.hpp"
#include "layers/slope.hpp"
#include "layers/snap.hpp"
#include "layers/streams.hpp"
#include "layers/wetness.hpp"
