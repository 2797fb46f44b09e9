thalweg_add_project_test(docs "-DTHALWEG_PYTHON=${THALWEG_PYTHON}")
thalweg_add_pytest(docs.pages test_pages.py)
set_tests_properties(docs.pages PROPERTIES LABELS compiles)
