#if defined(__BMI2__) && defined(__ADX__)
#define @NAME@_CHECK_PROCESSOR 0
#else
#define @NAME@_CHECK_PROCESSOR 1
#endif

#if @NAME@_CHECK_PROCESSOR
/* 0 until the first call; then 1 if the processor has BMI2 and ADX, and 2 if not. Threads that race to
 * set it store the same byte.
 */
	.local  @name@.processor
	.comm   @name@.processor, 1, 1

/* Sets @name@.processor, and keeps the caller's arguments. */
	.type   @name@.detect, @function
@name@.detect:
	.cfi_startproc
	push    %rbx
	.cfi_def_cfa_offset 16
	.cfi_offset %rbx, -16
	mov     %rcx, %r10
	mov     %rdx, %r11
	xor     %eax, %eax
	cpuid
	cmp     $7, %eax                /* the highest leaf */
	mov     $2, %eax
	jb      1f
	mov     $7, %eax
	xor     %ecx, %ecx
	cpuid
	not     %ebx
	test    $0x80100, %ebx          /* BMI2 is bit 8, and ADX is bit 19 */
	setnz   %al
	inc     %al
1:	mov     %al, @name@.processor(%rip)
	mov     %r10, %rcx
	mov     %r11, %rdx
	pop     %rbx
	.cfi_def_cfa_offset 8
	.cfi_restore %rbx
	ret
	.cfi_endproc
	.size   @name@.detect, . - @name@.detect
#endif
