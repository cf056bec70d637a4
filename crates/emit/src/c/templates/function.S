	.p2align 6
	.globl  @symbol@
	.type   @symbol@, @function
@symbol@:
	.cfi_startproc
@check@
@symbol@.proved:
@listing@
	.size   @symbol@.proved, . - @symbol@.proved
@fallback@
	.cfi_endproc
	.size   @symbol@, . - @symbol@
