import { writeAll } from "../work/files.ts";

const FLUSH_LENGTH = 1 << 20;
const encoder = new TextEncoder();

/** Writes a text file in large pieces. */
export class TextWriter implements Disposable {
  private readonly file: Deno.FsFile;
  private pending = "";

  constructor(readonly path: string) {
    this.file = Deno.createSync(path);
  }

  write(text: string): void {
    this.pending += text;
    if (this.pending.length >= FLUSH_LENGTH) this.flush();
  }

  flush(): void {
    writeAll(this.file, this.path, encoder.encode(this.pending));
    this.pending = "";
  }

  [Symbol.dispose](): void {
    this.file.close();
  }
}

export function underscored(title: string): string {
  return title.replaceAll(" ", "_");
}
