/**
 * @addtogroup hipMemcpy hipMemcpy
 * @{
 *  - @ref Unit_Elsewhere
 */
TEST_CASE("Unit_Copies") { hipMemcpy(a, b, 1'000); }
/** @} */
TEST_CASE("Unit_hipMalloc_Basic") {
  hipMalloc(&a, 4);  // hipFreeHost(a), café
  puts("hipFreeHost(a)"), puts(R"(" hipFreeHost(a))"), my_hipFreeHost(a);
  int min = atomicAdd(a, 1);
}
MATH_UNARY_KERNEL_DEF(sinf)
