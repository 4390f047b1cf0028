#include "base/memory.h"

#include <stdint.h>
#include <sys/mman.h>

void memory_will_fill(void *block, size_t size) {
#ifdef MADV_HUGEPAGE
    const size_t page = (size_t)2 << 20, lead = -(uintptr_t)block % page;
    if (block && size >= lead + page)
        madvise((char *)block + lead, (size - lead) / page * page, MADV_HUGEPAGE);
#else
    (void)block, (void)size;
#endif
}
