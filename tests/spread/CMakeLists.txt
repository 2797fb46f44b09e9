thalweg_add_test(spread spread.cpp network.cpp)
