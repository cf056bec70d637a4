#if defined(__ELF__)
/* The stack need not be executable. */
	.section .note.GNU-stack, "", %progbits

/* A linker turns off control-flow protection unless every object, even an empty one, declares it. */
#if defined(__CET__)
#define @NAME@_PROPERTY 0xc0000002, 4, (__CET__ & 3)    /* x86: IBT and SHSTK */
#elif defined(__aarch64__)
#define @NAME@_PROPERTY 0xc0000000, 4, 7                /* AArch64: BTI, PAC and GCS */
#endif
#if defined(@NAME@_PROPERTY)
	.section .note.gnu.property, "a", %note
	.balign __SIZEOF_POINTER__
	.long   4, 2f - 1f, 5
	.asciz  "GNU"
1:	.long   @NAME@_PROPERTY
	.balign __SIZEOF_POINTER__
2:
#endif
#endif
