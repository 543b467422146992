import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { readInput, readSource } from "../../src/input/input.ts";
import {
  assertBytes,
  assertDecodes,
  assertUserError,
  collect,
  decode,
  IN_THIS_THREAD,
  isMissing,
  memorySource,
  text,
} from "./helpers.ts";

const DATA = text(2_500_000);
const OPTIONS = { bzip2: IN_THIS_THREAD };

async function inScratchFolder(use: (folder: string) => Promise<void>): Promise<void> {
  const folder = await Deno.makeTempDir();
  try {
    await use(folder);
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}

Deno.test("readInput tells the format by content, not by name", () =>
  inScratchFolder(async (folder) => {
    for (const [name, content] of Object.entries({ "plain.gz": DATA, "gzip.json": gzipSync(DATA) })) {
      await Deno.writeFile(`${folder}/${name}`, content);
      for (const offset of [0, 2_000_001]) {
        const { bytes, pieces } = await collect(readInput(`${folder}/${name}`, { ...OPTIONS, from: { offset } }));
        assertBytes(bytes, DATA.subarray(offset));
        assert.ok(pieces.at(-1)!.sourceOffset >= content.length - 8);
      }
    }
  }));

Deno.test("readInput resumes on a FIFO", { ignore: isMissing("mkfifo") }, () =>
  inScratchFolder(async (folder) => {
    const path = `${folder}/fifo`;
    await new Deno.Command("mkfifo", { args: [path] }).output();
    const [{ bytes }] = await Promise.all([
      collect(readInput(path, { ...OPTIONS, from: { offset: 1_500_000 } })),
      Deno.writeFile(path, DATA),
    ]);
    assertBytes(bytes, DATA.subarray(1_500_000));
  }));

Deno.test("readInput reads standard input, and can stop while it is still open", async () => {
  const script = `
    import { readInput } from ${JSON.stringify(import.meta.resolve("../../src/input/input.ts"))};
    for await (const { bytes } of readInput("-", {})) {
      console.log(new TextDecoder().decode(bytes.subarray(0, 10)));
      break;
    }`;
  const child = new Deno.Command(Deno.execPath(), { args: ["eval", script], stdin: "piped", stdout: "piped" }).spawn();
  const writer = child.stdin.getWriter();
  await writer.write(gzipSync(DATA.subarray(0, 20_000)));
  assert.equal(new TextDecoder().decode((await child.output()).stdout), `${DATA.subarray(0, 10)}\n`);
  await writer.close();
});

Deno.test("readInput explains a missing file and a folder", () =>
  inScratchFolder(async (folder) => {
    assertUserError((await collect(readInput(`${folder}/absent`, OPTIONS))).error, /absent: there is no such file/);
    assertUserError((await collect(readInput(folder, OPTIONS))).error, /: it is a folder/);
  }));

Deno.test("readInput explains a lack of permission", { ignore: !Deno.uid() }, () =>
  inScratchFolder(async (folder) => {
    await Deno.writeFile(`${folder}/secret`, DATA, { mode: 0 });
    assertUserError((await collect(readInput(`${folder}/secret`, OPTIONS))).error, /secret: permission is denied/);
  }));

Deno.test("readSource closes its source at the end, on an error and when cancelled", async () => {
  let closed = 0;
  const open = (data: Uint8Array) =>
    readSource(() => Promise.resolve({ ...memorySource(data), close: () => closed++ }), OPTIONS);
  await collect(open(DATA));
  await collect(open(gzipSync(DATA).subarray(0, 100)));
  for await (const _ of open(gzipSync(DATA))) break;
  assert.equal(closed, 3);
});

Deno.test("plain input passes through, even if it is empty or starts like a compressed format", async () => {
  for (const content of ["", "[", "B", "BZh", "BZh0", "(", "P", "P*M"]) {
    await assertDecodes(Buffer.from(content), Buffer.from(content));
  }
});

Deno.test("plain input resumes at any offset up to its end", async () => {
  for (const pipe of [false, true]) {
    for (const offset of [1, 1 << 20, DATA.length]) {
      await assertDecodes(DATA, DATA.subarray(offset), { from: { offset }, pipe, readBytes: 65_536 });
    }
    assertUserError((await decode(DATA, { from: { offset: DATA.length + 1 }, pipe })).error, /it ends before that/);
  }
});

Deno.test("unsupported formats are named, inside compression too", async () => {
  const heads = {
    "xz data": "\xfd7zXZ\0",
    "lz4 data": "\x04\x22\x4d\x18",
    "a zip archive": "PK\x03\x04",
    "a 7z archive": "7z\xbc\xaf\x27\x1c",
    "Parquet data": "PAR1",
    "a tar archive": "dump.json".padEnd(257, "\0") + "ustar  \0",
  };
  for (const [what, head] of Object.entries(heads)) {
    const content = Buffer.from(head.padEnd(1024, "\0"), "latin1");
    for (const input of [content, gzipSync(content)]) {
      assertUserError((await decode(input)).error, new RegExp(`it holds ${what}, which is not supported`));
    }
  }
  assertUserError((await decode(gzipSync(gzipSync(DATA)))).error, /compressed twice/);
});
