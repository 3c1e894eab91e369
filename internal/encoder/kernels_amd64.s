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

// ADD64 adds the products of 64 numbers of the row at SI and the vector at DI to Y0 and Y1.
#define ADD64(at) \
	VPMOVSXBW (at)(SI), Y2           \
	VPMOVSXBW (at+16)(SI), Y3        \
	VPMOVSXBW (at+32)(SI), Y4        \
	VPMOVSXBW (at+48)(SI), Y5        \
	VPMADDWD  (2*at)(DI), Y2, Y2     \
	VPMADDWD  (2*at+32)(DI), Y3, Y3  \
	VPMADDWD  (2*at+64)(DI), Y4, Y4  \
	VPMADDWD  (2*at+96)(DI), Y5, Y5  \
	VPADDD    Y2, Y0, Y0             \
	VPADDD    Y3, Y1, Y1             \
	VPADDD    Y4, Y0, Y0             \
	VPADDD    Y5, Y1, Y1

// func dotRowsAVX2(rows [][256]int8, v *[256]int16, out []float32)
TEXT ·dotRowsAVX2(SB), NOSPLIT, $0-56
	MOVQ  rows_base+0(FP), SI
	MOVQ  rows_len+8(FP), CX
	MOVQ  v+24(FP), DI
	MOVQ  out_base+32(FP), DX
	TESTQ CX, CX
	JZ    done

row:
	VPXOR        Y0, Y0, Y0
	VPXOR        Y1, Y1, Y1
	ADD64(0)
	ADD64(64)
	ADD64(128)
	ADD64(192)
	VPADDD       Y1, Y0, Y0
	VEXTRACTI128 $1, Y0, X1
	VPADDD       X1, X0, X0
	VPSHUFD      $0x4e, X0, X1
	VPADDD       X1, X0, X0
	VPSHUFD      $1, X0, X1
	VPADDD       X1, X0, X0
	VCVTDQ2PS    X0, X0
	VMOVSS       X0, (DX)
	ADDQ         $256, SI
	ADDQ         $4, DX
	DECQ         CX
	JNZ          row

done:
	VZEROUPPER
	RET

// FOLD leaves in X0 the result of op over the sixteen numbers in Y0 and Y1.
#define FOLD(op) \
	op           Y1, Y0, Y0    \
	VEXTRACTF128 $1, Y0, X1    \
	op           X1, X0, X0    \
	VPSHUFD      $0x4e, X0, X1 \
	op           X1, X0, X0    \
	VPSHUFD      $1, X0, X1    \
	op           X1, X0, X0

// func dotAVX2(a, b *Vector) float32
TEXT ·dotAVX2(SB), NOSPLIT, $0-20
	MOVQ   a+0(FP), SI
	MOVQ   b+8(FP), DI
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1
	XORQ   CX, CX

sixteen:
	VMOVUPS (SI)(CX*4), Y2
	VMOVUPS 32(SI)(CX*4), Y3
	VMULPS  (DI)(CX*4), Y2, Y2
	VMULPS  32(DI)(CX*4), Y3, Y3
	VADDPS  Y2, Y0, Y0
	VADDPS  Y3, Y1, Y1
	ADDQ    $16, CX
	CMPQ    CX, $256
	JB      sixteen
	FOLD(VADDPS)
	VMOVSS  X0, ret+16(FP)
	VZEROUPPER
	RET

// func addScaledAVX2(sum, v *Vector, scale float32)
TEXT ·addScaledAVX2(SB), NOSPLIT, $0-20
	MOVQ         sum+0(FP), DI
	MOVQ         v+8(FP), SI
	VBROADCASTSS scale+16(FP), Y0
	XORQ         CX, CX

eight:
	VMULPS  (SI)(CX*4), Y0, Y1
	VADDPS  (DI)(CX*4), Y1, Y1
	VMOVUPS Y1, (DI)(CX*4)
	ADDQ    $8, CX
	CMPQ    CX, $256
	JB      eight
	VZEROUPPER
	RET

// func divideAVX2(v *Vector, by float32)
TEXT ·divideAVX2(SB), NOSPLIT, $0-12
	MOVQ         v+0(FP), DI
	VBROADCASTSS by+8(FP), Y0
	XORQ         CX, CX

eight:
	VMOVUPS (DI)(CX*4), Y1
	VDIVPS  Y0, Y1, Y1
	VMOVUPS Y1, (DI)(CX*4)
	ADDQ    $8, CX
	CMPQ    CX, $256
	JB      eight
	VZEROUPPER
	RET

// func largestAVX2(v *Vector) float32
TEXT ·largestAVX2(SB), NOSPLIT, $0-12
	MOVQ     v+0(FP), SI
	VPCMPEQD Y4, Y4, Y4
	VPSRLD   $1, Y4, Y4 // all bits but the sign
	VXORPS   Y0, Y0, Y0
	VXORPS   Y1, Y1, Y1
	XORQ     CX, CX

sixteen:
	VANDPS (SI)(CX*4), Y4, Y2
	VANDPS 32(SI)(CX*4), Y4, Y3
	VMAXPS Y2, Y0, Y0
	VMAXPS Y3, Y1, Y1
	ADDQ   $16, CX
	CMPQ   CX, $256
	JB     sixteen
	FOLD(VMAXPS)
	VMOVSS X0, ret+8(FP)
	VZEROUPPER
	RET

// func roundAVX2(v *Vector, out *[256]int16, times, by float32)
TEXT ·roundAVX2(SB), NOSPLIT, $0-24
	MOVQ         v+0(FP), SI
	MOVQ         out+8(FP), DI
	VBROADCASTSS times+16(FP), Y0
	VBROADCASTSS by+20(FP), Y1
	XORQ         CX, CX

eight:
	VMULPS       (SI)(CX*4), Y0, Y2
	VDIVPS       Y1, Y2, Y2
	VCVTPS2DQ    Y2, Y2
	VEXTRACTI128 $1, Y2, X3
	VPACKSSDW    X3, X2, X2
	VMOVDQU      X2, (DI)(CX*2)
	ADDQ         $8, CX
	CMPQ         CX, $256
	JB           eight
	VZEROUPPER
	RET
