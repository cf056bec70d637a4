/* Answers the frames that drivers.py describes. The code under test is linked in as `dispatch`. */
#include <stdio.h>
#include <stdlib.h>

enum { HEADER = 16, SLOTS = 10, SLOT = 1024, FRAME = HEADER + SLOTS * SLOT };

void dispatch(int function, void **p);

int main(void) {
    unsigned char *frame = malloc(FRAME);
    while (fread(frame, FRAME, 1, stdin) == 1) {
        void *p[SLOTS];
        for (int i = 0; i < SLOTS; i++) {
            p[i] = frame + HEADER + SLOT * frame[1 + i];
        }
        dispatch(frame[0], p);
        fwrite(frame, FRAME, 1, stdout);
        fflush(stdout);
    }
    free(frame);
    return 0;
}
