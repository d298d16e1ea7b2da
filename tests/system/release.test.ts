/** The files of a release, and the action's fetching of them from a server on loopback. */
import assert from "node:assert/strict";
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { binary, root, run, scratch, tfcause } from "../support/tfcause.ts";

const TAG = `v${tfcause("--version").trim().split(" ")[1]}`;
const PLATFORM = `${process.platform === "darwin" ? "macos" : "linux"}-${process.arch === "x64" ? "x86_64" : "arm64"}`;

/** Makes a release as the workflow does, and serves it as GitHub does. */
async function release() {
  const home = scratch();
  for (const step of [["binary", PLATFORM, binary], ["site"], ["checksums", TAG]]) {
    const { code, err } = await run(["sh", join(root, "scripts/release.sh"), ...step], home);
    assert.equal(code, 0, err);
  }
  const folder = join(home, "release");
  const server = createServer((request, response) => {
    const file = join(folder, request.url?.split(`/${TAG}/`)[1] ?? "none");
    if (existsSync(file)) response.end(readFileSync(file));
    else response.writeHead(404).end();
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening).unref());
  return { folder, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

/** With a `cargo` that only says how it was called. install.test.ts has real builds. */
async function install(url: string) {
  const folder = scratch();
  mkdirSync(join(folder, "tools"));
  writeFileSync(join(folder, "tools/cargo"), '#!/bin/sh\necho "cargo $*"\n', { mode: 0o755 });
  const variables = { TFCAUSE_RELEASES: url, PATH: join(folder, "tools") + delimiter + process.env.PATH };
  return { folder, ...(await run(["sh", join(root, "action/install.sh"), folder], folder, variables)) };
}

test("the action fetches the binary of its version, and compiles nothing", async () => {
  const { code, out, err, folder } = await install((await release()).url);
  assert.deepEqual([code, out, err], [0, `${folder}/tfcause\n`, ""]);
  assert(readFileSync(out.trim()).equals(readFileSync(binary)));
});

test("an archive that fails its checksum is not unpacked", async () => {
  const released = await release();
  appendFileSync(join(released.folder, `tfcause-${PLATFORM}.tar.gz`), "\0");
  const { code, err, folder } = await install(released.url);
  assert.deepEqual([code, existsSync(join(folder, "tfcause"))], [2, false]);
  assert.match(err, /does not have its checksum/);
});

test("with no release it builds", async () => {
  const released = await release();
  rmSync(join(released.folder, "SHA256SUMS"));
  const { code, out, err, folder } = await install(released.url);
  assert.deepEqual([code, out], [0, `${folder}/bin/tfcause\n`]);
  assert.match(err, /cargo install --locked/);
});

test("the site's archive holds the dashboard, and a tag must be the version", async () => {
  const { folder } = await release();
  assert.match((await run(["tar", "-tzf", "tfcause-site.tar.gz"], folder)).out, /^\.\/index\.html$/m);
  assert.match(readFileSync(join(folder, "SHA256SUMS"), "utf8"), /^\w{64} {2}tfcause-site\.tar\.gz$/m);
  assert.equal((await run(["sh", join(root, "scripts/release.sh"), "checksums", "v9.9.9"], scratch())).code, 1);
});
