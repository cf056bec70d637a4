#if @NAME@_CHECK_PROCESSOR
	.hidden @symbol@_portable
.L@symbol@.fallback:
	/* Go by the flags of the comparison above: 2 is above 1, and 0 is below. */
	ja      @symbol@_portable
	call    @name@_detect_processor
	jmp     .L@symbol@.check
#endif
