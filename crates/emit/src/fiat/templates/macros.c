#include <stdint.h>

#if defined(__GNUC__) || defined(__clang__)
#define @PREFIX@FIAT_EXTENSION __extension__
#define @PREFIX@FIAT_INLINE __inline__
#define @PREFIX@WORD_UNUSED __attribute__((unused))
#else
#define @PREFIX@FIAT_EXTENSION
#define @PREFIX@FIAT_INLINE
#define @PREFIX@WORD_UNUSED
#endif

#if (defined(__GNUC__) || defined(__clang__))@forced@
#define @PREFIX@WORD_INLINE @static@__inline__ __attribute__((always_inline, unused))
#else
#define @PREFIX@WORD_INLINE static @PREFIX@FIAT_INLINE @PREFIX@WORD_UNUSED
#endif
