#if @NAME@_CHECK_PROCESSOR
.L@symbol@.check:
	cmpb    $1, @name@.processor(%rip)
	jne     .L@symbol@.fallback
#endif
