import { arrowSchemaEntry } from "../../parquet/arrow_schema.ts";
import { type Layout, layoutOf } from "../../parquet/footer.ts";
import type { RowGroup } from "../../parquet/row_group.ts";
import type { Table } from "../schema.ts";
import { datasetName } from "../sets.ts";
import type { Position } from "../sort/section.ts";
import { StagedWriter } from "../staged_writer.ts";
import type { StagedFile, WorkFolder } from "../work_folder.ts";
import type { MilledGroup } from "./range.ts";

/** One finished file of a table. The parts of a key are listed in order. */
export interface PartFile extends StagedFile {
  dataset: string;
  key: string;
}

/** The current key's share of one dataset. */
interface Output {
  dataset: string;
  layout: Layout;
  writer?: StagedWriter;
  tail: RowGroup[];
}

/** Joins row groups, which come in order, into files. Only the files of one key are ever open. */
export class Assembler implements Disposable {
  private readonly layouts = new Map<string, Layout>();
  private readonly outputs = new Map<string, Output>();
  /** How many parts each dataset and key has so far. */
  private readonly parts = new Map<string, number>();
  private key = "";
  private finished: PartFile[] = [];

  constructor(readonly folder: WorkFolder, readonly tables: Table[], readonly fileSize: number, earlier: PartFile[]) {
    for (const { dataset, key } of earlier) this.nextName(dataset, key);
  }

  /**
   * Takes the groups of a range that ends at `to`. Returns a position before which all rows are in finished files,
   * and those files, as far as they were not returned before.
   */
  addRange(groups: MilledGroup[], to: Position): { done: Position; files: PartFile[] } {
    for (const group of groups) this.add(group);
    if (to[0] !== this.key) this.endKey();
    // A file ends with a range, so that a rerun can start with the next.
    for (const output of this.outputs.values()) {
      if (output.writer && output.writer.file.bytes >= this.fileSize) this.endFile(output);
    }
    const isOpen = this.outputs.values().some(({ writer, tail }) => writer || tail.length > 0);
    const files = this.finished.filter(({ key }) => !isOpen || key !== this.key);
    this.finished = this.finished.slice(files.length);
    return { done: isOpen ? [this.key, 0] : to, files };
  }

  [Symbol.dispose](): void {
    for (const { writer } of this.outputs.values()) writer?.file[Symbol.dispose]();
  }

  private add({ table: name, set, key, isTail, group }: MilledGroup): void {
    if (key !== this.key) this.endKey();
    this.key = key;
    const table = this.tables.find((table) => table.name === name)!, dataset = datasetName(set, table);
    const layout = this.layouts.getOrInsertComputed(name, () => layoutOf(table, [arrowSchemaEntry(table)]));
    const output = this.outputs.getOrInsert(dataset, { dataset, layout, tail: [] });
    if (isTail) output.tail.push(group);
    else this.write(output, group);
  }

  private write(output: Output, group: RowGroup): void {
    output.writer ??= new StagedWriter(this.folder, this.nextName(output.dataset, this.key), output.layout);
    output.writer.file.append(group);
  }

  private endKey(): void {
    for (const output of this.outputs.values()) {
      for (const group of output.tail) this.write(output, group);
      if (output.writer) this.endFile(output);
    }
    this.outputs.clear();
  }

  private endFile(output: Output): void {
    this.finished.push({ dataset: output.dataset, key: this.key, ...output.writer!.finish() });
    output.writer = undefined;
  }

  private nextName(dataset: string, key: string): string {
    const prefix = `${dataset}.${key}`, part = this.parts.get(prefix) ?? 0;
    this.parts.set(prefix, part + 1);
    return `${prefix}.${part}`;
  }
}
