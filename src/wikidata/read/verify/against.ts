/** Proves the round trip. The two sides come in different orders, so each entity is boiled down to a digest. */
import { bufferOf, textOf } from "../../../bytes/byte_buffer.ts";
import { displayName, type InputIdentity } from "../../../input/identity.ts";
import { UserError } from "../../../work/errors.ts";
import { inOrder } from "../../../work/in_order.ts";
import { Pool } from "../../../work/pool.ts";
import { startProgress } from "../../../work/progress.ts";
import { counted, MIB } from "../../../work/units.ts";
import { memberStep } from "../../scan/json_path.ts";
import { SETS } from "../../sets.ts";
import { type Batch, readBatches } from "../../split/batches.ts";
import { readEntities } from "../export.ts";
import { idOf } from "../ids.ts";
import { findEntities } from "../lookup.ts";
import { type Scope, scopeOf } from "../scope.ts";
import type { Source } from "../source.ts";
import { contentOf, differenceOf, type Json } from "./content.ts";
import type { InputDigests } from "./digests.ts";
import { Cases, type Problems } from "./problems.ts";
import { Tally } from "./tally.ts";
import type { VerifyPool } from "./worker.ts";

const BATCH_BYTES = 8 * MIB;
const DIFFERENCES_SHOWN = 10;

export class Comparison {
  private readonly scope: Scope;
  private readonly tally: Tally;
  private readonly absent = new Cases();
  /** The input's text of some entities that differ, by the sort key of their id. */
  private readonly samples = new Map<number, string>();

  constructor(
    readonly source: Source,
    readonly inputs: string[],
    readonly identities: InputIdentity[],
    entities: number,
  ) {
    this.tally = new Tally(entities);
    this.scope = scopeOf(source);
  }

  /** Returns a summary, which holds if there were no problems. */
  async run(problems: Problems, workers: number): Promise<string> {
    using pool: VerifyPool = new Pool(new URL("./worker.ts", import.meta.url), workers);
    await this.readTables(pool);
    await this.readInputs(pool);

    const { source, tally, absent } = this,
      { sets, instanceOf, hasProperty, hasSitelink, ids } = source.manifest?.options.subset ?? {};
    const isFiltered = [sets, instanceOf, hasProperty, hasSitelink, ids].some(Boolean);
    const unseen = casesOf(tally.unseen()), differing = casesOf(tally.differing());
    const report = (cases: Cases, problem: string): void => {
      if (cases.count > 0) problems.add(`${counted(cases.count, "entity", "entities")} ${problem}`, String(cases));
    };
    if (!isFiltered) report(absent, "in the input but not in the tables");
    report(unseen, "in the tables but not in the input");
    report(differing, "with other content in the tables");
    for (const [id, text] of this.samples) problems.add(idOf(id), await this.describeDifference(idOf(id), text));
    return `Every entity comes back as it went in: ${counted(tally.size, "entity", "entities")}` +
      (absent.count > 0 ? `, with ${counted(absent.count, "other")} outside the subset` : "");
  }

  private async readTables(pool: VerifyPool): Promise<void> {
    const { source, scope } = this;
    // A batch lasts only until the next is read.
    async function* copies(): AsyncGenerator<Uint8Array> {
      for await (const { json } of readEntities(source, bufferOf("\n"), "Reading the tables back,")) yield json.slice();
    }
    for await (const digests of inOrder(copies(), 2 * pool.size, (json) => pool.run("digestLines", { json, scope }))) {
      for (const digest of digests) this.tally.expect(digest);
    }
  }

  /** Reads as much, and puts up with as much, as the build did. */
  private async readInputs(pool: VerifyPool): Promise<void> {
    const { inputs, identities, scope } = this, spare: SharedArrayBuffer[] = [], stop = new AbortController();
    const { skipInvalid = false, allowPartial = false, limit } = this.source.manifest?.options ?? {};
    const bytesBefore = (input: number): number =>
      identities.slice(0, input).reduce((sum, { bytes = NaN }) => sum + bytes, 0);
    using progress = await startProgress("Comparing", bytesBefore(inputs.length) || undefined);
    async function* batches(): AsyncGenerator<Batch> {
      yield* readBatches(inputs, { input: 0, offset: 0 }, {
        identities,
        chunkSize: BATCH_BYTES,
        allowPartial,
        bzip2: { workers: pool.size, run: (job) => pool.run("decodeBzip2Job", job) },
        spare,
        signal: stop.signal,
        onProgress: (input, offset) => progress.update((bytesBefore(input) || 0) + offset),
      });
    }
    const tolerance = { strict: false, skipInvalid, allowPartial };
    const digested = inOrder(batches(), pool.size + 1, async (batch) => {
      const { bytes, length, parts } = batch;
      return { batch, ...await pool.run("digestInput", { bytes, length, parts, tolerance, scope }) };
    });
    let left = limit ?? Infinity;
    for await (const { batch, entities, refusal } of digested) {
      for (const entity of entities.slice(0, left)) this.compare(entity, batch.bytes);
      if ((left -= entities.length) <= 0) return stop.abort();
      if (batch.failure) throw batch.failure;
      if (refusal) {
        throw new UserError(`${displayName(inputs[refusal.input])}, byte ${refusal.offset}: ${refusal.message}.`);
      }
      spare.push(batch.bytes.buffer);
    }
  }

  private compare(entity: InputDigests["entities"][number], bytes: Uint8Array): void {
    const outcome = this.tally.meet(entity);
    if (outcome === "absent") this.absent.add(() => idOf(entity.id));
    if (outcome !== "superseded") this.samples.delete(entity.id);
    if (outcome === "different" && this.samples.size < DIFFERENCES_SHOWN) {
      this.samples.set(entity.id, textOf(bytes, entity.start, entity.end));
    }
  }

  private async describeDifference(id: string, text: string): Promise<string> {
    const { source, scope } = this;
    const [stored] = (await Promise.all(SETS.map((set) => findEntities(source, set, [id], scope))))
      .flatMap((lines) => lines.get(id) ?? []);
    const { path, input, output } = differenceOf(contentOf(text, scope), contentOf(stored, scope));
    const place = path.map((step) => typeof step === "number" ? `[${step}]` : memberStep(step)).join("");
    const brief = (value: Json | undefined): string =>
      JSON.stringify(value)?.replace(/^(.{80}).+/su, "$1...") ?? "nothing";
    return `at $${place} the input has ${brief(input)}, and the tables have ${brief(output)}`;
  }
}

function casesOf(ids: Iterable<number>): Cases {
  const cases = new Cases();
  for (const id of ids) cases.add(() => idOf(id));
  return cases;
}
