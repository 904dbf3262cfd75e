#define BOOST_TEST_MODULE shim
#include <boost/test/unit_test.hpp>
