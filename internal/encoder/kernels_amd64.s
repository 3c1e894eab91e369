#include "textflag.h"

// func addRowAVX2(sum *Vector, row *[128]byte, scale float32)
TEXT ·addRowAVX2(SB), NOSPLIT, $0-20
	MOVQ         sum+0(FP), DI
	MOVQ         row+8(FP), SI
	VBROADCASTSS scale+16(FP), Y0
	MOVL         $15, AX
	VMOVD        AX, X1
	VPBROADCASTD X1, Y1
	MOVL         $0x40f00000, AX // 7.5
	VMOVD        AX, X2
	VPBROADCASTD X2, Y2
	XORQ         CX, CX

eight:
	VPMOVZXBD (SI)(CX*1), Y3
	VPSRLD    $4, Y3, Y4
	VPAND     Y1, Y3, Y3
	VCVTDQ2PS Y3, Y3
	VCVTDQ2PS Y4, Y4
	VSUBPS    Y2, Y3, Y3
	VSUBPS    Y2, Y4, Y4
	VMULPS    Y0, Y3, Y3
	VMULPS    Y0, Y4, Y4
	VADDPS    (DI)(CX*4), Y3, Y3
	VADDPS    512(DI)(CX*4), Y4, Y4
	VMOVUPS   Y3, (DI)(CX*4)
	VMOVUPS   Y4, 512(DI)(CX*4)
	ADDQ      $8, CX
	CMPQ      CX, $128
	JB        eight
	VZEROUPPER
	RET

// func dotRowAVX2(row *[256]int8, v *[256]int16) int32
TEXT ·dotRowAVX2(SB), NOSPLIT, $0-20
	MOVQ  row+0(FP), SI
	MOVQ  v+8(FP), DI
	VPXOR Y0, Y0, Y0
	VPXOR Y1, Y1, Y1
	XORQ  CX, CX

thirtytwo:
	VPMOVSXBW (SI)(CX*1), Y2
	VPMOVSXBW 16(SI)(CX*1), Y3
	VPMADDWD  (DI)(CX*2), Y2, Y2
	VPMADDWD  32(DI)(CX*2), Y3, Y3
	VPADDD    Y2, Y0, Y0
	VPADDD    Y3, Y1, Y1
	ADDQ      $32, CX
	CMPQ      CX, $256
	JB        thirtytwo

	VPADDD       Y1, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPADDD       X1, X0, X0
	VPHADDD      X0, X0, X0
	VPHADDD      X0, X0, X0
	VMOVD        X0, AX
	MOVL         AX, ret+16(FP)
	VZEROUPPER
	RET
