// C++ that keeps the unwinder, the allocator and the loader busy, from two
// threads at once.
#include <dlfcn.h>

#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

namespace workload {

template <typename Number> __attribute__((noinline)) Number sum_up(int count) {
  volatile Number sum = 0;
  for (int i = 0; i < count; i++) {
    sum = sum + i;
  }
  return sum;
}

__attribute__((noinline)) void fail(int size) {
  throw std::runtime_error(std::string(size, 'x'));
}

void throw_and_load(int count, const char *library) {
  for (int i = 0; i < count; i++) {
    try {
      const std::vector<int> scratch(1000 + i % 5000);
      fail(100 + i % 3000);
    } catch (const std::exception &) {
      void *loaded = i % 20 == 0 ? dlopen(library, RTLD_NOW) : nullptr;
      if (loaded != nullptr) {
        dlclose(loaded);
      }
    }
  }
}

} // namespace workload

extern "C" void sum_in_template(const int *count, double *sum) {
  *sum = workload::sum_up<double>(*count);
}

extern "C" void throw_in_two_threads(const int *count, const char **library) {
  std::thread other(workload::throw_and_load, *count, *library);
  workload::throw_and_load(*count, *library);
  other.join();
}
