/** Rows as an aligned table. */
import { printable, widthOf } from "../work/terminal_text.ts";
import { counted } from "../work/units.ts";
import type { Row, Rows } from "./formats.ts";

const GAP = "  ";
const NARROWEST = 12;

/** The first batch sets the widths, so that rows appear as they come. Only a terminal gets cells cut to fit. */
export async function* alignedTable({ columns, batches }: Rows): AsyncGenerator<string> {
  const room = Deno.stdout.isTerminal() && Deno.consoleSize().columns || Infinity;
  const cellsOf = (row: Row): string[] => row.map((cell) => printable(cell ?? "NULL"));
  const header = cellsOf(columns.map(({ name }) => name));
  let natural: number[] | undefined, limit = Infinity, count = 0;

  function line(cells: string[]): string {
    const padded = cells.map((whole, i) => {
      const cell = cut(whole, limit), padding = " ".repeat(Math.max(0, Math.min(natural![i], limit) - widthOf(cell)));
      return columns[i].isNumber ? padding + cell : cell + padding;
    });
    return padded.join(GAP).trimEnd() + "\n";
  }

  function head(rows: string[][]): string {
    natural = header.map((name, i) => Math.max(widthOf(name), ...rows.map((cells) => widthOf(cells[i]))));
    limit = widestThatFits(natural, room - GAP.length * (header.length - 1));
    return line(header) + line(natural.map((width) => "-".repeat(Math.min(width, limit))));
  }

  for await (const batch of batches) {
    const rows = batch.map(cellsOf);
    count += rows.length;
    yield (natural ? "" : head(rows)) + rows.map(line).join("");
  }
  yield `${natural ? "" : head([])}(${counted(count, "row")})\n`;
}

/** The greatest width to allow a column, so that all together take no more than `room`. */
function widestThatFits(widths: number[], room: number): number {
  for (const [narrower, width] of widths.toSorted((one, other) => one - other).entries()) {
    const share = Math.floor(room / (widths.length - narrower));
    if (width > share) return Math.max(NARROWEST, share);
    room -= width;
  }
  return Infinity;
}

function cut(text: string, limit: number): string {
  if (limit === Infinity || widthOf(text) <= limit) return text;
  let kept = "", width = 0;
  for (const character of text) {
    if ((width += widthOf(character)) >= limit) break;
    kept += character;
  }
  return `${kept}…`;
}
