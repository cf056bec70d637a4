	.p2align 6
	.globl  @symbol@
	.type   @symbol@, @function
@symbol@:
	.cfi_startproc
@check@
@symbol@.proved:
@listing@
	.org    . + (. - @symbol@.proved) - @length@ /* fails if an assembler option shortened the code */
	.org    @symbol@.proved + @length@ /* fails if one lengthened it */
	.size   @symbol@.proved, . - @symbol@.proved
@fallback@
	.cfi_endproc
	.size   @symbol@, . - @symbol@
