#if defined(__SIZEOF_INT128__) && !defined(@NAME@_NO_INT128)
#define @NAME@_INT128 1
__extension__ typedef unsigned __int128 @name@_uint128;
#else
#define @NAME@_INT128 0
#endif

#if !@NAME@_INT128 && defined(_MSC_VER) && (defined(_M_X64) || defined(_M_ARM64))
#define @NAME@_UMULH 1
#include <intrin.h>
#else
#define @NAME@_UMULH 0
#endif

#if (defined(__GNUC__) || defined(__clang__)) && defined(__OPTIMIZE__)
#define @NAME@_INLINE static inline __attribute__((always_inline))
#elif defined(_MSC_VER) && !defined(__clang__)
#define @NAME@_INLINE static __forceinline
#else
#define @NAME@_INLINE static inline
#endif
