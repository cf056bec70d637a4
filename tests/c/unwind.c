/* Stops after every instruction of each function, unwinds, and checks the caller's registers. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>
#include <unwind.h>

#include "fp.h"

void single_step(const void *a, const void *b, const void *c, const void *d, void (*function)(void));
extern const char single_step_return[];

static const char *volatile current;
static volatile long steps;
static volatile int returned;

static _Unwind_Reason_Code visit(struct _Unwind_Context *frame, void *found)
{
    static const int callee_saved[] = {3, 6, 12, 13, 14, 15};
    if (_Unwind_GetIP(frame) != (uintptr_t)single_step_return)
        return _URC_NO_REASON;
    *(int *)found = 1;
    for (int index = 0; index < 6; index++)
        *(int *)found &= _Unwind_GetGR(frame, callee_saved[index]) == (uintptr_t)callee_saved[index];
    return _URC_END_OF_STACK;
}

static void on_trap(int signal, siginfo_t *info, void *context)
{
    int found = 0;
    (void)signal, (void)info;
    returned |= ((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP] == (greg_t)single_step_return;
    if (returned)
        return;
    _Unwind_Backtrace(visit, &found);
    if (!found) {
        printf("cannot unwind after %ld instructions of %s\n", steps, current);
        exit(1);
    }
    steps++;
}

static void trace(const char *name, void (*function)(void), const void *a, const void *b, const void *c,
                  const void *d)
{
    current = name, steps = 0, returned = 0;
    single_step(a, b, c, d, function);
    if (steps < 2) {
        printf("%s was not stepped through\n", name);
        exit(1);
    }
}

#define TRACE(function, a, b, c, d) trace(#function, (void (*)(void))function, a, b, c, d)

int main(void)
{
    struct sigaction action = {.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO};
    fp_elem x, y;
    sigaction(SIGTRAP, &action, NULL);
    fp_one(&x);
    fp_one(&y);
    TRACE(fp_mul, &x, &x, &y, NULL); /* the first call, which asks the processor */
    TRACE(fp_square, &x, &y, NULL, NULL);
    TRACE(fp_add, &x, &x, &y, NULL);
    TRACE(fp_sub, &x, &x, &y, NULL);
    TRACE(fp_neg, &x, &y, NULL, NULL);
    TRACE(fp_half, &x, &y, NULL, NULL);
    TRACE(fp_equal, &x, &y, NULL, NULL);
    TRACE(fp_is_zero, &x, NULL, NULL, NULL);
    TRACE(fp_select, &x, NULL, &x, &y);
    TRACE(fp_swap, NULL, &x, &y, NULL);
    return 0;
}
