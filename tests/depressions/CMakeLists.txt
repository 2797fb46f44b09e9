thalweg_add_test(depressions breach.cpp lakes.cpp)
