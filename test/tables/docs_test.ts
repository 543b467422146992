import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { scratch, succeeds, wikimill } from "../support/command.ts";
import { query } from "../support/tables.ts";

const PAGE = Deno.readTextFileSync(new URL("../../docs/querying.md", import.meta.url));
const DEMO = fileURLToPath(new URL("../../fixtures/demo.json", import.meta.url));

const blocksIn = (language) =>
  Array.from(PAGE.matchAll(new RegExp("```" + language + "\n([^`]*)```", "g")), ([, text]) => text);

Deno.test("the examples of docs/querying.md print what it shows", async () => {
  using here = scratch();
  await succeeds(["build", DEMO, "--out", here.at("demo")]);
  const examples = blocksIn("console").flatMap((block) => block.split(/^\$ wikimill /m).slice(1));
  assert.ok(examples.length > 5);
  for (const example of examples) {
    const [, command, expected] = /^((?:[^"\n]|"[^"]*")*)\n([^]*)$/.exec(example);
    const args = Array.from(command.matchAll(/"([^"]*)"|\S+/g), ([word, quoted]) => quoted ?? word);
    const { code, stdout, stderr } = await wikimill(args, { cwd: here.path });
    assert.deepEqual([code, stdout + stderr], [0, expected], command);
  }
  const [sql] = blocksIn("sql");
  assert.deepEqual(await query(sql.replace("'demo/", `'${here.at("demo")}/`).replace(";", "")), [
    { id: "Q5", value: "être humain" },
  ]);
});
