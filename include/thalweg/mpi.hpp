#pragma once

// Fill, routing and accumulation on a grid that is split over MPI ranks. No other header needs MPI.

#include "mpi/accumulate.hpp"
#include "mpi/collectively.hpp"
#include "mpi/domain.hpp"
#include "mpi/fill.hpp"
#include "mpi/route.hpp"
