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

/* What _addcarry_u64 and _subborrow_u64 stand for, without the cost of including <immintrin.h>. */
#if !@NAME@_INT128 || !defined(__x86_64__) || defined(@NAME@_NO_BUILTINS)
#elif defined(__clang__) && __clang_major__ >= 11
#define @NAME@_ADC __builtin_ia32_addcarryx_u64
#define @NAME@_SBB __builtin_ia32_subborrow_u64
#elif defined(__GNUC__) && __GNUC__ >= 8 && !defined(__clang__) && !defined(__INTEL_COMPILER)
#define @NAME@_ADC __builtin_ia32_addcarryx_u64
#define @NAME@_SBB __builtin_ia32_sbb_u64
#endif

