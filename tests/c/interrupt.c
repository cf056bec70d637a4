/* Preloaded, this raises SIGNAL when the first file has been written under its temporary name. */
#include <signal.h>

int fdatasync(int descriptor)
{
    (void)descriptor;
    return raise(SIGNAL);
}
