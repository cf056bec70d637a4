/* Stands for the C library's memset, so that `limbsmith check` can follow code that calls it. */
#include <stddef.h>

void *memset(void *start, int byte, size_t len)
{
    for (size_t i = 0; i < len; i++) {
        ((unsigned char *)start)[i] = (unsigned char)byte;
    }
    return start;
}
