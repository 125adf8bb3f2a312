#include "atomic_common.hh"
TEST_CASE("Unit_Elsewhere") {}
/** @addtogroup AtomicsTest */
TEST_CASE("Unit_Adds") { atomicAdd(a, 1); }
