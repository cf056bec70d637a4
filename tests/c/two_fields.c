/* Two fields in one translation unit, as C or as C++. Exits with 0 if each reduces by its own prime. */
#include "base.h"
#include "small.h"
#include "base.h"

int main(void)
{
    uint8_t wide[BASE_BYTES] = {100}, narrow[SMALL_BYTES] = {100};
    base_elem x;
    small_elem y;
    base_from_bytes(&x, wide);
    small_from_bytes(&y, narrow);
    base_square(&x, &x);
    small_square(&y, &y);
    base_to_bytes(wide, &x);
    small_to_bytes(narrow, &y);
    return !(wide[0] + 256 * wide[1] == 10000 && narrow[0] + 256 * narrow[1] == 10000 % 3329);
}
