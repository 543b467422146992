/** The container image without Docker: its files in a root of their own, entered as its user, with no network. */
import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { DENO_FLAGS, writeApp } from "../../tasks/ship/app.ts";
import { CHECKOUT } from "../../tasks/ship/deno.ts";
import { OFFLINE, smoke } from "../../tasks/ship/smoke.ts";
import { HOST } from "../../tasks/ship/targets.ts";
import { scratch } from "../support/command.ts";
import { assertResumes, execute, startWaitingBuild } from "./helpers.ts";

const DOCKERFILE = readFileSync(`${CHECKOUT}/Dockerfile`, "utf8").split(/^FROM /m).at(-1);
const instruction = (name) => RegExp(`^${name} (.*)`, "m").exec(DOCKERFILE)[1];
const ENTRYPOINT = JSON.parse(instruction("ENTRYPOINT"));
const [UID, GID] = instruction("USER").split(":").map(Number);

/** What distroless `cc` has of the libraries that programs link to: glibc's, libgcc and libstdc++. */
const IN_BASE_IMAGE = /\/(ld-linux[\w-]*|lib(c|m|dl|rt|pthread|resolv|util|gcc_s|stdc\+\+))\.so[.\d]*$/;

async function fillRoot(root) {
  await writeApp(`${root}/app`, HOST);
  Deno.copyFileSync(Deno.execPath(), `${root}/deno`);
  const addons = readdirSync(`${root}/app`, { recursive: true }).filter((name) => name.endsWith(".node"));
  const { stdout } = await execute("ldd", [`${root}/deno`, ...addons.map((name) => `${root}/app/${name}`)]);
  for (const library of new Set(stdout.match(/\/\S+(?= \(0x)/g))) {
    if (library.startsWith(root)) continue;
    assert.match(library, IN_BASE_IMAGE);
    cpSync(Deno.realPathSync(library), root + library);
  }
  // Every container has /proc, and this is all that Deno needs of it.
  Deno.mkdirSync(`${root}/proc/self`, { recursive: true });
  Deno.symlinkSync("/deno", `${root}/proc/self/exe`);
  Deno.mkdirSync(root + instruction("WORKDIR"));
  Deno.chownSync(root + instruction("WORKDIR"), UID, GID);
  Deno.chmodSync(root, 0o755);
}

/** The command that runs wikimill there as process 1, with the image's environment alone. */
async function entering(root) {
  const unshare = (await execute("sh", ["-c", "command -v unshare"])).stdout.trim();
  const environment = [...instruction("ENV").split(" "), ...Object.entries(OFFLINE).map((pair) => pair.join("="))];
  const place = [`--root=${root}`, `--wd=${instruction("WORKDIR")}`, `--setuid=${UID}`, `--setgid=${GID}`];
  return ["env", "-i", ...environment, unshare, "--net", "--pid", "--kill-child", ...place, ...ENTRYPOINT];
}

function processIn({ child }) {
  return Number(readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, "utf8"));
}

/** The files from which a process learns its cgroup v2 limits. Nothing enforces them here. */
function describeLimits(root, { cpus, bytes }) {
  const files = {
    "/proc/self/cgroup": "0::/\n",
    "/sys/fs/cgroup/cgroup.controllers": "cpu memory\n",
    "/sys/fs/cgroup/cpu.max": `${cpus * 100_000} 100000\n`,
    "/sys/fs/cgroup/memory.max": `${bytes}\n`,
  };
  for (const [path, text] of Object.entries(files)) {
    Deno.mkdirSync(dirname(root + path), { recursive: true });
    Deno.writeTextFileSync(root + path, text);
  }
}

Deno.test("the image gives Deno the same flags as the other packages do", () => {
  assert.deepEqual(ENTRYPOINT, ["/deno", "run", ...DENO_FLAGS, "/app/main.js"]);
  assert.ok(!DENO_FLAGS.some((flag) => /^(-A|--allow-(all|run))/.test(flag)));
});

Deno.test("in a bare root, wikimill", { ignore: Deno.build.os !== "linux" || Deno.uid() !== 0 }, async (test) => {
  using root = scratch();
  await fillRoot(root.path);
  const command = await entering(root.path), work = root.path + instruction("WORKDIR");

  await test.step("passes the smoke test", () => smoke(command, work));

  await test.step("stops at SIGTERM as process 1, and resumes", async () => {
    const run = await startWaitingBuild(command, work), pid = processIn(run);
    const status = readFileSync(`/proc/${pid}/status`, "utf8");
    assert.match(status, /^NSpid:.*\t1$/m);
    assert.match(status, RegExp(`^Uid:\t${UID}\t`, "m"));
    Deno.kill(pid, "SIGTERM");
    // Were the signal ignored, the build would now finish.
    const giveUp = setTimeout(run.endInput, 20_000);
    assert.equal((await run.finished).code, 143);
    clearTimeout(giveUp);
    await run.endInput();
    await assertResumes(command, work);
  });

  await test.step("follows cgroup limits", async () => {
    async function observe(limits, flags) {
      Deno.removeSync(`${work}/out`, { recursive: true });
      describeLimits(root.path, limits);
      const run = await startWaitingBuild(command, work, flags), threads = `/proc/${processIn(run)}/task`;
      const names = readdirSync(threads).map((thread) => readFileSync(`${threads}/${thread}/comm`, "utf8"));
      await run.endInput();
      return { workers: names.filter((name) => name.startsWith("worker-")).length, ...await run.finished };
    }
    assert.equal((await observe({ cpus: 1, bytes: 4e9 })).workers, 1);
    assert.equal((await observe({ cpus: 2, bytes: 4e9 })).workers, Math.min(2, navigator.hardwareConcurrency));
    assert.match((await observe({ cpus: 2, bytes: 8e8 }, ["--workers", "64"])).stderr, /would not fit in 600 MB/);
  });
});
