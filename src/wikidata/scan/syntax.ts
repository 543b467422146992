/**
 * The bytes that JSON is made of. Hot modules copy the ones that they need into constants of their own: V8 folds
 * those into the code, whereas it loads and checks an imported binding at every use.
 */
export const BYTE = {
  TAB: 9,
  NEWLINE: 10,
  RETURN: 13,
  SPACE: 32,
  QUOTE: 34,
  PLUS: 43,
  COMMA: 44,
  MINUS: 45,
  DOT: 46,
  ZERO: 48,
  COLON: 58,
  OPEN_LIST: 91,
  BACKSLASH: 92,
  CLOSE_LIST: 93,
  LOWER_E: 101,
  LOWER_N: 110,
  LOWER_U: 117,
  OPEN_OBJECT: 123,
  CLOSE_OBJECT: 125,
} as const;
