#if defined(__CET__) && (__CET__ & 1)
#define @NAME@_LANDING_PAD endbr64
#else
#define @NAME@_LANDING_PAD
#endif

	.text

/* @name@.c refers to this, so that a link without this code fails and says why. */
	.globl  @link_check@
	.hidden @link_check@
@link_check@:
	int3
