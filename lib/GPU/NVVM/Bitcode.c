/*===- Bitcode.c - Embeds the GPU's printf --------------------------------===*/

__asm__(".pushsection .rodata\n"
        ".globl WeftPrintBitcode, WeftPrintBitcodeEnd\n"
        ".hidden WeftPrintBitcode, WeftPrintBitcodeEnd\n"
        ".balign 8\n"
        "WeftPrintBitcode:\n"
        ".incbin \"" WEFT_PRINT_BITCODE "\"\n"
        "WeftPrintBitcodeEnd:\n"
        ".popsection\n");
