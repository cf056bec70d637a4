/* void single_step(a, b, c, d, function): calls function(a, b, c, d) with the trap flag set, and with each
 * callee-saved register holding its own DWARF number.
 */
	.text
	.globl  single_step, single_step_return
single_step:
	.cfi_startproc
	.cfi_undefined %rip
	.irp    register, rbx, rbp, r12, r13, r14, r15, rax
	push    %\register
	.endr
	mov     $3, %ebx
	mov     $6, %ebp
	.irp    number, 12, 13, 14, 15
	mov     $\number, %r\number
	.endr
	pushf
	orq     $0x100, (%rsp)
	popf
	call    *%r8
single_step_return:
	pushf
	andq    $~0x100, (%rsp)
	popf
	.irp    register, rax, r15, r14, r13, r12, rbp, rbx
	pop     %\register
	.endr
	ret
	.cfi_endproc

	.section .note.GNU-stack, "", @progbits
