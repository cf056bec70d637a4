
#if @applies@
/* The assembly file defines the functions that have machine code. Those that need BMI2 and ADX fall back
 * on the code here, under other names.
 */
#define @NAME@_ASSEMBLY 1
#define @NAME@_FALLBACK(function) function##_portable
#define @NAME@_PRIVATE
#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(hidden)
@fallbacks@
extern const char @link_check@;
#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
__attribute__((used)) static const char *const @name@_link_check =
    &@link_check@;
#else
#define @NAME@_ASSEMBLY 0
#define @NAME@_FALLBACK(function) function
#define @NAME@_PRIVATE static
#endif
