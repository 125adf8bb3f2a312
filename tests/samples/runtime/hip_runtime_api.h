/* A small header in the style of HIP's and CUDA's, written for these tests. Café. */
#define hipGetDeviceProperties hipGetDevicePropertiesR0600
extern "C" {
typedef void (*hipCallback_t)(void* data);
/**
 * @defgroup Device Device Management
 * @{
 */
hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device);
const char* hipGetErrorName(hipError_t error);
/** @} */
/**
 * \defgroup Memory Memory Management
 * @{
 */
hipError_t hipMalloc(void** pointer, size_t size);
hipError_t hipMemcpy(void* to, const void* from, size_t size, hipStream_t stream __dparm(0));
HIP_DEPRECATED("use hipHostMalloc(); it is faster")
hipError_t hipMallocHost(void** pointer, size_t size);
/** \deprecated */
hipError_t hipFreeHost(void* pointer);
/**
 * @addtogroup ContextD Contexts [Deprecated]
 * @{
 */
hipError_t hipCtxCreate(hipCtx_t* context);
/** @} */
/** @ingroup Device */
hipError_t hipSetDevice(int device);
/** @} */
#if defined(__CUDA_API_VERSION_INTERNAL)
hipError_t hipMalloc_v1(void** pointer, unsigned size);
#endif
}
template <class T> static inline hipError_t hipMalloc(T** pointer, size_t size) { return hipHelper(pointer, size); }
