import assert from "node:assert/strict";
import { site } from "../build/helpers.ts";
import { fails, succeeds } from "../support/command.ts";
import { copyRow, writeCopyFile } from "../support/copy.ts";
import { entity, pointing, snak } from "./helpers.ts";

Deno.test("the source copy serves get, sql and verify, with or without a manifest, but not export", async (t) => {
  const references = [{ snaks: { P4: [snak("P4", "string", "x")] } }];
  const row = copyRow(entity("Q42", { en: "Adams" }, [pointing("P31", "Q5", { references }), ["P3", "novalue"]]));
  // One for each of its two quarantines.
  row.claims.P450 = [{ mainsnak: "P450", rank: "normal" }];
  row.claims.P3[0].mainsnak.novel = 1;
  using here = site();
  const options = { cwd: here.path };
  await writeCopyFile(here.at("chunk_0.parquet"), [row]);
  await here.build(["chunk_0.parquet"]);
  assert.equal(here.manifest().quarantine.length, 2);

  async function check() {
    assert.equal(
      await succeeds(["get", "out", "Q42"], options),
      "Adams (Q42)\n\nname of P31 (P31)  name of Q5 (Q5)  [1 reference]\nname of P3 (P3)    unknown or no value\n",
    );
    assert.deepEqual(JSON.parse(await succeeds(["get", "out", "Q42", "--json"], options)).claims, {
      P31: [{
        mainsnak: { property: "P31", datavalue: { id: "Q5" } },
        rank: "normal",
        references: [{ P4: [{ property: "P4", datavalue: "x" }] }],
      }],
      P3: [{ mainsnak: { property: "P3" }, rank: "normal" }],
    });
    const sql = "SELECT label(id) AS who, label(entity) AS what FROM truthy WHERE property = 'P31'";
    assert.equal(await succeeds(["sql", "out", sql], options), "who,what\nAdams,name of Q5\n");
    assert.match(await succeeds(["verify", "out"], options), /^out is sound[^]*no wikidata-entities to check/);
    await fails(["export", "out"], /source copy, which lacks what a dump needs/, options);
  }
  await t.step("as built", check);
  Deno.removeSync(`${here.out}/manifest.json`);
  await t.step("as downloaded", check);
});
