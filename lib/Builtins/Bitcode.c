/*===- Bitcode.c - Embeds the math library --------------------------------===*/

__asm__(".pushsection .rodata\n"
        ".globl WeftMathBitcode, WeftMathBitcodeEnd\n"
        ".hidden WeftMathBitcode, WeftMathBitcodeEnd\n"
        ".balign 8\n"
        "WeftMathBitcode:\n"
        ".incbin \"" WEFT_MATH_BITCODE "\"\n"
        "WeftMathBitcodeEnd:\n"
        ".popsection\n");
