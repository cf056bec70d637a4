#if @NAME@_CHECK_PROCESSOR
	@NAME@_LANDING_PAD
.L@symbol@.check:
	cmpb    $1, @name@_processor(%rip)
	jne     .L@symbol@.fallback
	.p2align 3
#endif
