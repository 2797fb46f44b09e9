#pragma once

#include "../parts/detail/rectangle.hpp"

namespace thalweg::mpi {

using parts::Rectangle;
using parts::Shape;

}  // namespace thalweg::mpi
