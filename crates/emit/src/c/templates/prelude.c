/* GCC would gather a result's limbs into one vector store, which delays the function that reads them. */
#if defined(__GNUC__) && __GNUC__ >= 12 && !defined(__clang__) && defined(__OPTIMIZE__)
#pragma GCC optimize("no-tree-slp-vectorize")
#endif

#if (defined(__GNUC__) || defined(__clang__)) && defined(__OPTIMIZE__)
#define @NAME@_INLINE static inline __attribute__((always_inline))
#elif defined(_MSC_VER) && !defined(__clang__)
#define @NAME@_INLINE static __forceinline
#else
#define @NAME@_INLINE static inline
#endif
