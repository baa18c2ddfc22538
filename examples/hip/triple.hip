#include <hip/hip_runtime.h>
#include <stdio.h>

__global__ void triple(int *numbers) { numbers[threadIdx.x] *= 3; }

int main() {
  int *numbers = nullptr;
  if (hipMallocManaged(&numbers, sizeof *numbers) != hipSuccess) {
    fputs("there is no GPU\n", stderr);
    return 1;
  }
  *numbers = 14;
  triple<<<1, 1>>>(numbers);
  if (hipDeviceSynchronize() != hipSuccess)
    return 1;
  printf("%d\n", *numbers);
}
