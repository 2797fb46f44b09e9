thalweg_add_test(core occupancy.cpp workspace.cpp)
