thalweg_add_benchmark(receivers receivers.cpp)
thalweg_add_benchmark(flow pipeline.cpp)
thalweg_add_benchmark(spread spread.cpp)
thalweg_add_benchmark(network network.cpp)
