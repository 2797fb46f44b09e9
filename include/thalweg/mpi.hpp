#pragma once

// Flow and its layers on a grid that is split over MPI ranks. No other header needs MPI.

#include "mpi/accumulate.hpp"
#include "mpi/basins.hpp"
#include "mpi/collectively.hpp"
#include "mpi/combine.hpp"
#include "mpi/domain.hpp"
#include "mpi/fill.hpp"
#include "mpi/lengths.hpp"
#include "mpi/profiles.hpp"
#include "mpi/route.hpp"
#include "mpi/streams.hpp"
