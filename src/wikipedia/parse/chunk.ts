/** A worker's part of the first pass: from a batch of XML to the files of a chunk. */
import { putBuffer, putNumber, putRepeated, putText, putWord, Rows } from "../rows.ts";
import { TableWriter, type WrittenFile } from "../table_writer.ts";
import { KINDS } from "../tables.ts";
import { TitleParser } from "../title.ts";
import { PageScanner, WIKITEXT } from "../wikitext/scanner.ts";
import type { Page } from "../xml/page.ts";
import { Classifier, type Rules } from "./classify.ts";
import { RecordWriter } from "./records.ts";
import { ReferenceWriter } from "./references.ts";
import { type BatchXml, walkPages } from "./walk.ts";
import type { ChunkPaths } from "./work_folder.ts";

export interface ChunkJob {
  batch: BatchXml;
  rules: Rules;
  paths: ChunkPaths;
}

export interface ChunkContents {
  pages: Omit<WrittenFile, "path">;
  /** How many titles and aliases it has, and their length. */
  titles: number;
  titleBytes: number;
}

const WIKITEXT_FORMAT = "text/x-wiki";

let writer: ChunkWriter | undefined;

/** A worker serves one parse, so the rules never change. */
export function writeChunk({ batch, rules, paths }: ChunkJob): { contents: ChunkContents; endsDocument: boolean } {
  return (writer ??= new ChunkWriter(rules)).write(batch, paths);
}

class ChunkWriter {
  private readonly heads = new RecordWriter();
  private readonly references = new ReferenceWriter();
  private readonly rows = new Rows("pages", () => {});
  private readonly classifier: Classifier;
  private readonly scanner: PageScanner;
  private titles = 0;
  private titleBytes = 0;

  constructor(private readonly rules: Rules) {
    const titles = new TitleParser(rules.site);
    this.classifier = new Classifier(rules, titles);
    this.scanner = new PageScanner(titles, this.references);
  }

  write(batch: BatchXml, paths: ChunkPaths): ReturnType<typeof writeChunk> {
    using file = new TableWriter("pages", () => paths.pages);
    this.rows.emit = file.append;
    this.heads.buffer.length =
      this.references.records.buffer.length =
      this.titles =
      this.titleBytes =
        0;
    let endsDocument: boolean;
    try {
      endsDocument = walkPages(batch, this.rules.site, (page) => this.add(page));
    } finally {
      // Also after an error, or the rows would turn up in this worker's next chunk.
      this.rows.flush();
    }
    this.heads.save(paths.heads);
    this.references.records.save(paths.references);
    const [{ rows, bytes, sha256 }] = file.finish(), { titles, titleBytes } = this;
    return { contents: { pages: { rows, bytes, sha256 }, titles, titleBytes }, endsDocument };
  }

  private add(page: Page): void {
    const { classifier, references } = this, { head } = classifier;
    classifier.classify(page);
    head.write(this.heads);
    this.titles += head.alias.length > 0 ? 2 : 1;
    this.titleBytes += head.title.length + head.alias.length;
    references.startPage(page.id);
    references.endPage(this.scanner.scan(classifier.namespace, page.title, classifier.model, page.revision.text));
    this.addRow(page);
  }

  private addRow({ id, title, revision }: Page): void {
    const { columns } = this.rows, { namespace, model, head } = this.classifier;
    this.rows.startRow();
    putNumber(columns.id, id);
    putRepeated(columns.namespace, namespace);
    putBuffer(columns.title, title);
    putWord(columns.kind, KINDS[head.kind]);
    putNumber(columns.revision, revision.id);
    putNumber(columns.timestamp, 1000 * revision.timestamp);
    if (revision.contributor.length > 0) putBuffer(columns.contributor, revision.contributor);
    putNumber(columns.contributor_id, revision.contributorId);
    (model === WIKITEXT ? putWord : putText)(columns.model, model);
    if (revision.format) (revision.format === WIKITEXT_FORMAT ? putWord : putText)(columns.format, revision.format);
    putNumber(columns.bytes, revision.text.length);
    if (revision.hasText) putBuffer(columns.text, revision.text);
  }
}
