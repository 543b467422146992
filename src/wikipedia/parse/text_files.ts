/** The text files of the Sugar/OLPC Wikipedia activity, made from the tables. */
import { ByteBuffer } from "../../bytes/byte_buffer.ts";
import { exists } from "../../work/files.ts";
import { dumpName } from "../manifest.ts";
import { setText } from "../scanning.ts";
import { Store } from "../store.ts";
import type { Kind } from "../tables.ts";
import { TextWriter, underscored } from "../text_writer.ts";
import { TitleParser } from "../title.ts";
import { CATEGORY_LINK, CERTAIN, LINK } from "../wikitext/reference.ts";
import { PageScanner } from "../wikitext/scanner.ts";
import { inTheWay, locate, type Plan, savePlan } from "./plan.ts";
import type { WorkFolder } from "./work_folder.ts";

const SUFFIXES = ["processed", "templates", "blacklisted", "redirects", "links", "titles", "links_counted"] as const;
type Files = Record<typeof SUFFIXES[number], TextWriter>;

/** Adds to the plan those of the files that are not there yet. */
export async function withTextFiles(plan: Plan, folder: WorkFolder): Promise<Plan> {
  const { manifest } = plan, place = (path: string): string => locate(path, plan, folder);
  const suffixes = Object.fromEntries(SUFFIXES.map((suffix) => [`${dumpName(manifest)}.${suffix}`, suffix]));
  const textFiles = Object.keys(suffixes), present = textFiles.map(place).find(exists);
  if (present && !manifest.textFiles) throw inTheWay(present);
  const absent = Object.entries(suffixes).filter(([name]) => !exists(place(name)));
  if (absent.length === 0) return plan;

  console.error("Writing the text files");
  Deno.mkdirSync(folder.path, { recursive: true });
  using store = await Store.open(folder.out, manifest, place);
  using open = new DisposableStack();
  const files = Object.fromEntries(SUFFIXES.map((name) => [name, open.use(new TextWriter(folder.at(name)))])) as Files;
  await writePages(store, files);
  await writeLists(store, files);
  for (const file of Object.values(files)) file.flush();
  const staged = { ...plan.staged, ...Object.fromEntries(absent) };
  return await savePlan({ manifest: { ...manifest, textFiles }, staged }, folder);
}

async function writePages(store: Store, files: Files): Promise<void> {
  const superseded = new Set(store.manifest.superseded), titleBytes = new ByteBuffer(), textBytes = new ByteBuffer();
  // `.links` keeps repeats and fragments, which the tables do not, so the text is scanned again.
  const scanner = new PageScanner(new TitleParser(store.manifest.site), {
    add(type: number, { text, fragment }: TitleParser, flags: number): void {
      if (type !== LINK && type !== CATEGORY_LINK || (flags & CERTAIN) === 0) return;
      files.links.write(`${underscored(fragment ? `${text}#${fragment}` : text)} `);
    },
  });
  type Row = [id: number, namespace: number, title: string, kind: Kind, model: string, text: string, length: number];
  for (const pages of store.pageScans()) {
    const query = `SELECT id::UINTEGER, namespace::INTEGER, title, kind, model, coalesce(text, ''),
      coalesce(length(text), 0)::INTEGER FROM ${pages} WHERE kind <> 'redirect'`;
    await store.each<Row>(query, ([id, namespace, title, kind, model, text, length]) => {
      if (superseded.has(id)) return;
      const file = kind === "blacklisted" ? files.blacklisted : kind === "template" ? files.templates : files.processed;
      file.write(`\x01\n${underscored(title)}\n${length}\n\x02\n${text}\n\x03\n`);
      if (file !== files.processed) return;
      files.titles.write(`${underscored(title)}\n`);
      files.links.write(`${underscored(title)} `);
      scanner.scan(namespace, setText(titleBytes, title), model, setText(textBytes, text));
      files.links.write("\n");
    });
  }
}

async function writeLists(store: Store, files: Files): Promise<void> {
  await store.each<[string, string]>(
    `SELECT title, coalesce(target, 'ERROR') || coalesce('#' || fragment, '') FROM redirects
     WHERE page_id IN (SELECT id FROM pages WHERE kind = 'redirect') AND page_id IS DISTINCT FROM target_id
     ORDER BY page_id`,
    ([title, target]) => files.redirects.write(underscored(`[[${title}]]\t[[${target}]]\n`)),
  );
  await store.each<[string, bigint]>(
    "SELECT title, inlinks FROM ranks ORDER BY inlinks DESC, rank",
    ([title, count]) => files.links_counted.write(`${underscored(title)} ${count}\n`),
  );
}
