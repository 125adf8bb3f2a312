// Answers with NVIDIA's calculator. Each input line is a device and a launch; each output line is its blocks per SM.
#include <cuda_occupancy.h>

#include <iostream>

int main() {
  int number = 0, warps = 0, registers = 0, barriers = 0, block = 0;
  size_t smKib = 0, blockKib = 0, staticBytes = 0, dynamicBytes = 0;
  while (std::cin >> number >> warps >> smKib >> blockKib >> registers >> staticBytes >> barriers >> block >> dynamicBytes) {
    cudaOccDeviceProp device;
    device.computeMajor = number / 10;
    device.computeMinor = number % 10;
    device.maxThreadsPerBlock = 1024;
    device.maxThreadsPerMultiprocessor = warps * 32;
    device.regsPerBlock = number == 53 || number == 62 ? 32768 : 65536;
    device.regsPerMultiprocessor = 65536;
    device.warpSize = 32;
    device.sharedMemPerBlock = 48 * 1024;
    device.sharedMemPerMultiprocessor = smKib * 1024;
    device.numSms = 1;
    device.sharedMemPerBlockOptin = blockKib * 1024;
    device.reservedSharedMemPerBlock = number >= 80 ? 1024 : 0;
    cudaOccFuncAttributes kernel;
    kernel.maxThreadsPerBlock = 1024;
    kernel.numRegs = registers;
    kernel.sharedSizeBytes = staticBytes;
    kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
    kernel.maxDynamicSharedSizeBytes = blockKib * 1024 - staticBytes;
    kernel.numBlockBarriers = barriers;
    const cudaOccDeviceState state;
    cudaOccResult result;
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, block, dynamicBytes) != CUDA_OCC_SUCCESS) {
      return 1;
    }
    std::cout << result.activeBlocksPerMultiprocessor << '\n';
  }
}
