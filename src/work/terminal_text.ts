/** Other people's text, on its way to a terminal. */

/** Spells out control characters, which would break the line or command the terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, (control) => {
    if (control < " ") return JSON.stringify(control).slice(1, -1);
    return `\\u00${control.charCodeAt(0).toString(16)}`;
  });
}

const NO_WIDTH = /[\p{Mn}\p{Me}\p{Cf}]/u;
/** East Asian scripts, full-width forms and emoji. */
const DOUBLE_WIDTH =
  /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60\u{20000}-\u{3fffd}\p{Emoji_Presentation}]/u;

/** How many of a terminal's cells the text takes. */
export function widthOf(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  let width = 0;
  for (const character of text) width += NO_WIDTH.test(character) ? 0 : DOUBLE_WIDTH.test(character) ? 2 : 1;
  return width;
}
