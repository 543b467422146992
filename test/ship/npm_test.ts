import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync } from "node:fs";
import config from "../../deno.json" with { type: "json" };
import manifest from "../../package.json" with { type: "json" };
import { CHECKOUT } from "../../tasks/ship/deno.ts";
import { OFFLINE, smoke } from "../../tasks/ship/smoke.ts";
import { scratch } from "../support/command.ts";
import { assertResumes, execute, startWaitingBuild } from "./helpers.ts";

/** A repository of the checkout as it is now, committed or not. */
async function snapshot(cwd) {
  const listing = await execute("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    cwd: CHECKOUT,
  });
  for (const name of listing.stdout.split("\0").filter((name) => name && existsSync(CHECKOUT + name))) {
    cpSync(CHECKOUT + name, `${cwd}/${name}`);
  }
  const commit = ["-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "--no-gpg-sign", "-m", "All"];
  for (const args of [["init"], ["add", "."], commit]) await execute("git", args, { cwd });
}

/** Installs in an empty folder. Gives the command, with no Deno on its PATH and an empty cache. */
async function install(source, cwd) {
  Deno.mkdirSync(cwd);
  await execute("npm", ["install", "--prefix", cwd, "--no-audit", "--no-fund", source], { cwd });
  Deno.mkdirSync(`${cwd}/path`);
  Deno.symlinkSync((await execute("node", ["-p", "process.execPath"])).stdout.trim(), `${cwd}/path/node`);
  return ["env", `PATH=${cwd}/path`, `DENO_DIR=${cwd}/cache`, `${cwd}/node_modules/.bin/wikimill`];
}

Deno.test("versions are stated once, or agree", () => {
  assert.equal(manifest.version, config.version);
  assert.deepEqual(Object.keys(manifest.dependencies).filter((name) => name in config.imports), []);
  assert.equal(Deno.version.deno, manifest.optionalDependencies.deno);
});

Deno.test("npm installs wikimill", async (test) => {
  using folder = scratch();
  const repository = folder.at("repository");
  await snapshot(repository);

  await test.step("from git", async () => {
    await smoke(await install(`git+file://${repository}`, folder.at("from-git")), folder.at("from-git"));
  });

  const cwd = folder.at("from tarball");
  await execute("npm", ["pack", "--pack-destination", folder.path], { cwd: repository });
  const command = await install(folder.at(`wikimill-${manifest.version}.tgz`), cwd);
  const run = (...args) => execute(command[0], [...command.slice(1), ...args], { cwd, env: OFFLINE });

  await test.step("from a tarball, whatever the project around it says", async () => {
    Deno.writeTextFileSync(`${cwd}/deno.json`, "not for wikimill");
    await smoke(command, cwd);
  });

  await test.step("with no path of the machine that packed it, and with the licences of what it bundles", () => {
    const bundle = `${cwd}/node_modules/wikimill/bundle`;
    for (const name of readdirSync(bundle)) {
      assert.doesNotMatch(Deno.readTextFileSync(`${bundle}/${name}`), /\.\.\/\S*\/npm\//);
    }
    assert.match(Deno.readTextFileSync(`${bundle}/LICENSES.txt`), /==== commander [\d.]+ ====\n\n.*MIT/);
  });

  await test.step("and passes on exit codes and messages", async () => {
    await assert.rejects(run("build", "absent.json", "--out", "out"), { code: 1, stderr: /^error: .*no such file/ });
    await assert.rejects(run("build", "/dev/stdin", "--out", "out"), { code: 1, stderr: /special file.*give -/ });
  });

  for (const signal of ["SIGTERM", "SIGINT", "SIGKILL"]) {
    await test.step(`and passes on ${signal}`, async () => {
      const build = await startWaitingBuild(command, cwd);
      build.child.kill(signal);
      // This waits for Deno too, which shares the launcher's pipes. If it ran on, the build would now finish.
      const giveUp = setTimeout(build.endInput, 20_000);
      const ended = await build.finished;
      clearTimeout(giveUp);
      await build.endInput();
      assert.deepEqual([ended.signal, ended.stdout], [signal, ""]);
      await assertResumes(command, cwd);
      Deno.removeSync(`${cwd}/out`, { recursive: true });
    });
  }
});
