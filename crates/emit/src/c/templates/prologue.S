	.att_syntax
	.text

/* @name@.c refers to this, so that a link without this code fails and says why. */
	.globl  @link_check@
	.hidden @link_check@
@link_check@:
	int3
