/** The most bytes in a block before its runs are expanded. */
export const MAX_BLOCK_BYTES = 900_000;

/** The most that a block decodes to, 46.6 MB: every five bytes can stand for a run of 259. */
export const MAX_BLOCK_OUTPUT = MAX_BLOCK_BYTES / 5 * 259;

/** The most that a block takes compressed: 20 bits a symbol, plus room for the selectors and codes. */
export const MAX_BLOCK_INPUT = MAX_BLOCK_BYTES * 20 / 8 + 50_000;
