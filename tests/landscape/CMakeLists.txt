thalweg_add_test(landscape model.cpp parts.cpp physics.cpp sediment.cpp)

add_test(NAME landscape.published
         COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/published.sh" $<TARGET_FILE:test_landscape> "${THALWEG_PYTHON}")
set_tests_properties(landscape.published PROPERTIES SKIP_RETURN_CODE 77)
thalweg_test_threads(landscape.published 2)
